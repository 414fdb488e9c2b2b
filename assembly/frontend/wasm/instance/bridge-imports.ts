// Builds the graph for the imports of the Node bridge and the JIT, which each file of theirs that declares some explains.

import { Environment } from "../../../ir/builder/environment";
import { Signature, Type } from "../../../ir/graph/type";
import { SymbolKind, symbolFor } from "../../../model/abi/symbol";
import { ExternalKind, Module } from "../module/module";
import { ModuleContext } from "./context";

/** The functions that the dynamic loader must find, in the order of their slots. */
export function foreignNames(module: Module): string[] {
  const names: string[] = [];
  for (let i = 0; i < module.imports.length; i++) {
    const from = module.imports[i].moduleName;
    if (from === "napi" || from === "libc") names.push(module.imports[i].name);
  }
  return names;
}

/** Replaces the arguments on top of the stack with the result. */
export function buildBridgeImport(environment: Environment, context: ModuleContext, index: i32): void {
  const entry = context.module.imports[index];
  const signature = context.signatureOfFunction(index);
  if (!environment.isReachable) {
    environment.call(signature, 0);
  } else if (entry.name === "callAddress") {
    const parameters = signature.parameters.slice<StaticArray<Type>>(0, -1);
    environment.callIndirect(new Signature(parameters, signature.results), environment.stack.pop());
  } else if (entry.moduleName === "compiler") {
    environment.call(signature, symbolFor(SymbolKind.Published, index));
  } else if (entry.moduleName === "addresses") {
    const exported = symbolFor(
      SymbolKind.RuntimeFunction,
      context.module.findExport(entry.name, ExternalKind.Function),
    );
    environment.stack.push(environment.symbolAddress(exported));
  } else {
    const slots = environment.symbolAddress(symbolFor(SymbolKind.ImportSlots, 0));
    const offset = foreignNames(context.module).indexOf(entry.name) * sizeof<u64>();
    environment.callIndirect(signature, environment.loadImmutable(Type.I64, slots, offset as u32));
  }
}
