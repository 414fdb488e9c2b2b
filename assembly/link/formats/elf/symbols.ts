// ELF's tables of symbols and of relocations.

import { ByteWriter } from "../../../support/byte-writer";
import { Image, PublicSymbol } from "../../image";
import { Patchwork } from "../../patchwork";
import { DEBUGGER_HOOK_NAME, DEBUGGER_LIST_NAME } from "../debugger-list";
import { ElfFile, Section, SectionFlags, SectionType, writeName } from "./file";
import { EM_AARCH64, machineOf } from "./relocation-types";

export const SYMBOL_BYTES: i32 = 24;
export const RELOCATION_BYTES: i32 = 24;

/** A binding in the upper four bits, and a type. Local names may repeat. */
export const enum SymbolInfo {
  Local = 0x00,
  LocalFunction = 0x02,
  Section = 0x03,
  GlobalConstant = 0x11,
  GlobalFunction = 0x12,
  WeakVariable = 0x21,
  WeakFunction = 0x22,
}

/** Where a part of the image lies in a file. */
export class Home {
  constructor(
    readonly section: Section,
    /** What a symbol's value lacks against its address in the image. */
    readonly bias: u32,
  ) {}
}

export class SymbolTable {
  readonly bytes: ByteWriter = new ByteWriter();

  constructor(private readonly image: Image) {
    this.bytes.zeros(SYMBOL_BYTES);
  }

  get count(): i32 {
    return this.bytes.length / SYMBOL_BYTES;
  }

  /** Returns its index. */
  add(name: u32, info: SymbolInfo, section: u16, value: u32, size: u32): i32 {
    writeSymbol(this.bytes, name, info, section, value, size);
    return this.count - 1;
  }

  addPublic(name: u32, symbol: PublicSymbol, code: Home, constants: Home): void {
    const isCode = this.image.isInCode(symbol.address);
    const home = isCode ? code : constants;
    const info = isCode ? SymbolInfo.GlobalFunction : SymbolInfo.GlobalConstant;
    this.add(name, info, home.section.index, symbol.address - home.bias, symbol.size);
  }

  /** Completes the table with all of the image's symbols, and adds it to the file. `names`: the loaded ones. */
  addTo(file: ElfFile, code: Home, constants: Home, names: Section | null, debuggerList: Section | null): Section {
    const image = this.image;
    const placements = image.layout.placements;
    this.bytes.reserve(this.bytes.length + (placements.length + image.publicSymbols.length) * SYMBOL_BYTES);
    for (let i = 0; i < placements.length && !image.names.isStripped; i++) {
      const value = placements[i].address - code.bias;
      const size = placements[i].fragment.codeSize;
      this.add(image.names.offsets[i], SymbolInfo.LocalFunction, code.section.index, value, size);
    }
    const publicNames = new ByteWriter();
    if (image.layout.runtime.model.isHosted && machineOf(image) === EM_AARCH64)
      this.addMappingSymbols(code, publicNames);
    const localCount = this.count;
    for (let i = 0; i < image.publicSymbols.length; i++) {
      const symbol = image.publicSymbols[i];
      this.addPublic((image.names.bytes.size as u32) + writeName(publicNames, symbol.name), symbol, code, constants);
    }
    if (debuggerList) this.addDebuggerSymbols(file, code, debuggerList, publicNames);
    const strings = this.addStrings(file, publicNames, names);
    const section = file.addBytes(".symtab", SectionType.Symbols, SectionFlags.Unloaded, 8, this.bytes);
    section.info = localCount;
    return section.asTable(SYMBOL_BYTES, strings);
  }

  /** They are weak, since a program may have another JIT too, and gdb overlooks local ones. */
  private addDebuggerSymbols(file: ElfFile, code: Home, list: Section, names: ByteWriter): void {
    const image = this.image;
    const hookName = (image.names.bytes.size as u32) + writeName(names, DEBUGGER_HOOK_NAME);
    const listName = (image.names.bytes.size as u32) + writeName(names, DEBUGGER_LIST_NAME);
    const hookBytes = image.layout.placementAt(image.debuggerHook).fragment.codeSize;
    this.add(hookName, SymbolInfo.WeakFunction, code.section.index, image.debuggerHook - code.bias, hookBytes);
    this.add(
      listName,
      SymbolInfo.WeakVariable,
      list.index,
      list.address !== 0 ? list.address - file.bias : 0,
      list.size,
    );
  }

  /** Arm's ELF ABI marks where code and data start. Without that, a linker's fixes for errata could take one for the other. */
  private addMappingSymbols(code: Home, names: ByteWriter): void {
    const placements = this.image.layout.placements;
    const codeName = (this.image.names.bytes.size as u32) + writeName(names, "$x");
    const dataName = (this.image.names.bytes.size as u32) + writeName(names, "$d");
    for (let i = 0, isInCode = false; i < placements.length; i++) {
      const start = placements[i].address - code.bias;
      const fragment = placements[i].fragment;
      if (!isInCode) this.add(codeName, SymbolInfo.Local, code.section.index, start, 0);
      isInCode = fragment.literalsOffset === fragment.codeSize;
      if (!isInCode) this.add(dataName, SymbolInfo.Local, code.section.index, start + fragment.literalsOffset, 0);
    }
  }

  /** Backtraces read the loaded names, which `strip` leaves. Where it can, the table uses the same bytes. */
  private addStrings(file: ElfFile, publicNames: ByteWriter, names: Section | null): Section {
    if (names && publicNames.length === 0) return file.alias(".strtab", SectionType.Strings, names);
    const strings = new Patchwork();
    strings.repeat(this.image.names.bytes);
    strings.adopt(publicNames);
    return file.add(".strtab", SectionType.Strings, SectionFlags.Unloaded, 1, strings);
  }
}

export function writeSymbol(
  writer: ByteWriter,
  name: u32,
  info: SymbolInfo,
  section: u16,
  value: u32,
  size: u32,
): void {
  writer.write<u32>(name);
  writer.byte(info);
  writer.byte(0); // the default visibility
  writer.write<u16>(section);
  writer.write<u64>(value);
  writer.write<u64>(size);
}

export function writeRelocation(writer: ByteWriter, offset: u32, type: u32, symbol: i32, addend: i64): void {
  writer.write<u64>(offset);
  writer.write<u32>(type);
  writer.write<u32>(symbol);
  writer.write<i64>(addend);
}
