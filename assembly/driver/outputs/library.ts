// Links a module as a library: its code, the thunks between that and C, and the functions of the C interface.

import { RuntimeFunction } from "../../../build/generated/runtime-functions";
import { definesObjects, ExternalKind, Global, Module, NO_INDEX, Table } from "../../frontend/wasm/module/module";
import { machineType } from "../../frontend/wasm/scan/opcodes";
import { Type } from "../../ir/graph/type";
import { CodeLayout, PlacedModule, Role } from "../../link/code-layout";
import { InterfaceFunction, interfaceFunctions } from "../../link/formats/header/functions";
import { exportSymbols, prefixOf } from "../../link/formats/header/identifiers";
import { Image } from "../../link/image";
import { Linker } from "../../link/linker";
import { MOST_RELAY_BYTES, ProgramDescriptor } from "../../model/abi/program";
import { Stub } from "../../model/abi/symbol";
import { runtimeExtrasOf } from "../../model/code-model";
import { Options, OutputKind } from "../../model/options";
import { System } from "../../model/platform";
import { RuntimePart } from "../../model/runtime-build";
import { hasFailed } from "../../support/failure";
import { CompiledModule } from "../compiled-module";
import { pathStyleOf } from "../interface/path-style";
import { fitsBinding, wasiBinding } from "../interface/wasi-imports";
import { ModuleCompiler } from "../module-compiler";
import { RuntimeLibrary, runtimeLibrary, runtimeModule } from "../runtime-library";
import { javaScriptFunctions } from "./javascript-interface";

/** Null on failure. */
export function linkLibrary(compiled: CompiledModule, options: Options): Image | null {
  const isRaw = options.output === OutputKind.Raw;
  // JavaScript makes its memories with the code of any module.
  const sharesMemory = isRaw || compiled.module.hasSharedMemory;
  // Its functions on externs may be given any other library's memory.
  const hasBytePages = true;
  const runtime = runtimeLibrary(compiled.model, runtimeExtrasOf(options, sharesMemory, hasBytePages));
  const linker = new Linker(options, runtime);
  linker.runtimePart = RuntimePart.Modules;
  const layout = linker.layout;
  linker.describesInterfaces = true;
  beginLibrary(linker);
  const placed = linker.addModule(compiled.complete());
  placeEntries(layout, compiled.compiler, placed);
  placeImports(linker, compiled.compiler, placed);
  linker.linkRuntime(offsetof<ProgramDescriptor>("buildExtern"), RuntimeFunction.buildExtern);
  if (sharesMemory) linker.linkRuntime(offsetof<ProgramDescriptor>("growShared"), RuntimeFunction.growShared);
  if (compiled.module.hasSharedMemory)
    linker.linkRuntime(offsetof<ProgramDescriptor>("buildShare"), RuntimeFunction.buildShare);

  const names = exportSymbols(compiled.module, options);
  const addresses = placeExports(linker, compiled.compiler, placed);
  placeInterface(linker, runtime, interfaceFunctions(options, compiled.module), names, addresses);
  if (isRaw) layout.placeReachable();
  if (holdsReferences(compiled.module) || (isRaw && layout.hasCollector)) {
    linker.linkRuntime(offsetof<ProgramDescriptor>("collectFor"), RuntimeFunction.collectFor);
  }
  if (isRaw) {
    const added = javaScriptFunctions(layout.runtime.module);
    for (let i = 0; i < added.length; i++) {
      names.push(`${prefixOf(options)}_${added[i]}`);
      addresses.push(layout.placeRuntimeFunction(runtime.exportedFunction(added[i])));
    }
  }
  return linkWithSymbols(linker, names, addresses);
}

/** Appends the functions' symbols to `names` and `addresses`. */
export function placeInterface(
  linker: Linker,
  runtime: RuntimeLibrary,
  functions: InterfaceFunction[],
  names: string[],
  addresses: u32[],
): void {
  if (linker.options.isInterruptible)
    linker.linkRuntime(offsetof<ProgramDescriptor>("watchDeadline"), RuntimeFunction.watchDeadline);
  for (let i = 0; i < functions.length; i++) {
    names.push(`${prefixOf(linker.options)}_${functions[i].name}`);
    addresses.push(linker.layout.placeForeignEntry(runtime.exportedFunction(functions[i].name)));
  }
}

/** Null on failure. */
export function linkWithSymbols(linker: Linker, names: string[], addresses: u32[]): Image | null {
  const image = linker.link();
  if (!image) return null;
  for (let i = 0; i < names.length; i++) {
    image.publish(names[i], addresses[i], linker.layout.placementAt(addresses[i]).fragment.codeSize);
  }
  return image;
}

