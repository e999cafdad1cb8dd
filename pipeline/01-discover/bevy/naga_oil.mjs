// Turns WGSL with naga_oil's directives, which Bevy has up to 0.19, into WESL. Each line keeps its number.

import {COMPILE_ERROR, Fault, SyntaxFault, UNSUPPORTED} from "./faults.mjs";

/** @typedef {Map<string, string>} Defines each value is a number, "true" or "false" */
/** @typedef {import("./faults.mjs").Place} Place */
/** @typedef {{name: string, path: string, line: number}} Import one name, and the whole path that it stands for */

/** A def that is "false" is off, but after `#define A false` an `#ifdef A` holds. */
const DEFINED_FALSE = "(false)";
const DEFINE = /^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]*([-\w]+)?/gm;

/** @type {Record<string, (a: number, b: number) => boolean>} */
const COMPARISONS = {
    "==": (a, b) => a === b,
    "!=": (a, b) => a !== b,
    "<": (a, b) => a < b,
    "<=": (a, b) => a <= b,
    ">": (a, b) => a > b,
    ">=": (a, b) => a >= b,
};

/**
 * @param {string} text
 * @returns {string} the text with spaces for its comments, which nest in WGSL
 */
export function withoutComments(text) {
    let depth = 0, isInLineComment = false;
    return text.replace(/"[^"\n*]*"|\/\/|\/\*|\*\/|[^/*"\n]+|[^]/g, token => {
        if (token === "\n") {
            isInLineComment = false;
            return token;
        }
        const wasInComment = isInLineComment || depth > 0;
        if (!isInLineComment && token === "/*")
            depth++;
        else if (depth > 0 && token === "*/")
            depth--;
        else if (depth === 0 && token === "//")
            isInLineComment = true;
        return wasInComment || isInLineComment || depth > 0 ? " ".repeat(token.length) : token;
    });
}

/**
 * @param {{name: string, text: string}} module
 * @returns {boolean} false for WESL. Where the text could be either, the extension tells
 */
export function isNagaOil({name, text}) {
    const code = withoutComments(text);
    const weslOnly = /\bimport\s|@\s*if\b|\b(package|super|constants)::/;
    return code.includes("#") || !(weslOnly.test(code) || /\.wesl$/i.test(name));
}

/**
 * naga_oil takes each `#define` of the shader itself before it looks at any condition, and gives it to every module.
 * @param {string} text
 * @returns {[string, string][]}
 */
export function definesIn(text) {
    const lines = [...withoutComments(text).matchAll(DEFINE)];
    return lines.map(([, name, value]) => [name, value === "false" ? DEFINED_FALSE : value ?? "true"]);
}

/**
 * @param {{name: string, text: string}} module that is imported
 */
export function refuseDefines(module) {
    const code = withoutComments(module.text), at = code.search(DEFINE);
    if (at >= 0)
        throw new Fault(COMPILE_ERROR, "#define is allowed only in the shader itself, not in a module that it imports",
                        {file: module.name, line: code.slice(0, at).split("\n").length});
}

/**
 * @param {string} line
 * @returns {{isElse?: string, test?: string, isEnd?: string}} its parts, if it opens, turns or closes a condition
 */
