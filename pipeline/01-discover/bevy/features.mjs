// Tells a shader that lacks a feature from one that is wrong. Many of Bevy's declare a field, a function or the entry
// point only under a condition that the engine always sets for them. The text only suggests which to try: a set counts
// once the shader has compiled with it.

import {changesFor, isCompiled, piecesOf} from "./branches.mjs";
import {COMPILE_ERROR, Fault, SyntaxFault} from "./faults.mjs";

/** @typedef {import("./branches.mjs").Piece} Piece */
/** @typedef {import("./modules.mjs").Module} Module */
/** @typedef {import("./naga_oil.mjs").Defines} Defines */
/** @typedef {(features: string[]) => Promise<Fault | undefined>} Trial compiles with these set as well */

const MAX_TRIES = 24;
const UNKNOWN_NAME = /(unresolved identifier|no exported|field accessor|for identifier):? ['`](\w+)/;

export const NO_ENTRY_POINT = "its conditions leave it no entry point";

/**
 * @param {Fault} fault
 * @param {Set<Module>} read
 * @returns {{module?: Module, pieces: Piece[], at: number}} the code of the module with the fault, and its index there
 */
function locate({place}, read) {
    const module = [...read].find(({name}) => name === place?.file);
    const pieces = module ? piecesOf(module).filter(({text}) => text.trim()) : [];
    return {module, pieces, at: pieces.findIndex(({line}) => line === place?.line)};
}

/**
 * @param {Fault} fault of the linker or of naga
 * @param {string} line where it is
 * @returns {RegExp | undefined} what the line would look like that the shader lacks
 */
function missingLine({text}, line) {
    if (text === NO_ENTRY_POINT)
        return /@\s*(vertex|fragment|compute)\b/;
    const [, kind, unknown] = text.match(UNKNOWN_NAME) ?? [];
    // A feature may also give a struct its members, or give a name another type.
    const words = unknown ? [unknown] : line.match(/\w+/g);
    if (!words)
        return undefined;
    const name = `(${words.join("|")})`, member = `\\b${name}\\s*:(?!:)`;
    const declaration = `\\b(fn|let|var|const|struct|alias|override)\\b\\s*(<[^>]*>)?\\s*${name}\\b`;
    if (kind === "field accessor")
        return new RegExp(member);
    if (kind === "no exported")
        return new RegExp(declaration);
    // A line of an import is one with no operator in it.
    const imported = `^[#\\w\\s:{},"/.]*(?<![\\w.])${name}\\b[\\w\\s:{},;]*$`;
    return new RegExp([declaration, member, ...(kind ? [imported] : [])].join("|"));
}

/**
 * @param {Fault} fault
 * @param {Set<Module>} read
 * @returns {Piece[]} code under a condition, whose presence or absence could be the cause. Its own module's is first
 */
function suspects(fault, read) {
    const {module, pieces, at} = locate(fault, read);
    const hasCondition = (/** @type {Piece} */ piece) => piece.conditions.length > 0;
    if (fault instanceof SyntaxFault) {
        // naga_oil's conditions may each hold a part of one statement.
        const first = pieces.findLastIndex((piece, index) => index < at && !hasCondition(piece)) + 1;
        return at < 0 ? [] : pieces.slice(first, at + 2).filter(hasCondition);
    }
    const isEmptyStruct = /has no members|at least one member/.test(fault.text);
    const end = isEmptyStruct ? pieces.findIndex(({text}, index) => index >= at && text.includes("}")) : at;
    const wanted = missingLine(fault, pieces.slice(at, end + 1).map(({text}) => text).join(" "));
    const all = [...new Set([...(module ? [module] : []), ...read])].flatMap(piecesOf);
    return all.filter(piece => hasCondition(piece) && piece !== pieces[at] && wanted?.test(piece.text));
}

/**
 * Nobody said that a set which the survey chose ever ships, so only a fault that no defs could mend is an error there.
 * @param {Fault} fault for which findMissingFeatures() found nothing
 * @param {Defines} defines that gave it
 * @param {Set<Module>} read
 * @param {import("./modules.mjs").Modules} modules
 * @returns {boolean}
 */
export function isMistake(fault, defines, read, modules) {
    const {module, pieces, at} = locate(fault, read), piece = pieces[at];
    const usesDef = /#(?!\s*import\b)|\bconstants::/.test(piece?.text ?? "") || fault.text.includes("`defines`");
    if (!module || !modules.isOwn(module) || usesDef)
        return false;
    if (fault instanceof SyntaxFault || fault.text.startsWith("module not found"))
        return true;
    const others = suspects(fault, read);
    if (UNKNOWN_NAME.test(fault.text))
        return others.every(other => isCompiled(other, defines));
    // Code that is always compiled may be wrong only in a set that never ships.
    return piece?.conditions.length > 0 && others.every(other => other.conditions === piece.conditions);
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
 * @param {Fault} fault
 * @param {Defines} defines that gave it
 * @param {Set<Module>} read
 * @param {Defines} tried what must stay as it is
 * @returns {string[][]} sets of features that bring in a suspect, and do not merely leave out the line with the fault
 */
function cures(fault, defines, read, tried) {
    const {pieces, at} = locate(fault, read);
    // A syntax error may show only in the code that follows it.
    const compiled = pieces.slice(0, at + 1).filter(piece => isCompiled(piece, defines));
    const kept = compiled.slice(fault instanceof SyntaxFault ? -2 : -1);
    const maySet = (/** @type {string} */ name, /** @type {string} */ value) => value === "true" && !tried.has(name);
    const sets = suspects(fault, read).map(piece => {
        const changes = changesFor([piece, ...kept].flatMap(({conditions}) => conditions), defines, maySet);
        return [...(changes?.keys() ?? [])].join(" ");
    });
    return [...new Set(sets)].filter(Boolean).map(names => names.split(" "));
}

/**
 * @param {Fault} fault that `defines` gave
 * @param {{defines: Defines, tried: Defines}} permutation
 * @param {Set<Module>} read the modules that have been read
 * @param {(defines: Defines) => Promise<unknown>} compile throws a Fault
 * @returns {Promise<string[] | undefined>} features that the shader compiles with, if they are set as well
 */
export async function findMissingFeatures(fault, {defines, tried}, read, compile) {
    const definesWith = (/** @type {string[]} */ features) =>
        new Map([...defines, ...features.map(name => /** @type {const} */ ([name, "true"]))]);
    /** @type {Trial} */
    const faultWith = async features => {
        try {
            await compile(definesWith(features));
            return undefined;
        } catch (error) {
            if (error instanceof Fault)
                return error;
            throw error;
        }
    };
    let tries = 0;
    /**
     * Each cure is tried, and then those that moved the error on are taken further.
     * @param {Fault} complaint
     * @param {string[]} added
     * @returns {Promise<string[] | undefined>}
     */
    const search = async (complaint, added) => {
        const sets = cures(complaint, definesWith(added), read, tried), leads = [];
        for (const features of [...sets, ...(sets.length > 1 ? [[...new Set(sets.flat())]] : [])]) {
            if (++tries > MAX_TRIES)
                return undefined;
            const all = [...added, ...features], next = await faultWith(all);
            if (!next)
                return all;
            if (next.status === COMPILE_ERROR && next.message !== complaint.message)
                leads.push({next, all});
        }
        for (const {next, all} of leads) {
            const found = await search(next, all);
            if (found)
                return found;
        }
        return undefined;
    };
    const found = await search(fault, []);
    return found && withoutNeedless(found, faultWith);
}