/** Places what any host of a library's code needs. Nothing may be placed yet. */
export function beginLibrary(linker: Linker, builder: RuntimeFunction = RuntimeFunction.buildInstance): void {
  if (linker.options.usesGuardRegions) placeFaultHandling(linker);
  linker.programLinks.set(offsetof<ProgramDescriptor>("trapExit"), linker.layout.placeStub(Stub.TrapExit));
  linker.linkRuntime(offsetof<ProgramDescriptor>("buildInstance"), builder);
}

/** Places an entry for each type of function that a reference can name. */
export function placeEntries(layout: CodeLayout, compiler: ModuleCompiler, placed: PlacedModule): void {
  const module = compiler.module;
  for (let i = 0; i < module.functionCount && !hasFailed(); i++) {
    const typeIndex = module.typeOfFunction(i).canonicalIndex;
    if (!module.isReferenced[i] || placed.entryAddresses.has(typeIndex)) continue;
    placed.entryAddresses.set(
      typeIndex,
      layout.placeThunk(compiler.compileEntry(typeIndex), Role.Entry, typeIndex, placed),
    );
  }
}

function placeFaultHandling(linker: Linker): void {
  // On Windows a handler keeps its own library loaded instead.
  if (linker.options.platform.system !== System.Windows) placeRelay(linker);
  linker.linkRuntime(offsetof<ProgramDescriptor>("relyOnFaults"), RuntimeFunction.relyOnFaults);
  linker.linkRuntime(offsetof<ProgramDescriptor>("claimFault"), RuntimeFunction.claimFault);
}

/** It comes first, so that it lies in one piece with all that it calls, and can be copied. */
function placeRelay(linker: Linker): void {
  const layout = linker.layout;
  linker.linkRuntime(offsetof<ProgramDescriptor>("faultRelay"), RuntimeFunction.relayFault);
  linker.programLinks.set(offsetof<ProgramDescriptor>("signalReturn"), layout.placeStub(Stub.SignalReturn));
  layout.placeReachable();
  linker.faultRelayBytes = layout.endAddress - layout.startAddress;
  assert(linker.faultRelayBytes <= MOST_RELAY_BYTES);
}

/** Gives their addresses. The names of one function share its thunk. */
function placeExports(linker: Linker, compiler: ModuleCompiler, placed: PlacedModule): u32[] {
  const exports = compiler.module.exports;
  const thunks = new StaticArray<u32>(compiler.module.functionCount);
  const addresses: u32[] = [];
  for (let i = 0; i < exports.length && !hasFailed(); i++) {
    const isFunction = exports[i].kind === ExternalKind.Function;
    let address = isFunction ? thunks[exports[i].index] : 0;
    if (address === 0) address = linker.layout.placeThunk(compiler.compileExport(i), Role.Export, i, placed);
    if (isFunction) thunks[exports[i].index] = address;
    addresses.push(address);
  }
  return addresses;
}

function placeImports(linker: Linker, compiler: ModuleCompiler, placed: PlacedModule): void {
  const layout = linker.layout;
  const runtime = runtimeModule();
  const imports = compiler.module.imports;
  for (let i = 0; i < imports.length && !hasFailed(); i++) {
    const entry = imports[i];
    if (entry.kind !== ExternalKind.Function) continue;
    const type = compiler.module.typeOfFunction(entry.index);
    const index = type.canonicalIndex;
    if (!placed.typedCallbacks.has(index)) {
      placed.typedCallbacks.set(
        index,
        layout.placeThunk(compiler.compileCallback(index, true), Role.Callback, index, placed),
      );
      placed.untypedCallbacks.set(
        index,
        layout.placeThunk(compiler.compileCallback(index, false), Role.Callback, index, placed),
      );
    }
    const binding = wasiBinding(entry, runtime);
    if (binding !== NO_INDEX && fitsBinding(type, binding, runtime)) {
      placed.wasiFunctions.set(entry.index, layout.placeRuntimeFunction(binding));
    }
  }
  linker.pathStyle = pathStyleOf(compiler.module);
  if (placed.wasiFunctions.size > 0)
    linker.linkRuntime(offsetof<ProgramDescriptor>("attachWasi"), RuntimeFunction.attachSuppliedGrants);
  if (linker.options.trapsUnknownImports)
    placed.standIn = layout.placeRuntimeFunction(RuntimeFunction.trapUnknownImport);
}

/** Whether the host could fill its store's heap through a global, a table or a constant, with no help from its code. */
function holdsReferences(module: Module): bool {
  return (
    definesObjects(module) ||
    module.globals.some((global: Global): bool => machineType(global.type) === Type.Reference) ||
    module.tables.some((table: Table): bool => machineType(table.elementType) === Type.Reference)
  );
}
