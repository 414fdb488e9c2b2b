// The names by which a reader knows what code refers to.

import { runtimeModule } from "../../driver/runtime-library";
import { nameOfFunction } from "../../frontend/wasm/module/function-names";
import { Module } from "../../frontend/wasm/module/module";
import { STUB_NAMES, SymbolId, SymbolKind, symbolIndex, symbolKind } from "../../model/abi/symbol";

/** Empty if it has none. */
export function nameOfSymbol(module: Module, symbol: SymbolId): string {
  const kind = symbolKind(symbol);
  if (kind === SymbolKind.Instance) return `instance + ${symbolIndex(symbol)}`;
  if (kind === SymbolKind.Stub) return STUB_NAMES[symbolIndex(symbol)];
  if (kind === SymbolKind.Function) return nameOfFunction(module, symbolIndex(symbol));
  return kind === SymbolKind.RuntimeFunction ? nameOfFunction(runtimeModule(), symbolIndex(symbol)) : "";
}
