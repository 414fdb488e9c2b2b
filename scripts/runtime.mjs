// The compiler carries the runtime of each system and the Node bridge as wasm, and compiles them for the target at hand.
// This writes them into build/generated/, with what the compiler must know of them.

import { compileAssemblyScript } from "./assemblyscript.mjs";
import { cached, digestOfFiles } from "./cache.mjs";
import { makeDelta } from "./delta.mjs";
import { BuildError } from "./errors.mjs";
import { digest, fromRoot, readTree, withinRoot, writeWhole } from "./files.mjs";
import { withShortNames } from "./function-names.mjs";
import { operatorFunctions } from "./tree-operators.mjs";

const FLAGS = ["--target", "runtime"];
/** By `System`: each folder of `os/`, and the file with what the runtime exports only there. */
const SYSTEMS = { linux: "assembly/runtime/wall.ts", windows: "assembly/runtime/os/windows/callbacks.ts" };
/** By `RuntimePart`, but for the last. */
const PARTS = ["core.ts", "modules.ts", "components.ts"];

/** @typedef {keyof typeof SYSTEMS} System */

export async function generateRuntimeModule() {
  /** @param {string} name @param {string[]} lines */
  const generate = (name, lines) =>
    writeWhole(
      fromRoot(`build/generated/${name}.ts`),
      Buffer.from(["// Generated from assembly/.", ...lines, ""].join("\n")),
    );
  writeWhole(fromRoot("build/generated/tree-operators.ts"), Buffer.from(await operatorFunctions()));

  const builds = [];
  for (const system of /** @type {System[]} */ (Object.keys(SYSTEMS))) builds.push(await describeRuntime(system));
  generate("runtime-module", [
    'import { RuntimeBuild } from "../../assembly/model/runtime-build";',
    `export const RUNTIME_BUILDS: RuntimeBuild[] = [${builds.join(", ")}];`,
  ]);
  generate("runtime-functions", enumOfFunctions(await compileRuntime("index.ts", "linux")));
  const bridge = withShortNames(await compileAssemblyScript("assembly/runtime/bridge/index.ts", FLAGS));
  generate("bridge-module", [`export const BRIDGE_MODULE: StaticArray<u8> = [${bridge.join()}];`]);
  // By this, an instance knows fragments that another build of the compiler has made.
  generate("source-digest", [
    `export const SOURCE_DIGEST: string = "${digestOfFiles(readTree(fromRoot("assembly")))}";`,
  ]);
}

/** @param {string} file @param {System} system @returns {Promise<Uint8Array>} */
function compileRuntime(file, system) {
  const entries = [`assembly/runtime/${file}`, SYSTEMS[system]];
  // Constants lie in the order of the entries, and any output may need those of the callbacks.
  const [first, second] = system === "windows" ? entries.reverse() : entries;
  return compileAssemblyScript(second, [...FLAGS, first], system);
}

/** @param {System} system @returns {Promise<string>} An expression for its `RuntimeBuild`. */
async function describeRuntime(system) {
  const module = withShortNames(await compileRuntime("index.ts", system));
  const extents = [];
  for (const part of PARTS) extents.push(dataBytesOf(part, await compileRuntime(part, system), module));
  const stored = system === "linux" ? module : await deltaFromLinux(system, module);
  return `new RuntimeBuild([${stored.join()}], 0x${digest(module).slice(0, 8)}, [${extents.join()}, i32.MAX_VALUE])`;
}

/** @param {System} system @param {Uint8Array} module @returns {Promise<Uint8Array>} */
async function deltaFromLinux(system, module) {
  const base = withShortNames(await compileRuntime("index.ts", "linux"));
  const files = await cached(`delta for ${system}`, digestOfFiles({ base, module }), async () => ({
    delta: makeDelta(base, module),
  }));
  return files.delta;
}

/** How much of the runtime's memory a part uses. @param {string} file @param {Uint8Array} alone @param {Uint8Array} runtime */
function dataBytesOf(file, alone, runtime) {
  const whole = memoryOf(runtime);
  const part = memoryOf(alone);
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
    typeof value === "function" ? [`  ${name} = ${value.name},`] : [],
  );
  return ["export const enum RuntimeFunction {", ...members, "}"];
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
  return compileAssemblyScript(withinRoot(fromRoot(entry)), flags);
}
