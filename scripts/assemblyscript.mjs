// Compiles AssemblyScript to core modules, with the targets of asconfig.json.

import { relative, resolve } from "node:path";
import { hookAllocator } from "./allocator.mjs";
import { cached, digestOfFiles } from "./cache.mjs";
import { BuildError } from "./errors.mjs";
import { fromRoot, ROOT, readTree, writeWhole } from "./files.mjs";
import { operatorFunctions } from "./tree-operators.mjs";

export { BuildError };

/** @param {string} entry @param {string[]} flags @returns {Promise<Uint8Array>} */
export async function compileAssemblyScript(entry, flags) {
  // An entry among the flags, such as the abort handler, has to be compiled before the code that uses it.
  const command = [...flags, entry];
  const files = await cached(command.join(" "), "", async (read) => {
    const { default: asc } = await import("assemblyscript/asc");
    const { DocTagTransform } = await import("./transform.mjs");
    const { ByteStringTransform } = await import("./byte-strings.mjs");
    const { readerWithRecords } = await import("./records/index.mjs");
    const isRuntime = flags.join(" ").includes("--target runtime");
    const readSource = await readerWithRecords(entry, isRuntime, (path) => read(path)?.toString() ?? null, BuildError);
    hookAllocator(asc.libraryFiles);
    /** @type {Uint8Array} */
    let module = new Uint8Array();
    const { error, stderr } = await asc.main([...command, "--baseDir", ROOT, "--outFile", "module.wasm"], {
      // asc gives a transform its context only when it is passed the class.
      transforms: /** @type {never} */ (isRuntime ? [DocTagTransform, ByteStringTransform] : [DocTagTransform]),
      readFile: (path, base) => readSource(relative(ROOT, resolve(base, path))),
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

/** The compiler carries the runtime and the Node bridge as wasm, and compiles them for the target at hand. */
export async function generateRuntimeModule() {
  writeWhole(fromRoot("build/generated/tree-operators.ts"), Buffer.from(await operatorFunctions()));
  for (const [name, folder] of Object.entries({ runtime: "runtime", bridge: "runtime/bridge" })) {
    const module = await compileAssemblyScript(`assembly/${folder}/index.ts`, ["--target", "runtime"]);
    const constant = `export const ${name.toUpperCase()}_MODULE: StaticArray<u8> = [${module.join()}];`;
    const extent = name === "runtime" ? await dataExtents(module) : "";
    const source = `// Generated from assembly/${folder}/.\n${constant}\n${extent}`;
    writeWhole(fromRoot(`build/generated/${name}-module.ts`), Buffer.from(source));
    if (name === "runtime") writeWhole(fromRoot("build/generated/runtime-functions.ts"), enumOfFunctions(module));
  }
  // By this, an instance knows fragments that another build of the compiler has made.
  const sourceDigest = `export const SOURCE_DIGEST: string = "${digestOfFiles(readTree(fromRoot("assembly")))}";\n`;
  writeWhole(fromRoot("build/generated/source-digest.ts"), Buffer.from(sourceDigest));
}

/** @param {Uint8Array} runtime */
async function dataExtents(runtime) {
  const lines = [];
  for (const part of ["core", "modules", "components"]) {
    lines.push(`export const ${part.toUpperCase()}_DATA_BYTES: i32 = ${await dataBytesOf(`${part}.ts`, runtime)};\n`);
  }
  return lines.join("");
}

/** How much of the runtime's memory a part uses, as seen by compiling that alone. @param {string} file @param {Uint8Array} runtime */
async function dataBytesOf(file, runtime) {
  const whole = memoryOf(runtime);
  const part = memoryOf(await compileAssemblyScript(`assembly/runtime/${file}`, ["--target", "runtime"]));
  // The byte that marks the end of the data: see byte-strings.mjs.
  part[part.lastIndexOf(1)] = 0;
  const end = part.findIndex((byte, address) => byte !== whole[address]);
  if (end < 0 || part.subarray(end).some((byte) => byte !== 0)) {
    throw new BuildError(`assembly/runtime/index.ts: the constants of ${file} do not come before all others`);
  }
  return end;
}

/** So that the compiler cannot name a function that the runtime lacks. @param {Uint8Array} runtime */
function enumOfFunctions(runtime) {
  // In JavaScript, the name of an exported function is its index.
  const members = Object.entries(exportsOf(runtime)).flatMap(([name, value]) =>
    typeof value === "function" ? [`  ${name} = ${value.name},\n`] : [],
  );
  return Buffer.from(
    `// Generated from assembly/runtime/.\nexport const enum RuntimeFunction {\n${members.join("")}}\n`,
  );
}

/** @param {Uint8Array} bytes A module that imports only intrinsics. */
function exportsOf(bytes) {
  const intrinsics = new Proxy({}, { get: () => () => {} });
  const imports = new Proxy({}, { get: () => intrinsics });
  return new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes)), imports).exports;
}

/** @param {Uint8Array} bytes */
function memoryOf(bytes) {
  return new Uint8Array(/** @type {WebAssembly.Memory} */ (exportsOf(bytes).memory).buffer);
}

/**
 * A debug module for testing part of the compiler. It imports `env.abort` and `env.trace`, and exports the entry's
 * functions, its memory, and `__new`, `__pin`, `__unpin` and `__collect`.
 * @param {string} entry Absolute, or relative to the project.
 * @returns {Promise<Uint8Array>}
 */
export async function compileTestEntry(entry) {
  await generateRuntimeModule();
  // An entry may re-export a whole file, whose types cannot be exported (warning 235).
  const flags = ["--exportRuntime", "--target", "debug", "--disableWarning", "235"];
  return compileAssemblyScript(relative(ROOT, fromRoot(entry)), flags);
}
