// The library and the WASI command are nearly the same code, and optimizing it is most of a build. So asc compiles both
// entries into one module, and this cuts that in two.

import { commandAdapter } from "./adapter.mjs";
import { cached } from "./cache.mjs";
import { digest } from "./files.mjs";
import { demandPatchSite } from "./patch.mjs";
import { loadModule, withExports } from "./pruning.mjs";

/** @import { Files } from "./files.mjs" */

export const COMMAND_SOURCE = "assembly/entry/wasi-command/index.ts";
export const COMMAND_FLAGS = [
  COMMAND_SOURCE,
  "--use",
  "outOfMemory=assembly/entry/wasi-command/exhaustion/outOfMemory",
];
const COMMAND_ENTRY = "runCommand";
const COMMAND_ONLY = ["_start", "distinguishes_absolute_paths"];
/** The adapter to WASI 0.2 takes its own memory from `cabi_realloc`. */
const COMMAND_EXPORTS = [...COMMAND_ONLY, "memory", "cabi_realloc"];

/**
 * The library's core module as `library`, the same with the command's exports too as `whole`, and the command under its
 * names in the package.
 * @param {Uint8Array} joined @returns {Promise<Files>}
 */
export function splitOffCommand(joined) {
  return cached("command", digest(joined), async () => {
    const { componentNew } = await import("@bytecodealliance/jco-transpile/wasm-tools");
    const command = await keepExports(joined, "quitOutOfMemory", (name) => COMMAND_EXPORTS.includes(name));
    return {
      library: await keepExports(
        joined,
        "noteOutOfMemory",
        (name) => !COMMAND_ONLY.includes(name) && name !== "quitOutOfMemory",
      ),
      whole: await keepExports(joined, "noteOutOfMemory", (name) => name !== "quitOutOfMemory"),
      "gyre-cli.core.wasm": command,
      "gyre-cli.wasm": await componentNew(command, [["wasi_snapshot_preview1", commandAdapter()]]),
    };
  });
}

/**
 * @param {Uint8Array} joined @param {string} onExhaustion The export that takes the place of the import `outOfMemory`.
 * @param {(name: string) => boolean} isKept @returns {Promise<Uint8Array>}
 */
async function keepExports(joined, onExhaustion, isKept) {
  const { default: binaryen } = await import("assemblyscript/binaryen");
  const module = await loadModule(joined);
  const functionOf = (/** @type {string} */ name) => {
    demandPatchSite(module.getExport(name), "asc's module", `export ${name}`);
    return binaryen.getExportInfo(module.getExport(name)).value;
  };
  const functions = Array.from({ length: module.getNumFunctions() }, (_, i) => module.getFunctionByIndex(i));
  const hook = functions.map(binaryen.getFunctionInfo).find(({ base }) => base === "outOfMemory");
  demandPatchSite(hook, "asc's module", "import outOfMemory");
  module.removeFunction(hook.name);
  const { none } = binaryen;
  module.addFunction(hook.name, none, none, [], module.call(functionOf(onExhaustion), [], none));
  module.addFunctionExport(functionOf(COMMAND_ENTRY), "_start");
  module.removeExport(COMMAND_ENTRY);
  return withExports(module, isKept);
}
