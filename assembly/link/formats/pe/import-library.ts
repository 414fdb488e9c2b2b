// The library that a program links with to call a DLL. Each export has a short member, from which the linker makes a
// slot and a jump. Three small objects begin and end the DLL's lists: a linker joins sections named `.idata$N` by their N.

import { ByteWriter } from "../../../support/byte-writer";
import { PublicSymbol } from "../../image";
import { OutputFile, Patchwork } from "../../patchwork";
import { Archive } from "./archive";
import { CoffFile, MACHINE_AMD64, RelocationType, Section, SectionFlags } from "./coff";
import { sortedByName } from "./exports";
import { ImportDescriptor, SLOT_BYTES, SLOT_PREFIX } from "./imports";
import { SymbolInfo, UNDEFINED_SECTION } from "./symbol-table";

const DESCRIPTORS: string = ".idata$2";
const LAST_DESCRIPTOR: string = ".idata$3";
const LOOKUPS: string = ".idata$4";
const SLOTS: string = ".idata$5";
const NAMES: string = ".idata$6";
const LAST_DESCRIPTOR_SYMBOL: string = "__NULL_IMPORT_DESCRIPTOR";
/** Where an object has its machine and its number of sections. */
const SHORT_MEMBER_SIGNATURE: u32 = 0xffff_0000;
/** It is code, and is imported by the symbol's own name. */
const FUNCTION_BY_NAME: u16 = 4;

export function writeImportLibrary(dllName: string, symbols: PublicSymbol[]): OutputFile {
  // Linkers expect these names.
  const dot = dllName.lastIndexOf(".");
  const stem = dot < 0 ? dllName : dllName.slice(0, dot);
  const descriptorSymbol = `__IMPORT_DESCRIPTOR_${stem}`;
  const lastSlotSymbol = `\x7f${stem}_NULL_THUNK_DATA`;

  const archive = new Archive(dllName);
  archive.add(writeDescriptor(dllName, descriptorSymbol, lastSlotSymbol), [descriptorSymbol]);
  archive.add(writeLastDescriptor(), [LAST_DESCRIPTOR_SYMBOL]);
  archive.add(writeLastSlot(lastSlotSymbol), [lastSlotSymbol]);
  const sorted = sortedByName(symbols);
  for (let i = 0; i < sorted.length; i++) {
    const name = sorted[i].name;
    archive.add(writeShortMember(dllName, name, i), [SLOT_PREFIX + name, name]);
  }
  const file = new OutputFile();
  file.append(Patchwork.of(archive.finish()));
  return file;
}

/** Naming the symbols of the other two objects makes the linker take those too. */
function writeDescriptor(dllName: string, ownSymbol: string, lastSlotSymbol: string): ByteWriter {
  const file = new CoffFile();
  const symbols = file.symbols;
  const descriptor = addZeros(file, DESCRIPTORS, offsetof<ImportDescriptor>() as i32, sizeof<u32>());
  const name = new ByteWriter();
  name.utf8(`${dllName}\0`);
  const names = file.addAligned(NAMES, SectionFlags.Writable, sizeof<u16>(), Patchwork.of(name));
  symbols.add(ownSymbol, SymbolInfo.Global, descriptor.ordinal, 0);
  const fields = [
    offsetof<ImportDescriptor>("lookups"),
    offsetof<ImportDescriptor>("libraryName"),
    offsetof<ImportDescriptor>("slots"),
  ];
  const targets = [
    symbols.add(LOOKUPS, SymbolInfo.Section, UNDEFINED_SECTION, 0),
    symbols.add(NAMES, SymbolInfo.Local, names.ordinal, 0),
    symbols.add(SLOTS, SymbolInfo.Section, UNDEFINED_SECTION, 0),
  ];
  for (let i = 0; i < fields.length; i++)
    descriptor.relocate(fields[i] as u32, RelocationType.ImageOffset32, targets[i]);
  symbols.add(LAST_DESCRIPTOR_SYMBOL, SymbolInfo.Global, UNDEFINED_SECTION, 0);
  symbols.add(lastSlotSymbol, SymbolInfo.Global, UNDEFINED_SECTION, 0);
  return bytesOf(file);
}

function writeLastDescriptor(): ByteWriter {
  const file = new CoffFile();
  const section = addZeros(file, LAST_DESCRIPTOR, offsetof<ImportDescriptor>() as i32, sizeof<u32>());
  file.symbols.add(LAST_DESCRIPTOR_SYMBOL, SymbolInfo.Global, section.ordinal, 0);
  return bytesOf(file);
}

function writeLastSlot(symbol: string): ByteWriter {
  const file = new CoffFile();
  file.symbols.add(symbol, SymbolInfo.Global, addZeros(file, SLOTS, SLOT_BYTES, SLOT_BYTES).ordinal, 0);
  addZeros(file, LOOKUPS, SLOT_BYTES, SLOT_BYTES);
  return bytesOf(file);
}

/** `index`: the name's among the DLL's, where the loader looks first. */
function writeShortMember(dllName: string, name: string, index: i32): ByteWriter {
  const names = `${name}\0${dllName}\0`;
  const member = new ByteWriter();
  member.write<u32>(SHORT_MEMBER_SIGNATURE);
  member.write<u16>(0); // the version
  member.write<u16>(MACHINE_AMD64);
  member.write<u32>(0); // no time stamp
  member.write<u32>(String.UTF8.byteLength(names));
  member.write<u16>(index as u16);
  member.write<u16>(FUNCTION_BY_NAME);
  member.utf8(names);
  return member;
}

function addZeros(file: CoffFile, name: string, size: i32, alignment: i32): Section {
  const zeros = new Patchwork();
  zeros.pad(size);
  return file.addAligned(name, SectionFlags.Writable, alignment, zeros);
}

function bytesOf(file: CoffFile): ByteWriter {
  const bytes = new ByteWriter();
  file.finishObject(new OutputFile()).appendTo(bytes, i32.MAX_VALUE);
  return bytes;
}
