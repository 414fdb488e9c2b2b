// Compiles AssemblyScript to core modules, with the targets of asconfig.json.

import { resolve } from "node:path";
import { hookAllocator } from "./allocator.mjs";
import { cached } from "./cache.mjs";
import { BuildError } from "./errors.mjs";
import { ROOT, withinRoot } from "./files.mjs";

export { BuildError };

const SYSTEM_INTERFACE = "assembly/runtime/os/index.ts";

/**
 * @param {string} entry
 * @param {string[]} flags
 * @param {string} [system] For the runtime: the folder of `os/` that serves it.
 * @returns {Promise<Uint8Array>}
 */
export async function compileAssemblyScript(entry, flags, system = "linux") {
  // An entry among the flags, such as the abort handler, has to be compiled before the code that uses it.
  const command = [...flags, entry];
  const files = await cached(`${command.join(" ")} for ${system}`, "", async (read) => {
    const { default: asc } = await import("assemblyscript/asc");
    const { DocTagTransform } = await import("./transform.mjs");
    const { ByteStringTransform } = await import("./byte-strings.mjs");
    const { readerWithRecords } = await import("./records/index.mjs");
    const isRuntime = flags.join(" ").includes("--target runtime");
    const readText = (/** @type {string} */ path) => {
      const text = read(path)?.toString() ?? null;
      return path === SYSTEM_INTERFACE && text ? text.replace("./linux/", `./${system}/`) : text;
    };
    const entries = command.filter((word) => word.endsWith(".ts"));
    const readSource = await readerWithRecords(entries, isRuntime, readText, BuildError);
    hookAllocator(asc.libraryFiles);
    /** @type {Uint8Array} */
    let module = new Uint8Array();
    const { error, stderr } = await asc.main([...command, "--baseDir", ROOT, "--outFile", "module.wasm"], {
      // asc gives a transform its context only when it is passed the class.
      transforms: /** @type {never} */ (isRuntime ? [DocTagTransform, ByteStringTransform] : [DocTagTransform]),
      readFile: (path, base) => readSource(withinRoot(resolve(base, path))),
      writeFile: (_path, content) => {
        module = Buffer.from(content);
      },
    });
    if (error) throw new BuildError(`${stderr.toString()}${entry}: ${error.message}`);
    process.stderr.write(stderr.toString());
    return { module };
  });
  return files.module;
}
