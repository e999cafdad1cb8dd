// Which conditions each part of a module stands under, and which defs to change so that they hold.

import {holds, isNagaOil, readDirective, withoutComments} from "./naga_oil.mjs";

/** @typedef {import("./modules.mjs").Module} Module */
/** @typedef {import("./naga_oil.mjs").Defines} Defines */

/**
 * @typedef {object} Condition
 * @property {(defines: Defines) => boolean} holds
 * @property {[string, string][]} settings each def that it tests, with each value that is worth trying
 */

/**
 * @typedef {object} Piece a line, or as much of one as has the same conditions
 * @property {number} line
 * @property {string} text empty for the two sides of a condition, which each get a piece whether they have code or not
 * @property {Condition[]} conditions the outermost first
 */

const MAX_SETS_SEARCHED = 500;

/**
 * @param {Condition} condition
 * @returns {Condition}
 */
function not(condition) {
    return {holds: defines => !condition.holds(defines), settings: condition.settings};
}

/**
 * @param {string} test such as "ifdef A" or "if A >= 3"
 * @returns {Condition}
 */
function nagaOilCondition(test) {
    const [, name = "", bound] = test.match(/^\w+\s+(\w+)(?:\s*[=!<>]+\s*(-?\d+))?/) ?? [];
    const values = bound ? [0, 1, -1].map(step => String(Number(bound) + step)) : ["true", "false"];
    const holdsIfValid = (/** @type {Defines} */ defines) => {
        try {
            return holds(test, defines, {file: "", line: 0});
        } catch {
            return false;
        }
    };
    return {holds: holdsIfValid, settings: values.map(value => [name, value])};
}

/**
 * @param {string} code
 * @returns {Piece[]}
 */
function nagaOilPieces(code) {
    /** @type {{conditions: Condition[], otherwise: Condition[]}[]} */
    const open = [];
    return code.split("\n").flatMap((text, index) => {
        const line = index + 1, {isElse, test, isEnd} = readDirective(text);
        if (!isElse && !test && !isEnd)
            return [{line, text, conditions: open.at(-1)?.conditions ?? []}];
        const before = (isElse || isEnd ? open.pop()?.otherwise : open.at(-1)?.conditions) ?? [];
        if (isEnd)
            return [];
        const own = test ? [nagaOilCondition(test)] : [];
        const sides = {conditions: [...before, ...own], otherwise: [...before, ...own.map(not)]};
        open.push(sides);
        return Object.values(sides).map(conditions => ({line, text: "", conditions}));
    });
}

/**
 * @param {string} digits such as "(1 && !(0 || 1))"
 * @returns {boolean}
 */
function evaluate(digits) {
    const isTrue = (/** @type {string} */ term) => term.includes("1") === (term.split("!").length % 2 === 1);
    const flat = (/** @type {string} */ text) => text.split("||").some(all => all.split("&&").every(isTrue));
    const simpler = digits.replace(/\(([^()]*)\)/g, (_, inner) => String(Number(flat(inner))));
    return simpler === digits ? flat(digits) : evaluate(simpler);
}

/**
 * @param {string} test such as "(A && !B)"
 * @returns {Condition}
 */
function weslCondition(test) {
    const names = (test.match(/\w+/g) ?? []).filter(name => name !== "true" && name !== "false");
    const isOn = (/** @type {string} */ name, /** @type {Defines} */ defines) =>
        name === "true" || !["false", "0"].includes(defines.get(name) ?? "false");
    return {
        holds: defines => evaluate(test.replace(/\w+/g, name => String(Number(isOn(name, defines))))),
        settings: names.flatMap(name => [[name, "true"], [name, "false"]]),
    };
}

/** Brackets in a condition are followed four deep. A list of types is one token, as its commas end nothing. */
const WESL_TOKEN = (() => {
    const inBrackets = [1, 2, 3, 4].reduce(inner => `\\((?:[^()]|${inner})*\\)`, "[^()]");
    return new RegExp(`@\\s*(?:(el)?if\\s*(${inBrackets})|(else)\\b)|\\}\\s*else\\b|\\w<[\\w:, <]*>|[^]`, "g");
})();

/**
 * A condition lasts until the end of its declaration, statement, member or block.
 * @param {string} code
 * @returns {Piece[]}
 */
function weslPieces(code) {
    /** @type {{conditions: Condition[], depth: number}[]} */
    const open = [];
    /** @type {Condition[][]} at each depth of brackets, what an `@else` would stand under */
    const otherwise = [];
    /** @type {Piece[]} */
    const pieces = [];
    let depth = 0, line = 1, text = "";
    const endPiece = () => {
        pieces.push({line, text, conditions: open.at(-1)?.conditions ?? []});
        text = "";
    };
    for (const [token, isElif, test, isElse] of code.matchAll(WESL_TOKEN)) {
        if (test || isElse) {
            endPiece();
            const before = (isElif || isElse ? otherwise[depth] : open.at(-1)?.conditions) ?? [];
            const own = test ? [weslCondition(test)] : [];
            open.push({conditions: [...before, ...own], depth});
            endPiece();
            otherwise[depth] = [...before, ...own.map(not)];
            pieces.push({line, text: "", conditions: otherwise[depth]});
        } else {
            text += token;
            depth += Number("{(".includes(token)) - Number("})".includes(token[0]));
            const lastingDepth = ";,}".includes(token) ? depth - 1 : depth;
            for (; (open.at(-1)?.depth ?? -Infinity) > lastingDepth; open.pop())
                endPiece();
        }
        if (token.includes("\n"))
            endPiece();
        line += token.split("\n").length - 1;
    }
    endPiece();
    return pieces;
}

/** @type {Map<Module, Piece[]>} */
const known = new Map();

/**
 * Faults in the conditions are left for the linker to report.
 * @param {Module} module
 * @returns {Piece[]} its text, without comments
 */
export function piecesOf(module) {
    if (!known.has(module))
        known.set(module, (isNagaOil(module) ? nagaOilPieces : weslPieces)(withoutComments(module.text)));
    return known.get(module) ?? [];
}

/**
 * @param {Piece} piece
 * @param {Defines} defines
 * @returns {boolean}
 */
export function isCompiled(piece, defines) {
    return piece.conditions.every(condition => condition.holds(defines));
}

/**
 * @param {Condition[]} conditions
 * @param {Defines} defines
 * @param {(name: string, value: string) => boolean} maySet
 * @returns {Defines | undefined} the fewest changes with which they all hold
 */
export function changesFor(conditions, defines, maySet) {
    /** @type {Defines[]} */
    const queue = [new Map()];
    for (const changes of queue) {
        const changed = new Map([...defines, ...changes]);
        const failing = conditions.find(condition => !condition.holds(changed));
        if (!failing)
            return changes;
        for (const [name, value] of failing.settings) {
            const isNew = !changes.has(name) && value !== (defines.get(name) ?? "false");
            if (isNew && maySet(name, value) && queue.length < MAX_SETS_SEARCHED)
                queue.push(new Map([...changes, [name, value]]));
        }
    }
    return undefined;
}

/**
 * @param {Defines} defines
 * @returns {string} as results name a permutation
 */
export function labelOf(defines) {
    return [...defines].map(([name, value]) => `${name}=${value}`).sort().join(" ");
}
