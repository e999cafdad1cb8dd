// Tells a shader that lacks a feature from one that is wrong. Many of Bevy's declare a field, a function or the entry
// point only under a condition that the engine always sets for them. The text only suggests which to try: a set counts
// once the shader has compiled with it.

import {COMPILE_ERROR, Fault} from "./faults.mjs";
import {withoutComments} from "./naga_oil.mjs";

/** @typedef {import("./modules.mjs").Module} Module */
/** @typedef {import("./naga_oil.mjs").Defines} Defines */
/** @typedef {(features: string[]) => Promise<Fault | undefined>} Trial compiles with these set as well */

const MAX_TRIES = 24;

export const NO_ENTRY_POINT = "its conditions leave it no entry point";

/**
 * @param {Fault} fault of the linker or of naga
 * @param {Set<Module>} read
 * @returns {RegExp | undefined} what the line would look like that the shader lacks
 */
function missingLine({text, place}, read) {
    if (text === NO_ENTRY_POINT)
        return /@\s*(vertex|fragment|compute)\b/;
    const [, kind, name] =
        text.match(/(unresolved identifier|no exported|field accessor|for identifier):? ['`](\w+)/) ?? [];
    const member = `\\b${name}\\s*:(?!:)`;
    const declaration = `\\b(fn|let|var|const|struct|alias|override)\\b\\s*(<[^>]*>)?\\s*${name}\\b`;
    if (kind === "field accessor")
        return new RegExp(member);
    if (kind === "no exported")
        return new RegExp(declaration);
    // A line of an import is one with no operator in it.
    if (kind)
        return new RegExp(`${declaration}|${member}|^[#\\w\\s:{},]*\\b${name}\\b[\\w\\s:{},;]*$`);
    // A feature may give a struct its members, or give a binding or a member another type.
    const rest = [...read].find(module => module.name === place?.file)?.text.split("\n").slice((place?.line ?? 1) - 1);
    const isEmptyStruct = /has no members|at least one member/.test(text);
    const words = (isEmptyStruct ? rest?.join(" ").split("}") : rest)?.[0].match(/\w+/g);
    return words ? new RegExp(`\\b(${words.join("|")})\\s*:(?!:)`) : undefined;
}

/**
 * @param {string} text
 * @param {RegExp} wanted
 * @returns {string[]} the features that are tested round each such line, or just before it
 */
function featuresNear(text, wanted) {
    /** @type {string[][]} naga_oil's open conditions */
    const open = [];
    /** @type {string[][]} WESL's latest, at each depth of braces */
    const latest = [];
    const found = [];
    let depth = 0;
    for (const line of withoutComments(text).split("\n")) {
        const [, isElse, tested] = line.match(/^\s*#\s*(else\s+)?ifn?def\s+(\w+)/) ?? [];
        if (tested && isElse)
            open.at(-1)?.push(tested);
        else if (/^\s*#\s*if/.test(line))
            open.push(tested ? [tested] : []);
        else if (/^\s*#\s*endif/.test(line))
            open.pop();
        const [before, condition] = line.split(/@(?:el)?if\s*(\([\w\s!&|()]*\))/);
        const braces = (/** @type {string} */ code) => code.split("{").length - code.split("}").length;
        if (condition)
            latest[Math.max(depth + braces(before), 0)] = condition.match(/\w+/g) ?? [];
        if (wanted.test(line))
            found.push(...open.flat().reverse(), ...latest.flat().reverse());
        depth = Math.max(depth + braces(line), 0);
        // A condition lasts until the end of its declaration or statement.
        latest.length = Math.min(latest.length, /[;,}]\s*$/.test(line) ? depth : depth + 1);
    }
    return found;
}

/**
 * @param {string[]} features that the shader compiles with
 * @param {Trial} faultWith
 * @returns {Promise<string[]>}
 */
async function withoutNeedless(features, faultWith) {
    let needed = features;
    for (const feature of features) {
        const others = needed.filter(name => name !== feature);
        if (others.length > 0 && !(await faultWith(others)))
            needed = others;
    }
    return needed;
}

/**
 * @param {Fault} fault that `defines` gave
 * @param {Defines} defines
 * @param {Set<Module>} read the modules that have been read
 * @param {(defines: Defines) => Promise<unknown>} compile throws a Fault
 * @returns {Promise<string[] | undefined>} features that the shader compiles with, if they are set as well
 */
export async function findMissingFeatures(fault, defines, read, compile) {
    /** @type {Trial} */
    const faultWith = async features => {
        try {
            await compile(new Map([...defines, ...features.map(name => /** @type {const} */ ([name, "true"]))]));
            return undefined;
        } catch (error) {
            if (error instanceof Fault)
                return error;
            throw error;
        }
    };
    /** Sets that moved the error on. The latest is taken further first. */
    const leads = [{complaint: fault, added: /** @type {string[]} */ ([])}];
    let tries = 0;
    for (let lead = leads.pop(); lead; lead = leads.pop()) {
        const {complaint, added} = lead, wanted = missingLine(complaint, read);
        const near = new Set(wanted ? [...read].flatMap(module => featuresNear(module.text, wanted)) : []);
        const unset = [...near].filter(name => !added.includes(name) && (defines.get(name) ?? "false") === "false");
        const moved = [];
        for (const features of [...unset.map(name => [name]), ...(unset.length > 1 ? [unset] : [])]) {
            const all = [...added, ...features];
            if (++tries > MAX_TRIES)
                return undefined;
            const next = await faultWith(all);
            if (!next)
                return withoutNeedless(all, faultWith);
            if (next.status === COMPILE_ERROR && next.message !== complaint.message)
                moved.unshift({complaint: next, added: all});
        }
        leads.push(...moved);
    }
    return undefined;
}
