// Adds `runtime/jit/` to a library of Gyre's own component, which makes that libgyre.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { prefixOf } from "../../link/formats/header/identifiers";
import { Linker } from "../../link/linker";
import { FailureKind, fail } from "../../support/failure";

/** Takes the library's symbols so far, some of which the layer calls, and appends its own. Gives the hook for debuggers. */
export function placeJitLayer(linker: Linker, names: string[], addresses: u32[]): u32 {
  const layout = linker.layout;
  const runtime = layout.runtime.module;
  const prefix = `${prefixOf(linker.options)}_`;
  for (let i = 0; i < runtime.imports.length; i++) {
    const entry = runtime.imports[i];
    if (entry.moduleName !== "compiler") continue;
    const index = names.indexOf(prefix + entry.name);
    if (index < 0)
      fail(FailureKind.Unlinkable, `the JIT needs Gyre's own component, and this one lacks ${prefix}${entry.name}`);
    layout.publishedAddresses.set(entry.index, index >= 0 ? addresses[index] : 0);
  }
  for (let i = 0; i < runtime.exports.length; i++) {
    const entry = runtime.exports[i];
    if (!entry.name.startsWith("jit_") && !entry.name.startsWith("t_")) continue;
    names.push(prefix + entry.name);
    addresses.push(layout.placeRuntimeFunction(entry.index));
  }
  linker.runtimeDataBytes = i32.MAX_VALUE;
  return layout.placeRuntimeFunction(RuntimeFunction.notifyDebugger);
}
