// Builds the graph for the imports of Gyre's own modules that are no intrinsics. Each file that declares some explains them.

import { Environment } from "../../../ir/builder/environment";
import { unary } from "../../../ir/builder/fold";
import { Node } from "../../../ir/graph/node";
import { Op } from "../../../ir/graph/operator";
import { Signature, Type } from "../../../ir/graph/type";
import { SymbolId, SymbolKind, symbolFor } from "../../../model/abi/symbol";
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
    callC(environment, context, signature, symbolFor(SymbolKind.Published, index), null);
  } else if (entry.moduleName === "addresses" || entry.moduleName === "entries") {
    const kind = entry.moduleName === "entries" ? SymbolKind.ForeignEntry : SymbolKind.Function;
    const exported = context.module.findExport(entry.name, ExternalKind.Function);
    environment.stack.push(environment.symbolAddress(symbolFor(kind, exported)));
  } else {
    // The bridge has a slot for each of its imports. An output has one only for those that it calls.
    const ordinal = foreignNames(context.module).indexOf(entry.name);
    const slots = ordinal < 0 ? symbolFor(SymbolKind.Import, index) : symbolFor(SymbolKind.ImportSlots, 0);
    const offset = max(ordinal, 0) * sizeof<u64>();
    const code = environment.loadImmutable(Type.I64, environment.symbolAddress(slots), offset as u32);
    callC(environment, context, signature, 0, code);
  }
}

/** Calls the code, or if that is null the symbol. C leaves the upper half of an `int` undefined. */
function callC(
  environment: Environment,
  context: ModuleContext,
  own: Signature,
  symbol: SymbolId,
  code: Node | null,
): void {
  const signature = context.model.platform.sharesConventionWithC ? own : context.foreignSignature(own);
  if (code) environment.callIndirect(signature, code);
  else environment.call(signature, symbol);
  if (own.results.length > 0 && own.results[0] !== signature.results[0])
    environment.stack.push(unary(environment, Op.Wrap, Type.I32, environment.stack.pop()));
}
