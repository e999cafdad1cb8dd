// Compiles one of Bevy's shaders to SPIR-V that names the authors' files and lines.
//
//   node compile.mjs TOOLS SHADER OUTPUT [-DNAME=VALUE]... [-I FOLDER]...
//
// TOOLS is what find_tools.mjs printed. These scripts lie in a folder at the top of the temporary copy of the project.

import fs from "node:fs";
import path from "node:path";
import {fileURLToPath, pathToFileURL} from "node:url";
import {COMPILE_ERROR, Fault, runScript, UNSUPPORTED} from "./faults.mjs";
import {findMissingFeatures} from "./features.mjs";
import {link} from "./link.mjs";
import {Modules} from "./modules.mjs";
import {runNaga} from "./naga.mjs";
import {SpirvModule} from "./spirv.mjs";

/**
 * @param {string[]} flags
 * @returns {import("./naga_oil.mjs").Defines}
 */
function definesOf(flags) {
    const defines = new Map();
    for (const [at, flag] of flags.entries()) {
        const [, name, value] = (flags[at - 1] !== "-I" && flag.match(/^-D(\w+)=(.*)$/s)) || [];
        if (name)
            defines.set(name, value.replace(/^(true|on|yes)$/i, "true").replace(/^(false|off|no)$/i, "false"));
    }
    return defines;
}

await runScript(async () => {
    const [toolsText, shader, output, ...flags] = process.argv.slice(2);
    /** @type {import("./find_tools.mjs").Tools} */
    const tools = JSON.parse(toolsText);
    const wesl = await import(pathToFileURL(tools.wesl.file).href);
    const top = fileURLToPath(new URL("..", import.meta.url));
    const folders = flags.filter((_, at) => flags[at - 1] === "-I");
    const modules = new Modules(shader, path.resolve(top), folders, tools.cargoHome);
    const defines = definesOf(flags), read = new Set();
    const compile = async (/** @type {import("./naga_oil.mjs").Defines} */ set) => {
        const linked = await link(wesl, modules, set, read);
        return {linked, bytes: runNaga(tools.naga.file, linked, modules)};
    };
    const {linked, bytes} = await compile(defines).catch(async fault => {
        const features = fault.status === COMPILE_ERROR && (await findMissingFeatures(fault, defines, read, compile));
        if (!features)
            throw fault;
        const reason = `it compiles only with more features set, such as ${features.join(", ")}`;
        throw new Fault(UNSUPPORTED, `${reason}; list the sets that ship in \`variants\` (${fault.message})`);
    });
    const module = new SpirvModule(bytes);
    module.removeLoopBounds();
    module.restoreLines(linked.originOf);
    fs.writeFileSync(output, module.toBytes());
});
