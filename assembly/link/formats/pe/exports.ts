// A DLL's exports: their addresses, their names, and for each name the index of its address.

import { PublicSymbol } from "../../image";
import { BIAS, Directory, ImageFile } from "./image-file";
import { Tables } from "./tables";

/** An export's number has 16 bits, and counts from 1. */
export const MOST_EXPORTS: i32 = 65_535;
const FIRST_ORDINAL: u32 = 1;

@unmanaged
class ExportDirectory {
  flags!: u32;
  timeStamp!: u32;
  version!: u32;
  dllName!: u32;
  firstOrdinal!: u32;
  addressCount!: u32;
  nameCount!: u32;
  addresses!: u32;
  names!: u32;
  indices!: u32;
}

/** The loader finds a name by binary search. */
export function sortedByName(symbols: PublicSymbol[]): PublicSymbol[] {
  return symbols.slice(0).sort((a: PublicSymbol, b: PublicSymbol): i32 => i32(a.name > b.name) - i32(a.name < b.name));
}

export function addExports(file: ImageFile, tables: Tables, dllName: string, symbols: PublicSymbol[]): void {
  const sorted = sortedByName(symbols);
  const count = sorted.length;
  const start = tables.allocate(offsetof<ExportDirectory>() as i32, sizeof<u32>());
  const addresses = tables.allocate(count * sizeof<u32>(), sizeof<u32>());
  const names = tables.allocate(count * sizeof<u32>(), sizeof<u32>());
  const indices = tables.allocate(count * sizeof<u16>(), sizeof<u16>());
  const ownName = tables.addName(dllName);
  for (let i = 0; i < count; i++) {
    tables.set<u32>(addresses + i * sizeof<u32>(), sorted[i].address - BIAS);
    tables.set<u32>(names + i * sizeof<u32>(), tables.addName(sorted[i].name));
    tables.set<u16>(indices + i * sizeof<u16>(), i as u16);
  }
  const directory = tables.recordAt<ExportDirectory>(start);
  directory.dllName = ownName;
  directory.firstOrdinal = FIRST_ORDINAL;
  directory.addressCount = count;
  directory.nameCount = count;
  directory.addresses = addresses;
  directory.names = names;
  directory.indices = indices;
  file.pointTo(Directory.Exports, start, tables.nextAddress - start);
}
