// Chooses a shader's permutations: for each branch in the project's own code, the fewest changes of defs that compile
// it. A branch in a function also needs the conditions round a call of that function.

import {changesFor, labelOf, piecesOf} from "./branches.mjs";
import {importsOf, reachableModules} from "./imports.mjs";
import {definesIn, withoutComments} from "./naga_oil.mjs";

/** @typedef {import("./branches.mjs").Condition} Condition */
/** @typedef {import("./modules.mjs").Module} Module */
/** @typedef {import("./naga_oil.mjs").Defines} Defines */
/** @typedef {import("./branches.mjs").Piece & {owner?: string}} OwnedPiece `owner` is the function that it is in */

/** Only WebGL has other values for these. */
const WEBGL_DEFS = /^(WEBGL2|SIXTEEN_BYTE_ALIGNMENT|AVAILABLE_STORAGE_BUFFER_BINDINGS(__GE_\d+)?)$/;

/**
 * @param {Module} module
 * @returns {OwnedPiece[]}
 */
function ownedPieces(module) {
    /** @type {string | undefined} */
    let owner;
    let depth = 0;
    return piecesOf(module).map(piece => {
        const declared = piece.text.match(/\bfn\s+(\w+)/)?.[1];
        if (declared)
            [owner, depth] = [declared, 0];
        const owned = {...piece, owner}, code = piece.text.replace(/#\s*\{\w+\}/g, "");
        depth += code.split("{").length - code.split("}").length;
        if (depth <= 0 && code.includes("}"))
            owner = undefined;
        return owned;
    });
}

/**
 * Functions are told apart by name alone.
 * @param {OwnedPiece[]} pieces
 * @param {import("./naga_oil.mjs").Import[]} imports
 * @returns {Map<string, OwnedPiece[]>} the calls of each function
 */
function callsIn(pieces, imports) {
    const calls = new Map();
    for (const piece of pieces) {
        for (const [, called] of piece.text.matchAll(/(?<!\bfn\s+|\w)(\w+)\s*\(/g)) {
            const originals = imports.filter(({name}) => name === called).map(({path}) => path.replace(/.*::/, ""));
            for (const name of new Set([called, ...originals]))
                calls.set(name, [...(calls.get(name) ?? []), piece]);
        }
    }
    return calls;
}

/**
 * @param {import("./modules.mjs").Modules} modules
 * @param {Module[]} own
 * @param {(conditions: Condition[]) => Defines | undefined} solve
 * @returns {string[]} labels
 */
function setsToTry(modules, own, solve) {
    const pieces = own.flatMap(ownedPieces), calls = callsIn(pieces, own.flatMap(module => importsOf(module, modules)));
    const inShader = new Set(ownedPieces(modules.root).map(({owner}) => owner));
    /** @type {Map<OwnedPiece, {conditions: Condition[], changes: Defines} | undefined>} */
    const ways = new Map();
    const easiestWayTo = (/** @type {OwnedPiece} */ piece) => {
        if (!ways.has(piece)) {
            ways.set(piece, undefined);
            const callers = (calls.get(piece.owner ?? "") ?? []).filter(({owner}) => owner !== piece.owner);
            const isStart = !piece.owner || (callers.length === 0 && inShader.has(piece.owner));
            /** @type {Condition[][]} */
            const starts =
                isStart ? [[]] : callers.flatMap(call => easiestWayTo(call) ?? []).map(way => way.conditions);
            const all = starts.flatMap(start => {
                const conditions = [...start, ...piece.conditions], changes = solve(conditions);
                return changes ? [{conditions, changes}] : [];
            });
            ways.set(piece, all.sort((a, b) => a.changes.size - b.changes.size)[0]);
        }
        return ways.get(piece);
    };
    const sides = pieces.filter(piece => piece.text === "" && piece.conditions.length > 0);
    return [...new Set(sides.map(piece => labelOf(easiestWayTo(piece)?.changes ?? new Map())))].filter(Boolean);
}

/**
 * @param {import("./modules.mjs").Modules} modules
 * @param {Defines} given
 * @param {string[]} configured the defs that the config has the last word on
 * @returns {string} a line with those of them that some module has, and then a line for each set to try
 */
export function survey(modules, given, configured) {
    const reachable = reachableModules(modules), written = new Map(definesIn(modules.root.text));
    const words = new Set(reachable.flatMap(module => withoutComments(module.text).match(/\w+/g) ?? []));
    const defines = new Map([...given, ...written]);
    const maySet = (/** @type {string} */ name) =>
        !configured.includes(name) && !written.has(name) && !WEBGL_DEFS.test(name);
    const own = reachable.filter(module => modules.isOwn(module));
    const sets = setsToTry(modules, own, conditions => changesFor(conditions, defines, maySet));
    return [configured.filter(name => words.has(name)).join(" "), ...sets].join("\n") + "\n";
}
