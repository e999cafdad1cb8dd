// Prints where the linker, the compiler and Cargo's downloads are. It runs once, in the config's own folder. What it
// prints is part of the cache's key, so it also tells one build of a tool from another, and one state of the
// downloaded crates' shaders from another. Its arguments are the project's Cargo.lock files.

import {execSync} from "node:child_process";
import {createHash} from "node:crypto";
import fs from "node:fs";
import {createRequire} from "node:module";
import os from "node:os";
import path from "node:path";
import {lockedCrates} from "./cargo.mjs";
import {Fault, runScript, TOOL_FAILED} from "./faults.mjs";
import {shadersBelow} from "./modules.mjs";

/** @typedef {{file: string, size: number, modified: number}} Tool */
/** @typedef {{wesl: Tool, naga: Tool, cargoHome: string, crates: string}} Tools */

/**
 * @param {string[]} files
 * @returns {Tool | undefined} the first that exists
 */
function firstOf(files) {
    const file = files.find(candidate => fs.existsSync(candidate) && fs.statSync(candidate).isFile());
    if (!file)
        return undefined;
    const {size, mtimeMs} = fs.statSync(file);
    return {file: path.resolve(file), size, modified: mtimeMs};
}

/** @returns {string[]} */
function globalPackageFolders() {
    try {
        return [execSync("npm root --global", {encoding: "utf8", stdio: "pipe"}).trim()];
    } catch {
        return [];
    }
}

/** @returns {Tool & {version: string}} */
function findWesl() {
    const manifestIn = (/** @type {string[]} */ folders) =>
        firstOf(folders.map(folder => path.join(folder, "wesl", "package.json")));
    const nearby = createRequire(path.resolve("shadercost.yml")).resolve.paths("wesl") ?? [];
    const manifest = manifestIn(nearby) ?? manifestIn(globalPackageFolders());
    if (!manifest)
        throw new Fault(TOOL_FAILED, "npm's wesl is not installed");
    const {version, exports} = JSON.parse(fs.readFileSync(manifest.file, "utf8"));
    const entry = exports?.["./core"]?.import;
    const library = entry && firstOf([path.join(path.dirname(manifest.file), entry)]);
    if (!library)
        throw new Fault(TOOL_FAILED, `wesl ${version}, in ${path.dirname(manifest.file)}, has no "wesl/core"`);
    return {...library, version};
}

/** @returns {Tool} */
function findNaga() {
    const name = process.platform === "win32" ? "naga.exe" : "naga";
    const folders = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
    const naga = firstOf(folders.map(folder => path.join(folder, name)));
    if (!naga)
        throw new Fault(TOOL_FAILED, "naga is not in PATH");
    return naga;
}

/**
 * @param {string[]} lockFiles
 * @param {string} cargoHome
 * @returns {string}
 */
function digestOfCrates(lockFiles, cargoHome) {
    const present = lockFiles.filter(file => fs.existsSync(file));
    const folders = present.flatMap(file => lockedCrates(file, cargoHome).folders);
    const digest = createHash("sha256");
    for (const file of [...new Set(folders)].flatMap(shadersBelow))
        digest.update(`${file}\0`).update(fs.readFileSync(file));
    return digest.digest("hex");
}

await runScript(() => {
    const cargoHome = path.resolve(process.env.CARGO_HOME || path.join(os.homedir(), ".cargo"));
    const crates = digestOfCrates(process.argv.slice(2), cargoHome);
    console.log(JSON.stringify({wesl: findWesl(), naga: findNaga(), cargoHome, crates}));
});
