// The symbols of an image's code in a COFF file.

import { CODE_ADDRESS, Image } from "../../image";
import { DEBUGGER_HOOK_NAME, DEBUGGER_LIST_NAME } from "../debugger-list";
import { Section } from "./coff";
import { SymbolInfo, SymbolTable } from "./symbol-table";

/** A stripped image has only the public ones. */
export function addCodeSymbols(symbols: SymbolTable, image: Image, text: Section): void {
  for (let i = 0; i < image.publicSymbols.length; i++) {
    const symbol = image.publicSymbols[i];
    symbols.add(symbol.name, SymbolInfo.GlobalFunction, text.ordinal, symbol.address - CODE_ADDRESS);
  }
  if (image.names.isStripped) return;
  const names = symbols.addStrings(image.names.bytes);
  const placements = image.layout.placements;
  for (let i = 0; i < placements.length; i++) {
    const value = placements[i].address - CODE_ADDRESS;
    symbols.addNamedAt(names + image.names.offsets[i], SymbolInfo.LocalFunction, text.ordinal, value);
  }
}

/** They are local, since a program may have another JIT too. */
export function addDebuggerSymbols(symbols: SymbolTable, image: Image, text: Section, list: Section): void {
  symbols.add(DEBUGGER_HOOK_NAME, SymbolInfo.LocalFunction, text.ordinal, image.debuggerHook - CODE_ADDRESS);
  symbols.add(DEBUGGER_LIST_NAME, SymbolInfo.Local, list.ordinal, 0);
}
