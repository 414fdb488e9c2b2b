// An executable or a DLL. Either loads at any address, and a DLL has no entry point.
//
//   .text                  read and execute
//   .rdata                 read only: names, constants, unwind codes, imports and exports
//   .pdata                 read only: where each function's unwind codes are
//   .data                  written: a JIT's list for debuggers, the system's data, an executable's static instance
//   .reloc, .debug_*       not needed once it runs; then the symbols, which are not loaded

import { INSTANCE_HEADER_BYTES } from "../../../model/abi/instance";
import { SYSTEM_DATA_BYTES } from "../../../model/abi/program";
import { ByteWriter } from "../../../support/byte-writer";
import { FailureKind, fail } from "../../../support/failure";
import { DWARF_SECTION_NAMES, DwarfSection, DwarfSections } from "../../dwarf/sections";
import { BASE_ADDRESS, CODE_LINE_BYTES, Image, PART_ALIGNMENT, PE_PAGE_BYTES } from "../../image";
import { OutputFile, Patchwork } from "../../patchwork";
import { writeDebuggerList } from "../debugger-list";
import { Section, SectionFlags } from "./coff";
import { addExports, MOST_EXPORTS } from "./exports";
import { writeFunctionTable } from "./function-table";
import { BIAS, Directory, ImageFile } from "./image-file";
import { addImports } from "./imports";
import { addCodeSymbols, addDebuggerSymbols } from "./symbols";
import { Tables } from "./tables";
import { UnwindTable } from "./unwind";

/** The format stops at 2 GiB, and Windows's loader somewhat before. */
const MOST_IMAGE_BYTES: u64 = 0x7000_0000;
const BASE_RELOCATION_64: u32 = 10;
const BASE_RELOCATION_TYPE_SHIFT: u32 = 12;
const BASE_RELOCATION_BLOCK_BYTES: u32 = 12;
/** `IMAGE_LOAD_CONFIG_DIRECTORY64`, up to the fields of Control Flow Guard. */
const LOAD_CONFIGURATION_BYTES: u32 = 112;
const DEPENDENT_LOAD_FLAGS_OFFSET: u32 = 78;
const LOAD_LIBRARY_SEARCH_SYSTEM32: u16 = 0x800;

/** `dllName`: null for an executable. Gives null on failure. */
export function writeLoadable(image: Image, dllName: string | null): OutputFile | null {
  const exportCount = image.publicSymbols.length;
  if (exportCount > MOST_EXPORTS) {
    fail(FailureKind.Limit, `the DLL would export ${exportCount} functions; the limit is ${MOST_EXPORTS}, so emit obj`);
    return null;
  }
  const layout = image.layout;
  const file = new ImageFile(dllName !== null);
  // Its end belongs to the code too, even if that takes another page.
  const text = file.add(".text", SectionFlags.Code, layout.code, layout.code.size % PE_PAGE_BYTES === 0 ? 1 : 0);

  const unwind = UnwindTable.of(layout);
  const tables = new Tables(image.endAddress - BIAS);
  const ownAddress = tables.allocate(sizeof<u64>(), sizeof<u64>());
  tables.set<u64>(ownAddress, file.base + ownAddress);
  const unwindCodes = tables.nextAddress;
  tables.bytes.bytes(unwind.infos.start, unwind.infos.length);
  addImports(file, tables, layout.importedFunctions);
  addLoadConfiguration(file, tables);
  if (dllName !== null) addExports(file, tables, dllName, image.publicSymbols);
  const readOnly = image.readOnlyParts();
  readOnly.adopt(tables.bytes);
  const rdata = file.add(".rdata", SectionFlags.ReadOnly, readOnly);
  assert(rdata.address + BIAS === image.namesAddress);

  const pdata = file.add(".pdata", SectionFlags.ReadOnly, writeFunctionTable(unwind, BIAS, unwindCodes));
  file.pointTo(Directory.Exceptions, pdata.address, pdata.loadedBytes);
  const data = addData(file, image);
  addBaseRelocation(file, ownAddress);
  if (image.dwarf) addDebugSections(file, image.dwarf!);
  if (file.size > MOST_IMAGE_BYTES) {
    const most = MOST_IMAGE_BYTES >> 20;
    fail(FailureKind.Limit, `the output takes ${file.size >> 20} MiB once loaded; the limit on Windows is ${most} MiB`);
    return null;
  }

  if (!image.names.isStripped) {
    addCodeSymbols(file.coff.symbols, image, text);
    if (image.debuggerHook !== 0) addDebuggerSymbols(file.coff.symbols, image, text, data);
  }
  return file.finish(image.newFile(), image.entry === 0 ? 0 : image.entry - BIAS);
}

