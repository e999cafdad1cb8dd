// Links a shader into one WGSL text with npm's wesl, and tells where each part of that text came from.

import {isCompiled, piecesOf} from "./branches.mjs";
import {NAGA_PACKAGE, nagaModule, parseAsBevyDoes, withoutNagaModules} from "./dialect.mjs";
import {COMPILE_ERROR, Fault, SyntaxFault} from "./faults.mjs";
import {importsOf, weslImports} from "./imports.mjs";
import {isNagaOil, refuseDefines, toWesl} from "./naga_oil.mjs";

/** @typedef {import("./modules.mjs").Module} Module */
/** @typedef {import("./naga_oil.mjs").Defines} Defines */
/** @typedef {typeof import("wesl/core")} Wesl */
/** @typedef {{module: Module, line: number}} Origin */

/**
 * @typedef {object} Linked
 * @property {string} text
 * @property {(line: number, column: number) => Origin | undefined} originOf both count from 1
 */

const NAGA_OIL_PACKAGE = /\bnaga_oil_module_(\d+)\b/g;

/** Finds the line of an offset in a text. */
class Lines {
    /** @param {string} text */
    constructor(text) {
        this.starts = [0, ...[...text.matchAll(/\n/g)].map(match => match.index + 1)];
    }

    /**
     * @param {number} offset
     * @returns {number}
     */
    lineAt(offset) {
        let low = 0, high = this.starts.length;
        while (high - low > 1) {
            const middle = (low + high) >> 1;
            [low, high] = this.starts[middle] <= offset ? [middle, high] : [low, middle];
        }
        return low + 1;
    }
}

/** Gives the linker each module that it asks for. */
class Resolver {
    /** @type {Map<string, {module: Module, ast: import("wesl/core").WeslAST, lines: Lines}>} by the module's name */
    loaded = new Map();
    /** @type {string[]} */
    nagaOilModules = [];
    /** @type {Map<string, import("wesl/core").WeslAST>} */
    nagaNames = new Map();
    /** @type {string | undefined} the module that was last not found */
    missing;

    /**
     * @param {Wesl} wesl
     * @param {import("./modules.mjs").Modules} modules
     * @param {Defines} defines
     * @param {Set<Module>} read gains each module that is read
     */
    constructor(wesl, modules, defines, read) {
        this.wesl = wesl;
        this.modules = modules;
        this.defines = defines;
        this.read = read;
        this.features =
            Object.fromEntries([...defines].map(([name, value]) => [name, value !== "false" && value !== "0"]));
        const numbers = [...defines].filter(([, value]) => value !== "true" && value !== "false");
        const src = numbers.map(([name, value]) => `const ${name} = ${value};\n`).join("");
        this.constants = wesl.parseSrcModule({modulePath: "constants", debugFilePath: "`defines`", src});
    }

    /**
     * @param {string} name of one of naga_oil's modules
     * @returns {string}
     */
    packageOf(name) {
        if (!this.nagaOilModules.includes(name))
            this.nagaOilModules.push(name);
        return `naga_oil_module_${this.nagaOilModules.indexOf(name)}`;
    }

    /**
     * @param {string} text
     * @returns {string} the text with the authors' names for those of packageOf()
     */
    withAuthorsNames(text) {
        return text.replace(NAGA_OIL_PACKAGE, (_, index) => this.nagaOilModules[index]);
    }

    /**
     * @param {Module} module
     * @returns {import("wesl/core").WeslAST}
     */
    load(module) {
        let known = this.loaded.get(module.name);
        if (!known) {
            this.read.add(module);
            if (module !== this.modules.root)
                refuseDefines(module);
            const src = isNagaOil(module) ? toWesl(module, this.defines, name => this.packageOf(name)) : module.text;
            const source = {modulePath: this.modules.weslPathOf(module), debugFilePath: module.name, src};
            const ast = parseAsBevyDoes(this.wesl, source, this.features);
            known = {module, ast, lines: new Lines(ast.srcModule.src)};
            this.loaded.set(module.name, known);
            this.refuseRivalImports(known);
        }
        return known.ast;
    }

