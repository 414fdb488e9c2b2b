// The static executable in ELF's 64-bit little-endian form, as the System V ABI's chapters 4 and 5 define it:
//
//   headers, .text            read and execute
//   .gyre.names, .rodata      read only
//   .symtab, .shstrtab        not loaded, like the section headers behind them
//
// `.strtab` is the same bytes as `.gyre.names`, so that `strip` leaves the names that backtraces print.

import { ByteWriter } from "../support/byte-writer";
import { BASE_ADDRESS, CODE_ADDRESS, PART_ALIGNMENT, readOnlyAddress, SEGMENT_ALIGNMENT } from "./image";
import { OutputFile, Patchwork } from "./patchwork";

const FILE_HEADER_BYTES: u16 = 64;
const SEGMENT_HEADER_BYTES: u16 = 56;
const SECTION_HEADER_BYTES: u16 = 64;
const SYMBOL_BYTES: i32 = 24;
const SEGMENT_COUNT: u16 = 3;
const CODE_OFFSET: u32 = CODE_ADDRESS - BASE_ADDRESS;

const ET_EXEC: u16 = 2;
const PT_LOAD: u32 = 1;
const PT_GNU_STACK: u32 = 0x6474_e551;
const PF_X: u32 = 1;
const PF_W: u32 = 2;
const PF_R: u32 = 4;
const SHT_PROGBITS: u32 = 1;
const SHT_SYMTAB: u32 = 2;
const SHT_STRTAB: u32 = 3;
const SHF_ALLOC: u64 = 2;
const SHF_EXECINSTR: u64 = 4;
/** With the binding STB_LOCAL, under which names may repeat. */
const STT_FUNC: u8 = 2;

const enum SectionIndex {
  Null,
  Text,
  Names,
  Constants,
  Symbols,
  Strings,
  SectionNames,
  Count,
}

export class ElfExecutable {
  private readonly symbols: ByteWriter = new ByteWriter();
  private readonly sections: ByteWriter = new ByteWriter();
  private readonly sectionNames: ByteWriter = new ByteWriter();

  /** The three parts are loaded in this order. `names` is a string table. */
  constructor(
    private readonly code: Patchwork,
    private readonly names: Patchwork,
    private readonly constants: Patchwork,
    functionCount: i32,
  ) {
    this.symbols.reserve((functionCount + 1) * SYMBOL_BYTES);
    writeZeros(this.symbols, SYMBOL_BYTES);
    writeZeros(this.sections, SECTION_HEADER_BYTES);
    this.sectionNames.byte(0);
  }

  addFunction(nameOffset: u32, address: u32, size: u32): void {
    const symbols = this.symbols;
    symbols.write<u32>(nameOffset);
    symbols.write<u8>(STT_FUNC);
    symbols.write<u8>(0);
    symbols.write<u16>(SectionIndex.Text as u16);
    symbols.write<u64>(address);
    symbols.write<u64>(size);
  }

  finish(machine: u16, entry: u32): OutputFile {
    const namesOffset = CODE_OFFSET + this.code.size;
    const constantsOffset = namesOffset + this.names.size;
    const symbolsOffset = constantsOffset + this.constants.size;
    const sectionNamesOffset = symbolsOffset + (this.symbols.length as u64);

    this.addLoadedSection(".text", SHF_EXECINSTR, CODE_OFFSET, this.code.size);
    this.addLoadedSection(".gyre.names", 0, namesOffset, this.names.size);
    this.addLoadedSection(".rodata", 0, constantsOffset, this.constants.size);
    this.addSymbolSection(symbolsOffset);
    this.addStringSection(this.nameSection(".strtab"), namesOffset, this.names.size);
    const lastName = this.nameSection(".shstrtab");
    this.sectionNames.align(8);
    this.addStringSection(lastName, sectionNamesOffset, this.sectionNames.length);

    const headers = new ByteWriter();
    writeFileHeader(headers, machine, entry, sectionNamesOffset + (this.sectionNames.length as u64));
    writeSegment(headers, PT_LOAD, PF_R | PF_X, 0, BASE_ADDRESS, namesOffset);
    writeSegment(headers, PT_LOAD, PF_R, namesOffset, readOnlyAddressOf(namesOffset), symbolsOffset - namesOffset);
    writeSegment(headers, PT_GNU_STACK, PF_R | PF_W, 0, 0, 0);
    headers.align(CODE_OFFSET);

    const head = new Patchwork();
    head.adopt(headers);
    const tail = new Patchwork();
    tail.adopt(this.symbols);
    tail.adopt(this.sectionNames);
    tail.adopt(this.sections);

    const file = new OutputFile();
    file.append(head);
    file.append(this.code);
    file.append(this.names);
    file.append(this.constants);
    file.append(tail);
    return file;
  }

