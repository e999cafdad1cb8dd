// Bevy links WESL with the Rust library, which reads more than npm's does. This module makes up the difference, and
// keeps each line's number.

import {COMPILE_ERROR, SyntaxFault} from "./faults.mjs";
import {withoutComments} from "./naga_oil.mjs";

/** @typedef {typeof import("wesl/core")} Wesl */
/** @typedef {import("wesl/core").WeslAST} WeslAST */
/** @typedef {import("wesl/core").Scope} Scope */

/** What naga has beyond WGSL. */
const NAGA_NAMES = new RegExp(`(?<![\\w.@]|::)(${[
    "binding_array", "push_constant", "immediate", "[iu]16", "[iuf]64", "r64uint", "textureAtomic[A-Z]\\w+",
    "subgroupBarrier", "acceleration_structure", "ray_query", "vertex_return", "RayDesc", "RayIntersection",
    "rayQuery[A-Z]\\w+", "RAY_FLAG_\\w+", "RAY_QUERY_INTERSECTION_\\w+", "get\\w+HitVertexPositions", "task_payload",
].join("|")})(?!\\w|::)`, "g");

/** The linker is told that each of those names is declared in a module of this package. */
export const NAGA_PACKAGE = "naga_builtins";

/**
 * @param {Wesl} wesl
 * @param {string} modulePath in NAGA_PACKAGE
 * @returns {WeslAST}
 */
export function nagaModule(wesl, modulePath) {
    const src = `alias ${modulePath.split("::")[1]} = bool;`;
    return wesl.parseSrcModule({modulePath, debugFilePath: NAGA_PACKAGE, src});
}

/**
 * @param {import("wesl/core").SrcMap} map
 * @returns {string} the linked text, with spaces for what came from nagaModule()
 */
export function withoutNagaModules(map) {
    return map.dest.text.replace(/\b(alias\s+)\w+\s*=\s*bool\s*;/g, (found, keyword, offset) =>
        map.destToSrc(offset + keyword.length).src.path === NAGA_PACKAGE ? found.replace(/./g, " ") : found);
}

/**
 * @param {string} code
 * @returns {string}
 */
function withNagaNames(code) {
    const converted = code.replace(/(?<![\w.])(0x[\da-fA-F]+|\d[\d.]*(?:e[-+]?\d+)?)l([iuf])\b/g,
                                   (_, number, kind) => `${kind}64(${number})`);
    const imported = new Set((converted.match(/\bimport\b[^;]*/g) ?? []).join(" ").match(/\w+/g));
    const names = [...new Set(converted.match(NAGA_NAMES))].filter(name => !imported.has(name));
    return names.map(name => `import ${NAGA_PACKAGE}::${name}::${name}; `).join("") + converted;
}

/**
 * npm's linker takes any expression for a condition, and then fails with no word on where or why.
 * @param {string} code
 * @param {string} file
 */
