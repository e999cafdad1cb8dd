// Runs naga-cli on the linked text.

import {spawnSync} from "node:child_process";
import fs from "node:fs";
import {lockedVersions} from "./cargo.mjs";
import {COMPILE_ERROR, Fault, TOOL_FAILED} from "./faults.mjs";
import {NO_ENTRY_POINT} from "./features.mjs";
import {isNagaOil, withoutComments} from "./naga_oil.mjs";

/** @typedef {import("./link.mjs").Linked} Linked */

const LINKED = "shadercost-linked.wgsl", COMPILED = "shadercost-linked.spv";
const STAGE = /@\s*(vertex|fragment|compute|task|mesh)\b/;
const FLAGS = ["--input-kind", "wgsl", "--generate-debug-symbols"];
const INTEGER_VARYING =
    /(?<!@interpolate\([^)]*\)\s*)@location\([^)]*\)(?=\s*\w+\s*:\s*(vec\d[iu]|(vec\d\s*<\s*)?[iu]32))/g;

/**
 * What naga 30 asks for, and the versions of Bevy that have naga_oil do without.
 * @type {{complaint: string, mend: (text: string) => string}[]}
 */
const NEWER_DEMANDS = [
    {complaint: "enable wgpu_binding_array;", mend: text => `enable wgpu_binding_array;${text}`},
    {complaint: "for integer I/O", mend: text => text.replace(INTEGER_VARYING, "$& @interpolate(flat)")},
];

/**
 * Each release of naga takes and refuses other things.
 * @param {string} naga
 * @param {string | undefined} lockFile
 * @returns {string} what to add to its complaint
 */
function adviceOnVersion(naga, lockFile) {
    const majors = (lockFile ? lockedVersions(lockFile, "naga") : []).map(version => parseInt(version, 10));
    const own = majors.length > 0 ? parseInt(spawnSync(naga, ["--version"], {encoding: "utf8"}).stdout, 10) : NaN;
    if (Number.isNaN(own) || majors.includes(own))
        return "";
    return ` (this is naga ${own}; for Cargo.lock's, run \`cargo install naga-cli@^${majors.at(-1)}\`)`;
}

/**
 * naga quotes the linked text, which nobody has. Its words are kept, and its place becomes the author's.
 * @param {string} said
 * @param {Linked} linked
 * @param {string} advice
 * @returns {Fault}
 */
function faultOf(said, linked, advice) {
    const plain = said.replace(/\x1b\[[0-9;]*m/g, "");
    // Its heading has the earliest place that it marks, which may be a declaration or the start of a function.
    const marks = [...plain.matchAll(/^\s*(\d+) [│|].*\n\s*[│|][\s│|]*\^+(.*)/gm)];
    const marked = marks.find(([, , label]) => /cannot assign|redefinition of/.test(label)) ??
                   (/is invalid/.test(plain) ? marks.at(-1) : undefined);
    const [, line, column] = plain.match(/shadercost-linked\.wgsl:(\d+):(\d+)/) ?? [];
    const origin =
        marked ? linked.originOf(Number(marked[1]), 1) : line && linked.originOf(Number(line), Number(column));
    const parts = [...plain.matchAll(/^(?:error: |\s+= |\t)(.+)/gm)].map(match => match[1].trim().replace(/:$/, ""));
    const text = parts.length > 0 ? [...new Set(parts)].join("; ") : plain.trim();
    return new Fault(COMPILE_ERROR, text + advice, origin ? {file: origin.module.name, line: origin.line} : undefined);
}

/**
 * @param {string} naga
 * @param {Linked} linked
 * @param {import("./modules.mjs").Modules} modules
 * @returns {Buffer}
 */
export function runNaga(naga, linked, modules) {
    if (!STAGE.test(linked.text) && STAGE.test(withoutComments(modules.root.text)))
        throw new Fault(COMPILE_ERROR, NO_ENTRY_POINT);
    const run = (/** @type {string} */ wgsl) => {
        fs.writeFileSync(LINKED, wgsl);
        return spawnSync(naga, [...FLAGS, LINKED, COMPILED], {encoding: "utf8"});
    };
    let text = linked.text, ran = run(text);
    for (const {complaint, mend} of isNagaOil(modules.root) ? NEWER_DEMANDS : []) {
        if (ran.status === 1 && ran.stderr.includes(complaint))
            ran = run((text = mend(text)));
    }
    if (ran.status === 0)
        return fs.readFileSync(COMPILED);
    if (ran.status === 1)
        throw faultOf(ran.stderr, linked, adviceOnVersion(naga, modules.lockFile));
    throw new Fault(TOOL_FAILED, `naga failed: ${ran.error?.message ?? ran.signal ?? ran.stderr}`);
}