  private nameSection(name: string): u32 {
    const offset = this.sectionNames.length;
    for (let i = 0; i < name.length; i++) this.sectionNames.byte(name.charCodeAt(i));
    this.sectionNames.byte(0);
    return offset;
  }

  private addLoadedSection(name: string, flags: u64, offset: u64, size: u64): void {
    const address = flags & SHF_EXECINSTR ? BASE_ADDRESS + offset : readOnlyAddressOf(offset);
    this.beginSection(this.nameSection(name), SHT_PROGBITS, SHF_ALLOC | flags, address, offset, size);
    this.endSection(SectionIndex.Null, 0, PART_ALIGNMENT, 0);
  }

  private addSymbolSection(offset: u64): void {
    const localCount = this.symbols.length / SYMBOL_BYTES;
    this.beginSection(this.nameSection(".symtab"), SHT_SYMTAB, 0, 0, offset, this.symbols.length);
    this.endSection(SectionIndex.Strings, localCount, 8, SYMBOL_BYTES);
  }

  private addStringSection(name: u32, offset: u64, size: u64): void {
    this.beginSection(name, SHT_STRTAB, 0, 0, offset, size);
    this.endSection(SectionIndex.Null, 0, 1, 0);
  }

  private beginSection(name: u32, type: u32, flags: u64, address: u64, offset: u64, size: u64): void {
    this.sections.write<u32>(name);
    this.sections.write<u32>(type);
    this.sections.write<u64>(flags);
    this.sections.write<u64>(address);
    this.sections.write<u64>(offset);
    this.sections.write<u64>(size);
  }

  private endSection(link: SectionIndex, info: u32, alignment: u64, entryBytes: u64): void {
    this.sections.write<u32>(link);
    this.sections.write<u32>(info);
    this.sections.write<u64>(alignment);
    this.sections.write<u64>(entryBytes);
  }
}

function readOnlyAddressOf(offset: u64): u64 {
  return readOnlyAddress((offset as u32) - CODE_OFFSET);
}

function writeZeros(writer: ByteWriter, count: i32): void {
  memory.fill(writer.extend(count), 0, count);
}

function writeFileHeader(writer: ByteWriter, machine: u16, entry: u32, sectionsOffset: u64): void {
  writer.write<u32>(0x464c_457f); // "\x7fELF"
  writer.write<u32>(0x0001_0102); // 64 bits, little-endian, version 1, the System V ABI
  writer.write<u64>(0);
  writer.write<u16>(ET_EXEC);
  writer.write<u16>(machine);
  writer.write<u32>(1); // version
  writer.write<u64>(entry);
  writer.write<u64>(FILE_HEADER_BYTES); // where the segment headers start
  writer.write<u64>(sectionsOffset);
  writer.write<u32>(0); // flags
  writer.write<u16>(FILE_HEADER_BYTES);
  writer.write<u16>(SEGMENT_HEADER_BYTES);
  writer.write<u16>(SEGMENT_COUNT);
  writer.write<u16>(SECTION_HEADER_BYTES);
  writer.write<u16>(SectionIndex.Count as u16);
  writer.write<u16>(SectionIndex.SectionNames as u16);
}

function writeSegment(writer: ByteWriter, type: u32, flags: u32, offset: u64, address: u64, size: u64): void {
  writer.write<u32>(type);
  writer.write<u32>(flags);
  writer.write<u64>(offset);
  writer.write<u64>(address);
  writer.write<u64>(address); // physical
  writer.write<u64>(size); // in the file
  writer.write<u64>(size); // in memory
  writer.write<u64>(type === PT_LOAD ? SEGMENT_ALIGNMENT : 16);
}