    /**
     * npm's linker would take the first of two things that are imported by one name.
     * @param {{module: Module, ast: import("wesl/core").WeslAST, lines: Lines}} loaded
     */
    refuseRivalImports({module, ast, lines}) {
        const {src, modulePath} = ast.srcModule, paths = new Map();
        const elements = this.wesl.filterValidElements(ast.moduleElem.decls, this.features);
        for (const {start, end} of elements.filter(({kind}) => kind === "import")) {
            for (const {name, path} of weslImports(src.slice(start, end), modulePath)) {
                if ((paths.get(name) ?? path) !== path)
                    throw new Fault(COMPILE_ERROR, `${name} is imported as both ${paths.get(name)} and ${path}`,
                                    {file: module.name, line: lines.lineAt(start)});
                paths.set(name, path);
            }
        }
    }

    /**
     * @param {string} modulePath
     * @returns {import("wesl/core").WeslAST | undefined}
     */
    resolveModule(modulePath) {
        if (modulePath === "constants")
            return this.constants;
        if (modulePath.startsWith(`${NAGA_PACKAGE}::`)) {
            if (!this.nagaNames.has(modulePath))
                this.nagaNames.set(modulePath, nagaModule(this.wesl, modulePath));
            return this.nagaNames.get(modulePath);
        }
        const name = this.withAuthorsNames(modulePath);
        const isRoot = modulePath === this.modules.weslPathOf(this.modules.root);
        const module = isRoot ? this.modules.root : this.modules.find(name === modulePath ? "wesl" : "import", name);
        this.missing = module ? undefined : name;
        return module && this.load(module);
    }

    /**
     * @param {string | undefined} name
     * @param {number} offset in the text that the linker was given
     * @returns {Origin | undefined}
     */
    originAt(name, offset) {
        const known = this.loaded.get(name ?? "");
        return known && {module: known.module, line: known.lines.lineAt(offset)};
    }
}

/**
 * @param {import("wesl/core").ScopeItem} item
 * @returns {import("wesl/core").Ident[]} what is declared or used in it
 */
function identifiersIn(item) {
    return item.kind === "decl" || item.kind === "ref" ? [item] : item.contents.flatMap(identifiersIn);
}

/**
 * Findings and `assume` go by name, so an imported thing keeps its own unless something else could be taken for it.
 * @param {Resolver} resolver that has loaded every module
 * @param {import("wesl/core").LinkBindings} bindings of an earlier link
 * @returns {import("wesl/core").ManglerFn}
 */
function manglerFor(resolver, bindings) {
    const {wesl} = resolver, allLocals = new Set(), shadowed = new Set();
    for (const part of [...resolver.loaded.values()].flatMap(({ast}) => ast.rootScope.contents)) {
        const identifiers = identifiersIn(part);
        const locals = new Set(identifiers.filter(id => id.kind === "decl" && !id.isGlobal).map(id => id.originalName));
        locals.forEach(name => allLocals.add(name));
        for (const target of identifiers.map(id => id.kind === "ref" && bindings.refersTo.get(id))) {
            if (typeof target === "object" && locals.has(target.originalName))
                shadowed.add(target);
        }
    }
    const own = wesl.findValidRootDecls(resolver.load(resolver.modules.root).rootScope, resolver.features);
    const taken = new Set(own.map(declaration => declaration.originalName));
    const isFree = (/** @type {string} */ name) =>
        !taken.has(name) && !wesl.stdWgsl(name) && !resolver.nagaNames.has(`${NAGA_PACKAGE}::${name}`);
    return (declaration, source) => {
        let name = declaration.originalName;
        if (source.debugFilePath !== NAGA_PACKAGE && (shadowed.has(declaration) || !isFree(name))) {
            let count = 1;
            while (!isFree(`${name}_${count}`) || allLocals.has(`${name}_${count}`))
                count++;
            name += `_${count}`;
        }
        taken.add(name);
        return name;
    };
}

/**
 * naga_oil compiles the whole of a module, so a name must be known even in a function that nothing calls.
 * @param {Resolver} resolver that has linked the shader
 */
function bindOwnModules(resolver) {
    const {wesl, modules, features} = resolver, rootModuleName = "package::whole module";
    for (const {module, ast} of resolver.loaded.values()) {
        const resolveModule = (/** @type {string} */ path) =>
            path === rootModuleName ? ast : resolver.resolveModule(path);
        if (module !== modules.root && modules.isOwn(module) && isNagaOil(modules.root))
            wesl.bindAndTransform({resolver: {resolveModule}, conditions: features, rootModuleName});
    }
}

