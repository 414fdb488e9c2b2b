// An image's imports: for each DLL, a list of names, and a list of slots in which the loader puts their addresses.

import { ImportedFunction } from "../../code-layout";
import { BIAS, Directory, ImageFile } from "./image-file";
import { Tables } from "./tables";

export const SLOT_BYTES: i32 = 8;
/** In front of a function's name, it makes the symbol of its slot. */
export const SLOT_PREFIX: string = "__imp_";

/** An entry of the import directory, which one of zeros ends. */
@unmanaged
export class ImportDescriptor {
  lookups!: u32;
  timeStamp!: u32;
  forwarderChain!: u32;
  libraryName!: u32;
  slots!: u32;
}

export function librariesOf(imports: ImportedFunction[]): string[] {
  const libraries: string[] = [];
  for (let i = 0; i < imports.length; i++)
    if (!libraries.includes(imports[i].library)) libraries.push(imports[i].library);
  return libraries;
}

/** The name by which Microsoft's SDK and MinGW know a DLL's import library, without its extension. */
export function systemLibraryOf(dllName: string): string {
  return dllName.startsWith("api-ms-win-core-synch-") ? "synchronization" : dllName.slice(0, dllName.lastIndexOf("."));
}

/** Gives each function its slot. The loader makes those writable only while it fills them. */
export function addImports(file: ImageFile, tables: Tables, imports: ImportedFunction[]): void {
  if (imports.length === 0) return;
  const libraries = librariesOf(imports);
  // An empty slot ends each library's list.
  const listBytes = (imports.length + libraries.length) * SLOT_BYTES;
  const slots = tables.allocate(listBytes, SLOT_BYTES);
  const lookups = tables.allocate(listBytes, SLOT_BYTES);
  const descriptorBytes = offsetof<ImportDescriptor>() as i32;
  const directoryBytes = (libraries.length + 1) * descriptorBytes;
  const directory = tables.allocate(directoryBytes, sizeof<u32>());
  for (let i = 0, offset = 0; i < libraries.length; i++, offset += SLOT_BYTES) {
    const libraryName = tables.addName(libraries[i]);
    const descriptor = tables.recordAt<ImportDescriptor>(directory + i * descriptorBytes);
    descriptor.lookups = lookups + offset;
    descriptor.libraryName = libraryName;
    descriptor.slots = slots + offset;
    for (let j = 0; j < imports.length; j++) {
      if (imports[j].library !== libraries[i]) continue;
      // A name follows a guess at its place among the DLL's exports, which 0 leaves to the loader's search.
      const hint = tables.allocate(sizeof<u16>(), sizeof<u16>());
      tables.addName(imports[j].name);
      tables.set<u64>(lookups + offset, hint);
      tables.set<u64>(slots + offset, hint);
      imports[j].slotAddress = BIAS + slots + offset;
      offset += SLOT_BYTES;
    }
  }
  file.pointTo(Directory.Imports, directory, directoryBytes);
  file.pointTo(Directory.ImportSlots, slots, listBytes);
}
