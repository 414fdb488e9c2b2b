// Tells a host how to map raw code.

import { RawLayout, Symbol as RawSymbol, Relocation } from "../../../build/generated/wit-records";
import { Compilation } from "../../driver/compilation";
import { Fixups } from "../../link/fixups";
import { BASE_ADDRESS, CODE_ADDRESS } from "../../link/image";

/** @witImplements compilation.raw-layout */
export function rawLayout(compilation: Compilation): RawLayout {
  const image = compilation.rawImage("raw-layout");
  if (!image) return new RawLayout();
  return {
    codeOffset: CODE_ADDRESS - BASE_ADDRESS,
    codeSize: image.layout.code.size as u32,
    constantsOffset: image.namesAddress - BASE_ADDRESS,
    constantsSize: image.endAddress - image.namesAddress,
  };
}

/** @witImplements compilation.raw-exports */
export function rawExports(compilation: Compilation): RawSymbol[] {
  const image = compilation.rawImage("raw-exports");
  const symbols: RawSymbol[] = [];
  if (!image) return symbols;
  const exported = image.publicSymbols;
  for (let i = 0; i < exported.length; i++) {
    symbols.push({ name: exported[i].name, offset: exported[i].address - BASE_ADDRESS, size: exported[i].size });
  }
  return symbols;
}

/** @witImplements compilation.raw-functions */
export function rawFunctions(compilation: Compilation): RawSymbol[] {
  const image = compilation.rawImage("raw-functions");
  const symbols: RawSymbol[] = [];
  if (!image) return symbols;
  const names = image.names.toStrings();
  for (let i = 0; i < image.layout.placements.length; i++) {
    const placement = image.layout.placements[i];
    symbols.push({ name: names[i], offset: placement.address - BASE_ADDRESS, size: placement.fragment.codeSize });
  }
  return symbols;
}

/** @witImplements compilation.raw-relocations */
export function rawRelocations(compilation: Compilation): Relocation[] {
  const image = compilation.rawImage("raw-relocations");
  const relocations: Relocation[] = [];
  if (!image) return relocations;
  const fixups = new Fixups(image, false);
  for (let i = 0; i < fixups.length; i++) {
    const fixup = fixups.at(i);
    const offset = fixup.field - BASE_ADDRESS;
    relocations.push({ kind: fixup.kind, offset, target: fixup.target - BASE_ADDRESS, addend: fixup.addend });
  }
  return relocations;
}