function checkConditions(code, file) {
    const token = /\s*(?:!|&&|\|\||(?<![\p{L}\w]\s*)\(|\)|[\p{L}_][\p{L}\w]*)/uy;
    for (const opening of code.matchAll(/@\s*(?:el)?if\s*\(/g)) {
        token.lastIndex = opening.index + opening[0].length;
        for (let depth = 1; depth > 0;) {
            const next = token.exec(code)?.[0];
            if (next === undefined)
                throw new SyntaxFault(COMPILE_ERROR, "a condition may have only features, `!`, `&&`, `||` and brackets",
                                      {file, line: code.slice(0, opening.index).split("\n").length});
            depth += Number(next.endsWith("(")) - Number(next.endsWith(")"));
        }
    }
}

/**
 * @typedef {object} Condition an `@if`, `@elif` or `@else`
 * @property {string} text
 * @property {number} start
 * @property {number} parent the offset of the bracket that it stands in
 * @property {number} open of the brace that follows it, if one does
 * @property {number} [close] of the matching brace
 */

/**
 * @param {string} code
 * @returns {Condition[]} those that are not inside the braces of another
 */
function outerConditions(code) {
    /** @type {Condition[]} */
    const conditions = [];
    const brackets = [];
    /** @type {Condition | undefined} */
    let block;
    for (const token of code.matchAll(/(@\s*(?:(?:el)?if\s*\([\w\s!&|()]*\)|else\b))(\s*\{)?|[{}()]/g)) {
        const [all, text, brace] = token, last = token.index + all.length - 1;
        if (text && !block) {
            conditions.push({text, start: token.index, parent: brackets.at(-1) ?? -1, open: last});
            block = brace ? conditions.at(-1) : undefined;
        }
        if (brace || all === "{" || all === "(") {
            brackets.push(last);
        } else if (!text && brackets.pop() === block?.open && block) {
            block.close = last;
            block = undefined;
        }
    }
    return conditions;
}

/**
 * Resolves each `@if(A) { ... }`, whose braces make no scope and may hold whole functions. An assertion takes the place
 * of its condition, so that an `@else` after it means the same.
 * @param {Wesl} wesl
 * @param {string} code
 * @param {Record<string, boolean>} features
 * @returns {string}
 */
function withoutBlocks(wesl, code, features) {
    const conditions = outerConditions(code);
    if (!conditions.some(condition => condition.close))
        return code;
    const inChains = [...conditions].sort((a, b) => a.parent - b.parent);
    const src = inChains.map(condition => `${condition.text} const_assert true;`).join("\n");
    const outline = wesl.parseSrcModule({modulePath: "package", debugFilePath: "", src});
    if (outline.diagnostics.length > 0)
        return code;
    const valid = new Set(wesl.filterValidElements(outline.moduleElem.decls, features));
    const holding = new Set(inChains.filter((_, index) => valid.has(outline.moduleElem.decls[index])));
    const lineBreaks = (/** @type {number} */ from, /** @type {number} */ to) =>
        code.slice(from, to).replace(/[^\n]/g, "");
    let resolved = "", done = 0;
    for (const condition of conditions) {
        const {text, start, open, close} = condition;
        if (!close)
            continue;
        resolved += code.slice(done, start);
        if (holding.has(condition))
            resolved += `${lineBreaks(start, open)}${code.slice(open + 1, close)} @if(true) const_assert true;`;
        else
            resolved += `${text} const_assert true;${lineBreaks(start + text.length, close)}`;
        done = close + 1;
    }
    return withoutBlocks(wesl, resolved + code.slice(done), features);
}

/**
 * In `let light = light(id);` the call is of a function, but npm's linker has the new name in scope too early.
 * @param {Scope} scope
 */
function declareLocalsLate(scope) {
    const items = scope.contents;
    for (let at = 0; at < items.length; at++) {
        const item = items[at], next = items[at + 1];
        if (item.kind === "scope" || item.kind === "partial")
            declareLocalsLate(item);
        else if (item.kind === "decl" && !item.isGlobal && next?.kind === "ref" &&
                 next.refIdentElem?.start < (item.declElem?.end ?? 0))
            [items[at], items[at + 1]] = [next, item];
    }
}

/**
 * npm's linker follows the names in `@binding(SLOT) var ...` only in the shader's own file, and there even if a
 * condition leaves the variable out. They are made a part of their declaration.
 * @param {Wesl} wesl
 * @param {Scope} root
 */
function moveAttributeNames(wesl, root) {
    const declarations = wesl.findAllRootDecls(root).filter(declaration => declaration.dependentScope);
    root.contents = root.contents.filter(item => {
        if (item.kind !== "ref" || item.conditionRef || !item.attrParam)
            return true;
        const at = item.refIdentElem.start;
        const owner = declarations.find(({declElem}) => declElem && declElem.start <= at && at < declElem.end);
        owner?.dependentScope?.contents.push(item);
        return !owner;
    });
}

/**
 * @param {Wesl} wesl
 * @param {import("wesl/core").SrcModule} source
 * @param {Record<string, boolean>} features
 * @returns {WeslAST}
 */
export function parseAsBevyDoes(wesl, source, features) {
    const code = withoutComments(source.src);
    checkConditions(code, source.debugFilePath);
    // npm's linker drops each attribute that it does not know. It is for naga to take or refuse them.
    for (const [, name] of code.matchAll(/@\s*(\w+)/g))
        wesl.wgslStandardAttributes.add(name);
    const src = withNagaNames(withoutBlocks(wesl, code, features));
    const ast = wesl.parseSrcModule({...source, src}, {keepComments: false});
    declareLocalsLate(ast.rootScope);
    moveAttributeNames(wesl, ast.rootScope);
    return ast;
}
