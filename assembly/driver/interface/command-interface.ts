// Whether a module can become an executable: it imports nothing but WASI's functions, and exports its entry.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { Binding, ExternalKind, Import, Module, NO_INDEX, REACTOR_ENTRY } from "../../frontend/wasm/module/module";
import { describeType, quote } from "../../frontend/wasm/module/wording";
import { Options } from "../../model/options";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import { resolveEntryCall } from "./entry-call";
import { checkDirectoryNames, pathStyleOf } from "./path-style";
import { isThreadSpawn, obstacleToSpawning } from "./thread-spawning";
import { UnmetImports } from "./unmet-imports";
import { fitsBinding, wasiBinding } from "./wasi-imports";

export const COMMAND_ENTRY: string = "_start";

export function checkCommand(module: Module, runtime: Module, options: Options): void {
  checkImports(module, runtime, options);
  if (options.entry !== null) resolveEntryCall(module, options);
  else checkEntry(module);
  if (options.guestDirectories.length > 1) checkDirectoryNames(pathStyleOf(module), options.guestDirectories);
}

/** Also binds each import to the runtime's function that serves it. */
export function checkImports(module: Module, runtime: Module, options: Options): void {
  const unmet = new UnmetImports(module, runtime, options.preloads);
  for (let i = 0; i < module.imports.length && !hasFailed(); i++) {
    const entry = module.imports[i];
    const binding = wasiBinding(entry, runtime);
    if (binding !== NO_INDEX && fitsBinding(module.typeOfFunction(entry.index), binding, runtime)) {
      module.importBindings.push(binding);
    } else if (isThreadSpawn(entry) && obstacleToSpawning(module, entry) === null) {
      module.importBindings.push(RuntimeFunction.spawnGuestThread);
    } else if (isGrowthNotice(module, entry)) {
      module.importBindings.push(Binding.DoesNothing);
    } else if (entry.kind === ExternalKind.Function && options.trapsUnknownImports) {
      module.importBindings.push(Binding.Traps);
      module.nameFunction(entry.index, `${quote(entry.moduleName)} ${quote(entry.name)}`);
    } else {
      unmet.add(entry, binding);
    }
  }
  unmet.refuse();
}

/** Emscripten's standalone output calls this after `memory.grow`, for hosts that keep views of the memory. */
function isGrowthNotice(module: Module, entry: Import): bool {
  if (entry.moduleName !== "env" || entry.name !== "emscripten_notify_memory_growth") return false;
  return entry.kind === ExternalKind.Function && module.typeOfFunction(entry.index).results.length === 0;
}

export function checkEntry(module: Module): void {
  const index = module.findExport(COMMAND_ENTRY, ExternalKind.Function);
  if (index === NO_INDEX) {
    const isReactor = module.findExport(REACTOR_ENTRY, ExternalKind.Function) !== NO_INDEX;
    const others = "call an export with `gyre run --invoke NAME`, or make a library with `gyre build --emit so`";
    const advice = isReactor ? `it is a reactor, so ${others}` : `build it as a WASI command, ${others}`;
    fail(FailureKind.Unlinkable, `the module exports no function "_start" for the executable to run; ${advice}`);
    return;
  }
  const type = module.typeOfFunction(index);
  if (type.parameters.length === 0 && type.results.length === 0) return;
  const found = describeType(type, 0);
  fail(FailureKind.Unlinkable, `"_start" has the type ${found}; give it no parameters and no results`);
}

/** For a module that has passed `checkCommand`. */
export function opensFiles(module: Module): bool {
  return module.importBindings.includes(RuntimeFunction.wasi_path_open);
}
