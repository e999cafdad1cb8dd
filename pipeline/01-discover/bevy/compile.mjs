// Compiles one of Bevy's shaders to SPIR-V that names the authors' files and lines.
//
//   node compile.mjs TOOLS SHADER OUTPUT [-DNAME=VALUE]... [-I FOLDER]... [--tried=NAME=VALUE]...
//   node compile.mjs TOOLS SHADER OUTPUT [-DNAME=VALUE]... [-I FOLDER]... --survey [--configured=NAME]...
//
// The second form writes the sets of defs to try (see survey.mjs), and `--tried` gives one of them.
// TOOLS is what find_tools.mjs printed. These scripts lie in a folder at the top of the temporary copy of the project.

import fs from "node:fs";
import path from "node:path";
import {fileURLToPath, pathToFileURL} from "node:url";
import {labelOf} from "./branches.mjs";
import {COMPILE_ERROR, Fault, runScript, UNSUPPORTED} from "./faults.mjs";
import {findMissingFeatures, isMistake} from "./features.mjs";
import {link} from "./link.mjs";
import {Modules} from "./modules.mjs";
import {runNaga} from "./naga.mjs";
import {definesIn} from "./naga_oil.mjs";
import {SpirvModule} from "./spirv.mjs";
import {survey} from "./survey.mjs";

/** @typedef {import("./naga_oil.mjs").Defines} Defines */

/**
 * @param {string[]} flags
 * @param {string} start
 * @returns {string[]} the rest of each flag that starts so
 */
function valuesOf(flags, start) {
    return flags.filter((flag, at) => flags[at - 1] !== "-I" && flag.startsWith(start)).map(f => f.slice(start.length));
}

/**
 * @param {string[]} settings each is NAME=VALUE
 * @returns {Defines}
 */
function definesOf(settings) {
    return new Map(settings.map(setting => {
        const [name, value] = setting.split(/=(.*)/s);
        return [name, value.replace(/^(true|on|yes)$/i, "true").replace(/^(false|off|no)$/i, "false")];
    }));
}

/**
 * @param {import("./find_tools.mjs").Tools} tools
 * @param {Modules} modules
 * @param {Defines} given
 * @param {Defines} tried
 * @returns {Promise<Buffer>}
 */
async function compileShader(tools, modules, given, tried) {
    const wesl = await import(pathToFileURL(tools.wesl.file).href);
    const defines = new Map([...given, ...tried, ...definesIn(modules.root.text)]), read = new Set();
    const compile = async (/** @type {Defines} */ set) => {
        const linked = await link(wesl, modules, set, read);
        return {linked, bytes: runNaga(tools.naga.file, linked, modules)};
    };
    const {linked, bytes} = await compile(defines).catch(async fault => {
        const start = tried.size > 0 ? `with ${labelOf(tried)}, ` : "";
        if (fault.status !== COMPILE_ERROR)
            throw fault.status === UNSUPPORTED ? new Fault(UNSUPPORTED, start + fault.message) : fault;
        const features = await findMissingFeatures(fault, {defines, tried}, read, compile);
        if (!features && (tried.size === 0 || isMistake(fault, defines, read, modules)))
            throw fault;
        const reason = features ? `${start}it compiles only with more features set, such as ${features.join(", ")}`
                                : `it does not compile with ${labelOf(tried)} alone`;
        throw new Fault(UNSUPPORTED, `${reason}; list the sets that ship in \`variants\` (${fault.message})`);
    });
    const module = new SpirvModule(bytes);
    module.removeLoopBounds();
    module.restoreLines(linked.originOf);
    return module.toBytes();
}

await runScript(async () => {
    const [toolsText, shader, output, ...flags] = process.argv.slice(2);
    /** @type {import("./find_tools.mjs").Tools} */
    const tools = JSON.parse(toolsText);
    const top = fileURLToPath(new URL("..", import.meta.url));
    const folders = flags.filter((_, at) => flags[at - 1] === "-I");
    const modules = new Modules(shader, path.resolve(top), folders, tools.cargoHome);
    const given = definesOf(valuesOf(flags, "-D")), tried = definesOf(valuesOf(flags, "--tried="));
    fs.writeFileSync(output, flags.includes("--survey") ? survey(modules, given, valuesOf(flags, "--configured="))
                                                        : await compileShader(tools, modules, given, tried));
});
