// Whether a module can become an executable: it imports nothing but WASI's functions, and exports its entry.

import { Options } from "../options";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { ExternalKind, Import, Module, NO_INDEX } from "../wasm/module";
import { REACTOR_ENTRY, resolveEntryCall } from "./entry-call";
import { isFromWasi, typeOfBinding, WASI_MODULE, wasiBinding } from "./wasi-imports";
import { describeType, KIND_NAMES, quote } from "./wording";

export const COMMAND_ENTRY: string = "_start";

/** Also binds each import to the runtime's function that serves it. */
export function checkCommand(module: Module, runtime: Module, options: Options): void {
  for (let i = 0; i < module.imports.length && !hasFailed(); i++) {
    const entry = module.imports[i];
    const problem = bindImport(module, entry, runtime);
    if (problem === "") continue;
    if (entry.kind !== ExternalKind.Function) refuseImport(entry, problem);
    else if (options.trapsUnknownImports) bindToTrap(module, entry);
    else refuseImport(entry, `${problem}, or pass --unknown-imports trap`);
  }
  if (options.entry !== null) resolveEntryCall(module, options);
  else checkEntry(module);
}

/** Returns why the import cannot be met, or "". */
function bindImport(module: Module, entry: Import, runtime: Module): string {
  if (!isFromWasi(entry)) return `an executable can import only the functions of ${WASI_MODULE}; ${adviceFor(entry)}`;
  const binding = wasiBinding(entry, runtime);
  if (binding === "") return "WASI preview 1 has no such function; build the module without the code that calls it";
  const expected = typeOfBinding(binding, runtime);
  const found = describeType(module.typeOfFunction(entry.index), 0);
  if (found !== expected) return `it is declared as ${found}; declare it as ${expected}`;
  module.importBindings.push(binding);
  return "";
}

function bindToTrap(module: Module, entry: Import): void {
  const name = String.UTF8.encode(`${quote(entry.moduleName)} ${quote(entry.name)}`);
  module.importBindings.push("");
  module.retained.push(name);
  module.names.starts[entry.index] = changetype<usize>(name);
  module.names.sizes[entry.index] = name.byteLength;
}

function adviceFor(entry: Import): string {
  if (entry.kind === ExternalKind.Memory) return "link the module without --import-memory, so that it defines its own";
  if (entry.kind === ExternalKind.Table) return "link the module without --import-table, so that it defines its own";
  return "build the module for wasm32-wasip1, with everything else that it needs linked in";
}

function refuseImport(entry: Import, reason: string): void {
  const what = `${KIND_NAMES[entry.kind]} ${quote(entry.moduleName)} ${quote(entry.name)}`;
  fail(FailureKind.Unlinkable, `cannot meet the import of ${what}: ${reason}`);
}

function checkEntry(module: Module): void {
  const index = module.findExport(COMMAND_ENTRY, ExternalKind.Function);
  if (index === NO_INDEX) {
    const isReactor = module.findExport(REACTOR_ENTRY, ExternalKind.Function) !== NO_INDEX;
    const advice = isReactor
      ? "it is a reactor, so name the export to call with --invoke"
      : "build it as a WASI command";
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
  return module.importBindings.includes("wasi_path_open");
}
