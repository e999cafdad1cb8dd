// Which file an import means, by Bevy's rules.
//
//   WESL      crate::a::b       src/a/b.wesl of that crate
//             package::a::b     the same in a crate's own files; elsewhere, a/b.wesl of the assets
//   naga_oil  a::b              the file with `#define_import_path a::b`
//             "a/b.wgsl"        that file of the assets
//
// The project's files come first, and then those of the crates in its Cargo.lock.

import fs from "node:fs";
import path from "node:path";
import {crateName, isDependency, lockedCrates} from "./cargo.mjs";
import {COMPILE_ERROR, Fault, TOOL_FAILED} from "./faults.mjs";
import {withoutComments} from "./naga_oil.mjs";

/**
 * @typedef {object} Module
 * @property {string} file
 * @property {string} name the file, as results show it
 * @property {string} text
 * @property {string} [manifest] the Cargo.toml of the crate whose source it is in
 */

/**
 * @param {string} folder
 * @returns {string[]} the shader files below it
 */
export function shadersBelow(folder) {
    return fs.readdirSync(folder, {withFileTypes: true}).flatMap(entry => {
        const file = path.join(folder, entry.name);
        if (entry.isDirectory())
            return entry.name === ".git" ? [] : shadersBelow(file);
        return /\.w[eg]sl$/i.test(entry.name) ? [file] : [];
    }).sort();
}

/**
 * @param {string} file
 * @param {string} top
 * @returns {string[]} the folders that hold the file, the nearest first and `top` last
 */
function foldersAbove(file, top) {
    const folder = path.dirname(file);
    return folder === top || folder === file ? [folder] : [folder, ...foldersAbove(folder, top)];
}

/**
 * @param {string} folder
 * @param {string} file
 * @returns {string}
 */
function pathFrom(folder, file) {
    return path.relative(folder, file).replaceAll(path.sep, "/");
}

/**
 * @param {string} from
 * @param {string} to
 * @returns {number} how many folders up lies one that holds both
 */
function distance(from, to) {
    return pathFrom(from, to).split("/").filter(part => part === "..").length;
}

/** The modules in some folders, by each name that they may be imported with. */
class Index {
    /** @type {Map<string, Module[]>} */
    byName = new Map();
    /** @type {Map<Module, string>} */
    weslPaths = new Map();

    /**
     * @param {string} name
     * @param {Module} module
     */
    addName(name, module) {
        this.byName.set(name, [...(this.byName.get(name) ?? []), module]);
    }

    /**
     * @param {string} top
     * @param {string} shownFrom the folder that results name these files from
     * @param {string[]} assetFolders what serves as the assets of a file that is neither in `assets` nor in a crate
     */
    addFolder(top, shownFrom, assetFolders) {
        for (const file of shadersBelow(top)) {
            const text = new TextDecoder().decode(fs.readFileSync(file)).replace(/\r(?!\n)/g, "\n");
            /** @type {Module} */
            const module = {file, name: pathFrom(shownFrom, file), text};
            const code = text.includes("define_import_path") ? withoutComments(text) : "";
            const declared = code.match(/^[ \t]*#[ \t]*define_import_path[ \t]+([\w:]+)/m)?.[1];
            // Bevy has an empty module that stands in for another while a plugin is off.
            if (declared && /[;}]/.test(code))
                this.addName(`import ${declared}`, module);
            const above = foldersAbove(file, top);
            const manifestOf = (/** @type {string} */ folder) => path.join(folder, "..", "Cargo.toml");
            const isSource = (/** @type {string} */ folder) =>
                path.basename(folder) === "src" && fs.existsSync(manifestOf(folder));
            const base = above.find(folder => isSource(folder) || path.basename(folder) === "assets") ??
                         assetFolders.find(folder => above.includes(folder)) ?? shownFrom;
            module.manifest = isSource(base) ? manifestOf(base) : undefined;
            const crate = module.manifest && crateName(module.manifest);
            const inside = pathFrom(base, file);
            this.addName(crate ? `import "embedded://${crate}/${inside}"` : `import "${inside}"`, module);
            const weslPath = [crate ?? "package", ...inside.replace(/\.\w+$/, "").split("/")].join("::");
            this.weslPaths.set(module, weslPath);
            if (!declared)
                this.addName(`wesl ${weslPath}`, module);
        }
    }
}

