// Whether a module can become an executable: it imports nothing but WASI's functions, and exports `_start`.

import { FailureKind, fail, hasFailed } from "../support/failure";
import { ExternalKind, FunctionType, Import, Module, NO_INDEX, ValueType } from "../wasm/module";
import { typeName } from "../wasm/types";

export const COMMAND_ENTRY: string = "_start";
const WASI_MODULE: string = "wasi_snapshot_preview1";

/** By `ExternalKind`. */
const KIND_NAMES: StaticArray<string> = ["function", "table", "memory", "global", "tag"];

export function checkCommand(module: Module, runtime: Module): void {
  for (let i = 0; i < module.imports.length && !hasFailed(); i++) checkImport(module, module.imports[i], runtime);
  checkEntry(module);
}

function checkImport(module: Module, entry: Import, runtime: Module): void {
  if (entry.moduleName !== WASI_MODULE || entry.kind !== ExternalKind.Function) {
    refuseImport(entry, `an executable can import only the functions of ${WASI_MODULE}; ${adviceFor(entry)}`);
    return;
  }
  const index = runtime.findExport(`wasi_${entry.name}`, ExternalKind.Function);
  if (index === NO_INDEX) {
    refuseImport(entry, "WASI preview 1 has no such function; build the module without the code that calls it");
    return;
  }
  // The runtime's function takes the instance first.
  const expected = describeType(runtime.typeOfFunction(index), 1);
  const found = describeType(module.typeOfFunction(entry.index), 0);
  if (found !== expected) refuseImport(entry, `it is declared as ${found}; declare it as ${expected}`);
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
    const isReactor = module.findExport("_initialize", ExternalKind.Function) !== NO_INDEX;
    const advice = isReactor ? "it is a reactor, so build it as a command instead" : "build it as a WASI command";
    fail(FailureKind.Unlinkable, `the module exports no function "_start" for the executable to run; ${advice}`);
    return;
  }
  const type = module.typeOfFunction(index);
  if (type.parameters.length === 0 && type.results.length === 0) return;
  const found = describeType(type, 0);
  fail(FailureKind.Unlinkable, `"_start" has the type ${found}; give it no parameters and no results`);
}

/** A name from the module, in quotes, with its control characters escaped so that the message stays one line. */
function quote(name: string): string {
  const longest = 200;
  let text = "";
  for (let i = 0; i < min(name.length, longest); i++) {
    const code = name.charCodeAt(i);
    text += code < 0x20 || code === 0x7f ? `\\${code.toString(16).padStart(2, "0")}` : name.charAt(i);
  }
  return name.length > longest ? `"${text}..."` : `"${text}"`;
}

function describeType(type: FunctionType, firstParameter: i32): string {
  return `(${describeValues(type.parameters, firstParameter)}) -> (${describeValues(type.results, 0)})`;
}

function describeValues(types: StaticArray<ValueType>, first: i32): string {
  const names: string[] = [];
  for (let i = first; i < types.length; i++) names.push(typeName(types[i]));
  return names.join(", ");
}
