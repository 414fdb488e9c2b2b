// The entry points that tell a host how to map raw code, with their records as the canonical ABI lays them out.

import { Compilation } from "../../driver/compilation";
import { Fixups } from "../../link/fixups";
import { BASE_ADDRESS, CODE_ADDRESS } from "../../link/image";
import { encode, Returned, returnOutcome, returnRecords, returnWords } from "./results";

@unmanaged
class LoweredSymbol {
  nameStart!: usize;
  nameSize!: i32;
  offset!: u32;
  size!: u32;
}

@unmanaged
class LoweredRelocation {
  kind!: u8;
  offset!: u32;
  target!: u32;
  addend!: i32;
}

/** @witExport compiler#[method]compilation.raw-layout */
export function rawLayout(self: Compilation): Returned {
  const image = self.rawImage("raw-layout");
  if (!image) return returnOutcome();
  const codeSize = image.layout.code.size as u32;
  const names = image.namesAddress;
  return returnWords([CODE_ADDRESS - BASE_ADDRESS, codeSize, names - BASE_ADDRESS, image.endAddress - names]);
}

/** @witExport compiler#[method]compilation.raw-exports */
export function rawExports(self: Compilation): Returned {
  const image = self.rawImage("raw-exports");
  if (!image) return returnOutcome();
  const symbols = image.publicSymbols;
  const records = newRecords<LoweredSymbol>(symbols.length);
  for (let i = 0; i < symbols.length; i++)
    lowerSymbol(records, i, symbols[i].name, symbols[i].address, symbols[i].size);
  return returnRecords<LoweredSymbol>(records);
}

/** @witExport compiler#[method]compilation.raw-functions */
export function rawFunctions(self: Compilation): Returned {
  const image = self.rawImage("raw-functions");
  if (!image) return returnOutcome();
  const placements = image.layout.placements;
  const names = image.names.toStrings();
  const records = newRecords<LoweredSymbol>(placements.length);
  for (let i = 0; i < placements.length; i++) {
    lowerSymbol(records, i, names[i], placements[i].address, placements[i].fragment.codeSize);
  }
  return returnRecords<LoweredSymbol>(records);
}

/** @witExport compiler#[method]compilation.raw-relocations */
export function rawRelocations(self: Compilation): Returned {
  const image = self.rawImage("raw-relocations");
  if (!image) return returnOutcome();
  const fixups = new Fixups(image, false);
  const records = newRecords<LoweredRelocation>(fixups.length);
  for (let i = 0; i < fixups.length; i++) {
    const fixup = fixups.at(i);
    const lowered = recordAt<LoweredRelocation>(records, i);
    lowered.kind = fixup.kind as u8;
    lowered.offset = fixup.field - BASE_ADDRESS;
    lowered.target = fixup.target - BASE_ADDRESS;
    lowered.addend = fixup.addend;
  }
  return returnRecords<LoweredRelocation>(records);
}

function lowerSymbol(records: ArrayBuffer, index: i32, name: string, address: u32, size: u32): void {
  const text = encode(name);
  const lowered = recordAt<LoweredSymbol>(records, index);
  lowered.nameStart = changetype<usize>(text);
  lowered.nameSize = text.byteLength;
  lowered.offset = address - BASE_ADDRESS;
  lowered.size = size;
}

function newRecords<T>(count: i32): ArrayBuffer {
  return new ArrayBuffer(count * (offsetof<T>() as i32));
}

function recordAt<T>(records: ArrayBuffer, index: i32): T {
  return changetype<T>(changetype<usize>(records) + index * offsetof<T>());
}