export class Modules {
    #project = new Index();
    /** @type {Index | undefined} read when an import first needs it */
    #downloaded;
    /** @type {string[]} */
    #absentCrates = [];
    #cargoHome;

    /**
     * @param {string} shader
     * @param {string} top holds the copy of every file that the shader may depend on, and of no other
     * @param {string[]} searchFolders
     * @param {string} cargoHome
     */
    constructor(shader, top, searchFolders, cargoHome) {
        const file = path.resolve(shader);
        this.#project.addFolder(top, process.cwd(), searchFolders.map(folder => path.resolve(folder)));
        const root = [...this.#project.weslPaths.keys()].find(module => module.file === file);
        if (!root)
            throw new Fault(COMPILE_ERROR, "Bevy reads only .wgsl and .wesl files");
        this.root = root;
        const locks = foldersAbove(file, top).map(folder => path.join(folder, "Cargo.lock"));
        this.lockFile = locks.find(lock => fs.existsSync(lock));
        this.#cargoHome = cargoHome;
    }

    /** @returns {Index} */
    #crates() {
        if (!this.#downloaded) {
            const crates = this.lockFile ? lockedCrates(this.lockFile, this.#cargoHome) : {folders: [], absent: []};
            this.#absentCrates = crates.absent;
            this.#downloaded = new Index();
            for (const folder of crates.folders)
                this.#downloaded.addFolder(folder, path.dirname(folder), []);
        }
        return this.#downloaded;
    }

    /**
     * @param {Module} module
     * @returns {string} what `package` and `super` in it are relative to
     */
    weslPathOf(module) {
        return this.#project.weslPaths.get(module) ?? this.#crates().weslPaths.get(module) ?? "package";
    }

    /**
     * @param {Module} module
     * @returns {boolean} whether it is the shader or other code of the project's, and not the engine's or a plugin's
     */
    isOwn(module) {
        if (module === this.root)
            return true;
        const {manifest} = module;
        return this.#project.weslPaths.has(module) && !(manifest && isDependency(manifest, this.lockFile));
    }

    /**
     * In a workspace with several games, the file that is nearest to the shader is meant.
     * @param {"wesl" | "import"} kind a path of WESL's, or what follows naga_oil's `#import`
     * @param {string} name
     * @returns {Module | undefined}
     */
    find(kind, name) {
        const own = this.#project.byName.get(`${kind} ${name}`);
        const all = own ?? this.#crates().byName.get(`${kind} ${name}`) ?? [];
        const distances = all.map(module => (own ? distance(this.root.file, module.file) : 0));
        const [first, ...others] = all.filter((_, index) => distances[index] === Math.min(...distances));
        const rival = others.find(other => other.text !== first.text);
        if (rival)
            throw new Fault(COMPILE_ERROR, `${name} could be ${first.name} or ${rival.name}`);
        return first;
    }

    /**
     * Throws if a module was not found because its whole crate is not on this machine, which is no fault of the shader.
     * @param {string} name
     */
    requireCrateOf(name) {
        const crate = name.match(/^(?:"embedded:\/\/)?(\w+)/)?.[1];
        const names = [...this.#project.byName.keys(), ...this.#crates().byName.keys()];
        if (!crate || crate === "package" || names.some(known => known.split(/ |::/)[1] === crate))
            return;
        const absent = this.#absentCrates.find(known => known.replaceAll("-", "_").startsWith(`${crate} `));
        if (absent)
            throw new Fault(TOOL_FAILED,
                            `it imports ${name}, and Cargo has not downloaded ${absent}; run \`cargo fetch\``);
        if (crate.startsWith("bevy_") && (this.#absentCrates.length > 0 || !this.lockFile))
            throw new Fault(TOOL_FAILED, `it imports ${name}, and no crate here has shaders of ${crate}; run ` +
                                             "`cargo fetch`, or put the crate's folder in `include_dirs`");
    }

    /** @returns {string} what to add where a module was not found, as a plugin may give its modules any name */
    adviceOnAbsentCrates() {
        return this.#absentCrates.length > 0 ? "; if it is a plugin's, run `cargo fetch`" : "";
    }
}
