// wasi-threads: the one import that spawns a thread, and the export that the thread runs.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import {
  ExternalKind,
  FunctionType,
  Import,
  Module,
  NO_INDEX,
  THREAD_ENTRY,
  ValueType,
} from "../../frontend/wasm/module/module";
import { CodeModel } from "../../model/code-model";
import { Options } from "../../model/options";

export function isThreadSpawn(entry: Import): bool {
  return entry.kind === ExternalKind.Function && entry.moduleName === "wasi" && entry.name === "thread-spawn";
}

/** Why an executable cannot meet that import, or null. */
export function obstacleToSpawning(module: Module, entry: Import): string | null {
  if (!hasIntegers(module.typeOfFunction(entry.index), 1, 1)) return "it must take an i32 and give one";
  const start = module.findExport(THREAD_ENTRY, ExternalKind.Function);
  if (start !== NO_INDEX && hasIntegers(module.typeOfFunction(start), 2, 0)) return null;
  return `the main module must export a function "${THREAD_ENTRY}" for the threads to run, with two i32s and no result`;
}

/** For a module whose imports have been bound. */
export function spawnsThreads(module: Module): bool {
  return module.importBindings.includes(RuntimeFunction.spawnGuestThread);
}

export function modelOfModule(module: Module, options: Options): CodeModel {
  if (options.isLibrary || !spawnsThreads(module)) return CodeModel.of(options, module.hasObjects);
  return CodeModel.threaded(options.platform, module.memories.length > 0 && module.memories[0].isShared);
}

function hasIntegers(type: FunctionType, parameterCount: i32, resultCount: i32): bool {
  if (type.parameters.length !== parameterCount || type.results.length !== resultCount) return false;
  for (let i = 0; i < parameterCount; i++) if (type.parameters[i] !== ValueType.I32) return false;
  return resultCount === 0 || type.results[0] === ValueType.I32;
}