/** By default Windows looks for DLLs beside the executable first, where a guest with a grant may have written one. */
function addLoadConfiguration(file: ImageFile, tables: Tables): void {
  const address = tables.allocate(LOAD_CONFIGURATION_BYTES, sizeof<u64>());
  tables.set<u32>(address, LOAD_CONFIGURATION_BYTES);
  tables.set<u16>(address + DEPENDENT_LOAD_FLAGS_OFFSET, LOAD_LIBRARY_SEARCH_SYSTEM32);
  file.pointTo(Directory.LoadConfiguration, address, LOAD_CONFIGURATION_BYTES);
}

/** A script's runner may have no static instance, but nothing else may get that address. */
function addData(file: ImageFile, image: Image): Section {
  const hasList = image.debuggerHook !== 0;
  const content = hasList ? Patchwork.of(writeDebuggerList()) : new Patchwork();
  content.align(PART_ALIGNMENT);
  const listBytes = content.size as u32;
  const instanceOffset = (listBytes + SYSTEM_DATA_BYTES + CODE_LINE_BYTES - 1) & -CODE_LINE_BYTES;
  const instanceBytes = file.isDll ? 0 : max(image.instanceBytes, INSTANCE_HEADER_BYTES);
  const flags = hasList ? SectionFlags.Writable : SectionFlags.Zeros;
  const data = file.add(".data", flags, content, instanceOffset + instanceBytes - listBytes);
  const start = data.address + BIAS;
  image.layout.systemDataAddress = start + listBytes;
  image.layout.relocateInstance(hasList ? start : start + instanceOffset);
  return data;
}

/**
 * Nothing else in an image holds an address. But loaders and auditing tools take one without relocations for one that
 * cannot move, so it has a word that holds its own.
 */
function addBaseRelocation(file: ImageFile, address: u32): void {
  const offsetInPage = address % PE_PAGE_BYTES;
  const block = new ByteWriter();
  block.write<u32>(address - offsetInPage);
  block.write<u32>(BASE_RELOCATION_BLOCK_BYTES);
  block.write<u16>(((BASE_RELOCATION_64 << BASE_RELOCATION_TYPE_SHIFT) | offsetInPage) as u16);
  block.align(sizeof<u32>());
  const section = file.add(".reloc", SectionFlags.Unneeded, Patchwork.of(block));
  file.pointTo(Directory.BaseRelocations, section.address, section.loadedBytes);
}

/** Debuggers expect the addresses that the code has at the file's own base. */
function addDebugSections(file: ImageFile, dwarf: DwarfSections): void {
  for (let i = 0; i < dwarf.fixups.length; i++) {
    const fixup = dwarf.fixups.at(i);
    if (fixup.target !== DwarfSection.Code) continue;
    const content = dwarf.contents[fixup.section];
    content.patch<u64>(fixup.field, file.base + content.read<u64>(fixup.field) + BASE_ADDRESS - BIAS);
  }
  for (let i = 0; i < DwarfSection.Code; i++) {
    const content = dwarf.contents[i];
    if (content.length > 0) file.add(DWARF_SECTION_NAMES[i], SectionFlags.Unneeded, Patchwork.of(content));
  }
}
