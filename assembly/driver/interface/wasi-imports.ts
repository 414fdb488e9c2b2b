// Finds the runtime's function that serves an import of WASI.

import { ExternalKind, FunctionType, Import, Module, NO_INDEX } from "../../frontend/wasm/module/module";
import { describeType } from "../../frontend/wasm/module/wording";

export const WASI_MODULE: string = "wasi_snapshot_preview1";
const UNSTABLE_MODULE: string = "wasi_unstable";
/** Of the runtime's exports for the calls in which that older snapshot differs. */
const UNSTABLE_PREFIX: string = "wasi_unstable_";

export function isFromWasi(entry: Import): bool {
  const isInModule = entry.moduleName === WASI_MODULE || entry.moduleName === UNSTABLE_MODULE;
  return isInModule && entry.kind === ExternalKind.Function;
}

/** The runtime's function, or `NO_INDEX` if WASI has none of that name. */
export function wasiBinding(entry: Import, runtime: Module): i32 {
  const name = `wasi_${entry.name}`;
  if (!isFromWasi(entry) || name.startsWith(UNSTABLE_PREFIX)) return NO_INDEX;
  const isUnstable = entry.moduleName === UNSTABLE_MODULE;
  const variant = isUnstable ? runtime.findExport(UNSTABLE_PREFIX + entry.name, ExternalKind.Function) : NO_INDEX;
  return variant !== NO_INDEX ? variant : runtime.findExport(name, ExternalKind.Function);
}

/** Whether an import of this type can call the runtime's function, which takes the instance first. */
export function fitsBinding(type: FunctionType, binding: i32, runtime: Module): bool {
  const served = runtime.typeOfFunction(binding);
  if (type.parameters.length !== served.parameters.length - 1 || type.results.length !== served.results.length)
    return false;
  for (let i = 0; i < type.parameters.length; i++) if (type.parameters[i] !== served.parameters[i + 1]) return false;
  for (let i = 0; i < type.results.length; i++) if (type.results[i] !== served.results[i]) return false;
  return true;
}

/** As `describeType` gives it. The runtime's function takes the instance first. */
export function typeOfBinding(binding: i32, runtime: Module): string {
  return describeType(runtime.typeOfFunction(binding), 1);
}
