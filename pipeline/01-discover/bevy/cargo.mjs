// Where Cargo keeps the crates that a project's Cargo.lock names.

import fs from "node:fs";
import path from "node:path";

/**
 * @param {string} folder
 * @returns {string[]} the paths in it, sorted; none if it is absent
 */
export function pathsIn(folder) {
    return fs.existsSync(folder) ? fs.readdirSync(folder).sort().map(name => path.join(folder, name)) : [];
}

/**
 * @param {string} table the text of one table of TOML
 * @param {string} key
 * @returns {string | undefined}
 */
function stringIn(table, key) {
    return table.match(new RegExp(`^\\s*${key}\\s*=\\s*["']([^"']*)["']`, "m"))?.[1];
}

/**
 * @param {string} manifest the path of a Cargo.toml
 * @returns {string | undefined} the name that Rust and WESL know the crate by
 */
export function crateName(manifest) {
    const tables = fs.readFileSync(manifest, "utf8").split(/^\s*(?=\[)/m);
    const nameIn = (/** @type {string} */ title) =>
        stringIn(tables.find(table => table.startsWith(title)) ?? "", "name");
    return (nameIn("[lib]") ?? nameIn("[package]"))?.replaceAll("-", "_");
}

/**
 * @param {string} manifest the path of a Cargo.toml
 * @param {string | undefined} lockFile
 * @returns {boolean} whether the crate is a checkout of Bevy's, or a vendored copy of a download
 */
export function isDependency(manifest, lockFile) {
    const text = fs.readFileSync(manifest, "utf8"), name = crateName(manifest);
    const entries = lockFile ? fs.readFileSync(lockFile, "utf8").split("[[package]]") : [];
    return /\/bevyengine\/bevy\/?$/.test(stringIn(text, "repository") ?? "") ||
           entries.some(entry => stringIn(entry, "source") && stringIn(entry, "name")?.replaceAll("-", "_") === name);
}

/**
 * @param {string} entry one package of Cargo.lock
 * @param {string} cargoHome
 * @returns {string | undefined}
 */
function folderOf(entry, cargoHome) {
    const commit = stringIn(entry, "source")?.match(/^git\+.*#(\w+)$/)?.[1];
    if (commit) {
        const checkouts = pathsIn(path.join(cargoHome, "git", "checkouts")).flatMap(pathsIn);
        return checkouts.find(checkout => commit.startsWith(path.basename(checkout)));
    }
    const name = `${stringIn(entry, "name")}-${stringIn(entry, "version")}`;
    const registries = pathsIn(path.join(cargoHome, "registry", "src"));
    return registries.map(registry => path.join(registry, path.basename(name))).find(folder => fs.existsSync(folder));
}

/**
 * The downloaded crates that may have shaders: Bevy's own, and those that depend on one of them.
 * @param {string} lockFile
 * @param {string} cargoHome
 * @returns {{folders: string[], absent: string[]}}
 */
export function lockedCrates(lockFile, cargoHome) {
    const entries = fs.readFileSync(lockFile, "utf8").split("[[package]]");
    const folders = new Set(), absent = [];
    for (const entry of entries.filter(text => stringIn(text, "source") && /"bevy[_" ]/.test(text))) {
        const folder = folderOf(entry, cargoHome);
        if (folder)
            folders.add(folder);
        else
            absent.push(`${stringIn(entry, "name")} ${stringIn(entry, "version")}`);
    }
    return {folders: [...folders], absent};
}

/**
 * @param {string} lockFile
 * @param {string} name
 * @returns {string[]}
 */
export function lockedVersions(lockFile, name) {
    const entries = fs.readFileSync(lockFile, "utf8").split("[[package]]");
    return entries.filter(entry => stringIn(entry, "name") === name).map(entry => stringIn(entry, "version") ?? "");
}
