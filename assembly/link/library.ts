// Links a module as a library: its polite code, the thunks between that and C, and the functions of the C interface.

import { ExternalKind } from "../frontend/wasm/module";
import { MOST_RELAY_BYTES, ProgramDescriptor } from "../model/abi/program";
import { Stub } from "../model/abi/symbol";
import { Options, OutputKind } from "../model/options";
import { hasFailed } from "../support/failure";
import { PlacedModule, Role } from "./code-layout";
import { CompiledModule } from "./compiled-module";
import { interfaceFunctions } from "./header/functions";
import { exportSymbols, prefixOf } from "./header/identifiers";
import { Image } from "./image";
import { javaScriptFunctions } from "./javascript-interface";
import { Linker } from "./linker";
import { pathStyleOf } from "./path-style";
import { fitsBinding, isFromWasi, wasiBinding } from "./wasi-imports";

/** Null on failure. */
export function linkLibrary(compiled: CompiledModule, options: Options): Image | null {
  const linker = new Linker(options);
  const layout = linker.layout;
  linker.describesInterfaces = true;
  beginLibrary(linker);
  const placed = linker.addModule(compiled);
  layout.placeEntries(placed);
  placeImports(linker, placed);
  linker.linkRuntime(offsetof<ProgramDescriptor>("buildExtern"), "buildExtern");
  if (options.isInterruptible) linker.linkRuntime(offsetof<ProgramDescriptor>("watchDeadline"), "watchDeadline");

  const names = exportSymbols(compiled.module, options);
  const addresses = placeExports(linker, placed);
  const functions = interfaceFunctions(options);
  for (let i = 0; i < functions.length; i++) {
    names.push(`${prefixOf(options)}_${functions[i].name}`);
    addresses.push(layout.placeRuntimeExport(functions[i].name));
  }
  if (options.output === OutputKind.Raw) {
    const added = javaScriptFunctions(layout.runtime.module);
    for (let i = 0; i < added.length; i++) {
      names.push(`${prefixOf(options)}_${added[i]}`);
      addresses.push(layout.placeRuntimeExport(added[i]));
    }
  }

  const image = linker.link();
  if (!image) return null;
  for (let i = 0; i < names.length; i++) {
    image.publish(names[i], addresses[i], layout.placementAt(addresses[i]).fragment.codeSize);
  }
  return image;
}

/** Places what any host of polite code needs. Nothing may be placed yet. */
export function beginLibrary(linker: Linker): void {
  if (linker.options.usesGuardRegions) placeFaultHandling(linker);
  linker.programLinks.set(offsetof<ProgramDescriptor>("trapExit"), linker.layout.placeStub(Stub.TrapExit));
  linker.linkRuntime(offsetof<ProgramDescriptor>("buildInstance"), "buildInstance");
}

/** The relay comes first, so that it lies in one piece with all that it calls. */
function placeFaultHandling(linker: Linker): void {
  const layout = linker.layout;
  linker.linkRuntime(offsetof<ProgramDescriptor>("faultRelay"), "relayFault");
  linker.programLinks.set(offsetof<ProgramDescriptor>("signalReturn"), layout.placeStub(Stub.SignalReturn));
  layout.placeReachable();
  linker.faultRelayBytes = layout.endAddress - layout.startAddress;
  assert(linker.faultRelayBytes <= MOST_RELAY_BYTES);
  linker.linkRuntime(offsetof<ProgramDescriptor>("relyOnFaults"), "relyOnFaults");
  linker.linkRuntime(offsetof<ProgramDescriptor>("claimFault"), "claimFault");
}

/** Gives their addresses. The names of one function share its thunk. */
function placeExports(linker: Linker, placed: PlacedModule): u32[] {
  const compiler = placed.compiled.compiler;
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

function placeImports(linker: Linker, placed: PlacedModule): void {
  const layout = linker.layout;
  const runtime = layout.runtime.module;
  const compiler = placed.compiled.compiler;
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
    const binding = isFromWasi(entry) ? wasiBinding(entry, runtime) : "";
    if (binding !== "" && fitsBinding(type, binding, runtime)) {
      placed.wasiFunctions.set(entry.index, layout.placeRuntimeExport(binding));
    }
  }
  linker.pathStyle = pathStyleOf(compiler.module);
  if (placed.wasiFunctions.size > 0)
    linker.linkRuntime(offsetof<ProgramDescriptor>("attachWasi"), "attachSuppliedGrants");
  if (linker.options.trapsUnknownImports) placed.standIn = layout.placeRuntimeExport("trapUnknownImport");
}