export function readDirective(line) {
    const [, isElse, test, isEnd] = line.match(/^\s*#\s*(else\b)?\s*(if(?:n?def)?\b.*)?(endif\b)?/s) ?? [];
    return {isElse, test, isEnd};
}

/**
 * @param {string} test such as "ifdef A" or "if A >= 3"
 * @param {Defines} defines
 * @param {Place} place
 * @returns {boolean}
 */
export function holds(test, defines, place) {
    const [, keyword, name, operator, wanted] = test.match(/^(\w+)\s+(\w+)\s*([=!<>]*)\s*([-\w]*)/) ?? [];
    const value = defines.get(name);
    if (keyword === "ifdef" || keyword === "ifndef")
        return (value !== undefined && value !== "false") === (keyword === "ifdef");
    const numberOf = (/** @type {string} */ word) =>
        word === "true" ? 1 : word === "false" || word === DEFINED_FALSE ? 0 : parseInt(word, 10);
    if (!COMPARISONS[operator] || Number.isNaN(numberOf(wanted)))
        throw new SyntaxFault(COMPILE_ERROR, "expected `#ifdef NAME`, `#ifndef NAME` or one like `#if NAME >= 2`",
                              place);
    if (value === undefined || Number.isNaN(numberOf(value)))
        throw new Fault(COMPILE_ERROR, `${name} has no number or truth value; give it one in \`defines\``, place);
    return COMPARISONS[operator](numberOf(value), numberOf(wanted));
}

/**
 * @param {string[]} lines
 * @param {Defines} defines
 * @param {string} file
 * @returns {string[]} the lines, with an empty one for each condition and for what the conditions leave out
 */
function applyConditions(lines, defines, file) {
    /** @type {{place: Place, isActive: boolean, wasTaken: boolean}[]} */
    const open = [];
    const kept = lines.map((line, index) => {
        const place = {file, line: index + 1};
        const {isElse, test, isEnd} = readDirective(line);
        if (!isElse && !test && !isEnd)
            return open.at(-1)?.isActive ?? true ? line : "";
        const before = isElse || isEnd ? open.pop() : {place, wasTaken: false};
        if (!before)
            throw new SyntaxFault(COMPILE_ERROR, `#${isElse ?? isEnd} has no #if`, place);
        if (!isEnd) {
            const isActive =
                (!test || holds(test, defines, place)) && !before.wasTaken && (open.at(-1)?.isActive ?? true);
            open.push({place: before.place, isActive, wasTaken: before.wasTaken || isActive});
        }
        return "";
    });
    if (open.length > 0)
        throw new SyntaxFault(COMPILE_ERROR, "this condition has no #endif", open[open.length - 1].place);
    return kept;
}

/**
 * Reads what follows `#import`: `a::b`, `a::b as c`, `a::{b, c::{d}}`, `"file"::b`, or the older `a::b c, d`.
 * @param {string} text
 * @param {Place} place
 * @returns {[string, string][]} each name that it brings in, with its whole path
 */
export function readImport(text, place) {
    const tokens = text.replace(/;\s*$/, "").match(/(?:"[^"]*"|[\p{L}\w]|::)+|\S/gu) ?? [];
    const isPath = (/** @type {string | undefined} */ token) => /^(".*"|[\p{L}\w])/u.test(token ?? "");
    /** @type {[string, string][]} */
    const names = [];
    /** @type {string[]} */
    const prefixes = [];
    let listed = "";
    for (let at = 0; at < tokens.length; at++) {
        const token = tokens[at], next = tokens[at + 1];
        if (token.endsWith("::") && next === "{") {
            prefixes.push(token);
            at++;
        } else if (isPath(token) && isPath(next) && next !== "as") {
            listed += `${token}::`;
        } else if (isPath(token) && !token.endsWith("::") && (next !== "as" || isPath(tokens[at + 2]))) {
            const name = next === "as" ? tokens[(at += 2)] : token.replace(/.*::/, "");
            names.push([name, listed + prefixes.join("") + token]);
        } else if (token !== "," && !(token === "}" && prefixes.pop())) {
            throw new SyntaxFault(COMPILE_ERROR, `unexpected "${token}" in #import`, place);
        }
    }
    if (prefixes.length > 0)
        throw new SyntaxFault(COMPILE_ERROR, 'this #import lacks a "}"', place);
    return names;
}

/**
 * Empties the lines of each `#import`.
 * @param {string[]} lines
 * @param {string} file
 * @returns {Import[]}
 */
export function takeImports(lines, file) {
    const imports = [];
    for (let at = 0; at < lines.length; at++) {
        if (!/^\s*#\s*import\s/.test(lines[at]))
            continue;
        const first = at;
        const opened = (/** @type {string} */ line) => line.split("{").length - line.split("}").length;
        for (let depth = opened(lines[at]); depth > 0 && at + 1 < lines.length;)
            depth += opened(lines[++at]);
        const text = lines.slice(first, at + 1).join("\n").replace(/^\s*#\s*import/, "");
        lines.fill("", first, at + 1);
        for (const [name, path] of readImport(text, {file, line: first + 1}))
            imports.push({name, path, line: first + 1});
    }
    return imports;
}

/**
 * @param {{name: string, text: string}} module
 * @param {Defines} defines
 * @param {(module: string) => string} packageOf a name that WESL allows, for one of naga_oil's modules
 * @returns {string}
 */
export function toWesl(module, defines, packageOf) {
    const written = withoutComments(module.text).split("\n");
    if (written.some(line => /##\w+##/.test(line)))
        throw new Fault(UNSUPPORTED, `${module.name} is a template, into which Rust code pastes text`);
    const lines = applyConditions(written, defines, module.name);
    /** @type {Map<string, Set<string>>} each name, with the paths that it stands for */
    const imports = new Map();
    for (const {name, path} of takeImports(lines, module.name))
        imports.set(name, (imports.get(name) ?? new Set()).add(path));
    const statements = new Set();
    const code = lines.map((line, index) => {
        const place = {file: module.name, line: index + 1};
        if (/^\s*#\s*define(_import_path)?\s/.test(line))
            return "";
        if (/\b(virtual|override)\s+fn\b/.test(line))
            throw new Fault(UNSUPPORTED, "naga_oil's `virtual fn` and `override fn` cannot be linked here", place);
        const filled = line.replace(/#\s*(?:\{(\w+)\}|(\w+))/g, (_, braced, bare) => {
            const value = defines.get(braced ?? bare);
            if (value === undefined)
                throw new Fault(COMPILE_ERROR, `${braced ?? bare} has no value; give it one in \`defines\``, place);
            return value;
        });
        return filled.replace(/(?<![\p{L}\w.@])(?:"[^"]*"|[\p{L}_][\p{L}\w]*)(?:::[\p{L}\w]+)*/gu, used => {
            const [first, ...rest] = used.split("::");
            const [start, rival] = imports.get(first) ?? [first];
            if (rival)
                throw new Fault(COMPILE_ERROR, `${first} is imported as both ${start} and ${rival}`, place);
            const [, from, item] = [start, ...rest].join("::").match(/^(.*)::([^:"]+)$/) ?? [];
            if (!from || rest.length > 0)
                return from ? `${packageOf(from)}::${item}` : used;
            // It may be a local variable, which only the linker can tell.
            statements.add(`import ${packageOf(from)}::${item} as ${used}; `);
            return used;
        });
    });
    return [...statements].join("") + code.join("\n");
}
