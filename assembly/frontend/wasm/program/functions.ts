// Carries over what the parts know of their functions: names, which are referenced, and the memory of each WASI import.

import { ExternalKind, Module, NO_INDEX } from "../module/module";
import { Part } from "./part";

const START_NAME: string = "start_modules";

export function describeFunctions(program: Module, parts: Part[]): void {
  const count = program.functionCount;
  program.names.starts.length = count;
  program.names.sizes.length = count;
  program.isReferenced.length = count;
  if (program.startFunction !== NO_INDEX) program.nameFunction(program.startFunction, START_NAME);
  for (let i = 0; i < parts.length; i++) {
    describeFunctionsOf(program, parts[i], parts.length > 1);
    if (parts.length > 1) addWasiMemories(program, parts[i]);
  }
}

/** Among several parts a function's index changes, so one that has no name is named by the index that it had. */
function describeFunctionsOf(program: Module, part: Part, inventsNames: bool): void {
  const module = part.module;
  const prefix = part.name !== null ? `${part.name!}.` : "";
  for (let own = 0; own < module.functionCount; own++) {
    const index = part.indexOf(ExternalKind.Function, own);
    const isDefined = own >= module.importedFunctionCount;
    if (module.isReferenced[own]) program.isReferenced[index] = true;
    if (!isDefined && index >= program.importedFunctionCount) continue;
    program.names.starts[index] = module.names.starts[own];
    program.names.sizes[index] = module.names.sizes[own];
    if (isDefined && inventsNames && module.names.sizes[own] === 0)
      program.nameFunction(index, `${prefix}function_${own}`);
  }
}

/** The program's imports are those of the parts, in their order. */
function addWasiMemories(program: Module, part: Part): void {
  const module = part.module;
  const own = module.wasiMemory;
  const memory = own !== NO_INDEX ? part.indexOf(ExternalKind.Memory, own) : NO_INDEX;
  for (let i = 0; i < module.imports.length; i++) {
    const entry = module.imports[i];
    if (entry.kind === ExternalKind.Function && part.findExportFor(entry) === null) program.wasiMemories.push(memory);
  }
}