/**
 * @param {Module} module
 * @param {string} missing the path of a module
 * @param {Resolver} resolver
 * @returns {number | undefined} the line of the import that asks for it
 */
function lineOfImport(module, missing, resolver) {
    const isActive = (/** @type {number} */ line) =>
        piecesOf(module).some(p => p.line === line && p.text.includes("import") && isCompiled(p, resolver.defines));
    const asksForIt = (/** @type {string} */ path) => path === missing || path.replace(/::\w+$/, "") === missing;
    return importsOf(module, resolver.modules).find(({path, line}) => asksForIt(path) && isActive(line))?.line;
}

/**
 * @param {any} error that the linker threw
 * @param {Resolver} resolver
 * @returns {unknown} a Fault, if the shader is the cause
 */
function faultOf(error, resolver) {
    const {cause} = error;
    const isSyntax = error instanceof resolver.wesl.WeslParseError;
    if (!isSyntax && !error.weslLocation)
        return error;
    const {missing, modules} = resolver;
    if (missing)
        modules.requireCrateOf(missing);
    const file = isSyntax ? error.src.debugFilePath : error.weslLocation.file;
    const origin = resolver.originAt(file, isSyntax ? error.span[0] : error.weslLocation.offset);
    const text = resolver.withAuthorsNames(isSyntax ? cause.message : error.message.replace(/ in file: .*/s, ""));
    if (!origin)
        return new Fault(COMPILE_ERROR, `${text}, in ${file}`);
    if (isSyntax)
        return new SyntaxFault(COMPILE_ERROR, text, {file, line: origin.line});
    if (missing && text.startsWith("module not found"))
        return new Fault(COMPILE_ERROR, text + modules.adviceOnAbsentCrates(),
                         {file, line: lineOfImport(origin.module, missing, resolver) ?? origin.line});
    const advice = text.endsWith("module 'constants'") ? "; give it a number in `defines`" : "";
    return new Fault(COMPILE_ERROR, text + advice, {file, line: origin.line});
}

/**
 * The source map guesses the places of punctuation and keywords. So a place counts only if the same word stands there,
 * and otherwise the statement's next word is tried, or at its end the one before.
 * @param {import("wesl/core").SrcMap} map
 * @param {Resolver} resolver
 * @returns {Linked["originOf"]}
 */
function originFinder(map, resolver) {
    const {text} = map.dest, {starts} = new Lines(text);
    return (line, column) => {
        const start = starts[line - 1] ?? text.length, words = [...text.slice(start, starts[line]).matchAll(/\w+/g)];
        const before = words.filter(word => word.index < column - 1);
        for (const word of [...words.slice(before.length), ...before.reverse()]) {
            const {src, position} = map.destToSrc(start + word.index);
            const written = /(?<!\w)(?:\w+::)*(\w+)/y;
            written.lastIndex = position;
            const own = written.exec(src.text)?.[1];
            if (own === word[0] || own === word[0].replace(/_\d+$/, ""))
                return resolver.originAt(src.path, position);
        }
        return undefined;
    };
}

/**
 * @param {Wesl} wesl
 * @param {import("./modules.mjs").Modules} modules
 * @param {Defines} defines
 * @param {Set<Module>} read gains each module that is read, even if the link fails
 * @returns {Promise<Linked>}
 */
export async function link(wesl, modules, defines, read) {
    const resolver = new Resolver(wesl, modules, defines, read);
    const request = {resolver, conditions: resolver.features, rootModuleName: modules.weslPathOf(modules.root)};
    try {
        // The linker logs each error as well as throwing it.
        return await wesl.withLoggerAsync(() => {}, async () => {
            const {bindings} = wesl.bindAndTransform(request).transformedAst;
            const map = wesl.linkRegistry({...request, mangler: manglerFor(resolver, bindings)});
            bindOwnModules(resolver);
            return {text: withoutNagaModules(map), originOf: originFinder(map, resolver)};
        });
    } catch (error) {
        throw faultOf(error, resolver);
    }
}
