// Adds `runtime/jit/` to a library of Gyre's own component, which makes that libgyre.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { prefixOf } from "../../link/formats/header/identifiers";
import { Linker } from "../../link/linker";
import { RuntimePart } from "../../model/runtime-build";
import { FailureKind, fail } from "../../support/failure";
import { runtimeModule } from "../runtime-library";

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
  const exports = runtimeModule().exports;
  for (let i = 0; i < exports.length; i++) {
    const entry = exports[i];
    if (!entry.name.startsWith("jit_") && !entry.name.startsWith("t_")) continue;
    names.push(prefix + entry.name);
    addresses.push(layout.placeForeignEntry(entry.index));
  }
  linker.runtimePart = RuntimePart.All;
  return layout.placeRuntimeFunction(RuntimeFunction.notifyDebugger);
}
