// Cuts a module down to what some of its exports reach. Binaryen is slow to load, and most builds have this cached.

/** @import binaryenTypes from "assemblyscript/binaryen" */

/** @param {Uint8Array} bytes @returns {Promise<binaryenTypes.Module>} */
export async function loadModule(bytes) {
  const { default: binaryen } = await import("assemblyscript/binaryen");
  const { BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SignExt } = binaryen.Features;
  const module = binaryen.readBinary(bytes);
  module.setFeatures(BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SignExt);
  return module;
}

/** Disposes of the module. @param {binaryenTypes.Module} module @param {(name: string) => boolean} isKept */
export async function withExports(module, isKept) {
  const { default: binaryen } = await import("assemblyscript/binaryen");
  const exports = Array.from({ length: module.getNumExports() }, (_, i) => module.getExportByIndex(i));
  for (const { name } of exports.map(binaryen.getExportInfo)) if (!isKept(name)) module.removeExport(name);
  module.runPasses(["remove-unused-module-elements"]);
  const bytes = module.emitBinary();
  module.dispose();
  return bytes;
}
