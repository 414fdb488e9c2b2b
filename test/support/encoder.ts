// Drives an entry that exposes a target's assembler and all that its forms.ts exports.

import { loadTestModule } from "./test-module";

export async function loadEncoder(entry: URL) {
  const module = await loadTestModule(entry);
  const exports = module.exports as Record<string, unknown>;
  const unusedConstants = new Set(Object.keys(exports).filter((name) => /^[A-Z][A-Z_\d]*$/.test(name)));

  function constant(name: string): number {
    unusedConstants.delete(name);
    return (exports[name] as WebAssembly.Global).value;
  }

  /** The code that `write` makes. */
  function encoded(write: () => void): Buffer {
    module.call("begin");
    write();
    return module.callForBytes("finish");
  }
  return { call: module.call, callForString: module.callForString, constant, unusedConstants, encoded };
}
