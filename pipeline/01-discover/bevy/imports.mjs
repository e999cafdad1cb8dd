// What a module imports under any condition, read from its text alone.

import {Fault} from "./faults.mjs";
import {isNagaOil, readImport, takeImports, withoutComments} from "./naga_oil.mjs";

/** @typedef {import("./modules.mjs").Module} Module */
/** @typedef {import("./modules.mjs").Modules} Modules */
/** @typedef {import("./naga_oil.mjs").Import} Import */

/**
 * @template T
 * @param {() => T[]} read
 * @returns {T[]} nothing if the text has a fault, which the linker reports where it matters
 */
function unlessFaulty(read) {
    try {
        return read();
    } catch (error) {
        if (error instanceof Fault)
            return [];
        throw error;
    }
}

/**
 * @param {string} written a path of WESL's
 * @param {string} from the path of the module that has it
 * @returns {string} the path without `package` and `super`
 */
function absolutePath(written, from) {
    const parts = written.split("::"), own = from.split("::");
    const ups = parts.filter(part => part === "super").length;
    if (parts[0] === "package")
        return [own[0], ...parts.slice(1)].join("::");
    return [...(ups > 0 ? own.slice(0, -ups) : []), ...parts.slice(ups)].join("::");
}

/**
 * @param {string} code WESL without comments
 * @param {string} from its module's path
 * @returns {Import[]}
 */
export function weslImports(code, from) {
    return [...code.matchAll(/\bimport\b([^;]*);/g)].flatMap(({1: list, index}) => {
        const line = code.slice(0, index).split("\n").length;
        const names = unlessFaulty(() => readImport(`all::{${list}}`, {file: "", line}));
        return names.map(([name, path]) => ({name, path: absolutePath(path.slice("all::".length), from), line}));
    });
}

/**
 * @param {Module} module
 * @param {Modules} modules
 * @returns {Import[]}
 */
export function importsOf(module, modules) {
    const code = withoutComments(module.text);
    return isNagaOil(module) ? unlessFaulty(() => takeImports(code.split("\n"), module.name))
                             : weslImports(code, modules.weslPathOf(module));
}

/**
 * @param {Modules} modules
 * @returns {Module[]} the shader, and each module that it could take something from
 */
export function reachableModules(modules) {
    const reached = new Set([modules.root]);
    for (const module of reached) {
        const imports = importsOf(module, modules), kind = isNagaOil(module) ? "import" : "wesl";
        const qualified = new Set(withoutComments(module.text).match(/(?:"[^"\n]*"|(?<!\w)\w+)(?:::\w+)+/g));
        const used = [...qualified].flatMap(written => {
            const starts = imports.filter(({name}) => written.startsWith(`${name}::`));
            const whole = kind === "wesl" ? absolutePath(written, modules.weslPathOf(module)) : written;
            return [whole, ...starts.map(({name, path}) => path + written.slice(name.length))];
        });
        for (const item of [...imports.map(({path}) => path), ...used]) {
            const [found] = unlessFaulty(() => [modules.find(kind, item.replace(/::\w+$/, ""))]);
            if (found)
                reached.add(found);
        }
    }
    return [...reached];
}
