// COFF, the container that Windows's objects and images share, as Microsoft's "PE Format" defines it: a header, the
// sections' headers, their contents and relocations, and a table of symbols.

import { ByteWriter } from "../../../support/byte-writer";
import { OutputFile, Patchwork } from "../../patchwork";
import { SHORT_NAME_BYTES, SymbolTable } from "./symbol-table";

export const MACHINE_AMD64: u16 = 0x8664;
export const FILE_HEADER_BYTES: i32 = 20;
export const SECTION_HEADER_BYTES: i32 = 40;
const RELOCATION_BYTES: i32 = 10;

export const enum SectionFlags {
  HasCode = 0x20,
  HasData = 0x40,
  HasZeros = 0x80,
  ForLinker = 0x200,
  Removed = 0x800,
  ManyRelocations = 0x100_0000,
  Discardable = 0x200_0000,
  Execute = 0x2000_0000,
  Read = 0x4000_0000,
  Write = 1 << 31,

  Code = HasCode | Execute | Read,
  ReadOnly = HasData | Read,
  Writable = ReadOnly | Write,
  Zeros = HasZeros | Read | Write,
  Unneeded = ReadOnly | Discardable,
  Directives = ForLinker | Removed,
}

/** An object's section has the logarithm of its alignment, plus one, at this bit of its flags. */
const ALIGNMENT_SHIFT: i32 = 20;

/** Each adds to what its field holds. */
export const enum RelocationType {
  Address64 = 1,
  /** The symbol's distance from the start of the image. */
  ImageOffset32 = 3,
  /** The symbol's distance from the end of the field. */
  Distance32 = 4,
  SectionOffset32 = 11,
}

export class Section {
  /** These two are an image's alone. The address counts from the image's start. */
  address: u32 = 0;
  loadedBytes: u32 = 0;
  /** For an object's section of zeros, which has no content. */
  zeroBytes: u32 = 0;
  readonly relocations: ByteWriter = new ByteWriter();

  constructor(
    readonly name: string,
    /** The name as its header has it. */
    readonly nameField: string,
    readonly flags: SectionFlags,
    /** Counts from 1. */
    readonly ordinal: i32,
    readonly content: Patchwork,
  ) {}

  get relocationCount(): i32 {
    return this.relocations.length / RELOCATION_BYTES;
  }

  relocate(offset: u32, type: RelocationType, symbol: i32): void {
    writeRelocation(this.relocations, offset, type, symbol);
  }
}

export class CoffFile {
  readonly sections: Section[] = [];
  readonly symbols: SymbolTable = new SymbolTable();
  private readonly body: Patchwork[] = [];
  private size: i32 = 0;

  /** Each section's content starts and ends at a multiple of `contentAlignment`. */
  constructor(private readonly contentAlignment: i32 = 1) {}

  /**
   * A long name becomes a slash and its offset among the strings. That has seven digits at most, so sections are added
   * before symbols. The loader reads no names, and debuggers know this form.
   */
  add(name: string, flags: SectionFlags, content: Patchwork): Section {
    const nameField = name.length <= SHORT_NAME_BYTES ? name : `/${this.symbols.addString(name)}`;
    const section = new Section(name, nameField, flags, this.sections.length + 1, content);
    this.sections.push(section);
    return section;
  }

  /** For an object. */
  addAligned(name: string, flags: SectionFlags, alignment: i32, content: Patchwork): Section {
    return this.add(name, flags | ((ctz(alignment) + 1) << ALIGNMENT_SHIFT), content);
  }

  /** With what comes before the file's header, and between that and the sections' headers. */
  headerBytes(otherBytes: i32): i32 {
    return this.padded(otherBytes + FILE_HEADER_BYTES + this.sections.length * SECTION_HEADER_BYTES);
  }

  padded(size: i32): i32 {
    return size + (-size & (this.contentAlignment - 1));
  }

  finishObject(file: OutputFile): OutputFile {
    return this.finish(file, new ByteWriter(), new ByteWriter(), 0);
  }

  /** The headers are written behind what `headers` holds. */
  finish(file: OutputFile, headers: ByteWriter, optionalHeader: ByteWriter, characteristics: u16): OutputFile {
    const sectionHeaders = new ByteWriter();
    this.size = this.headerBytes(headers.length + optionalHeader.length);
    for (let i = 0; i < this.sections.length; i++) this.place(this.sections[i], sectionHeaders);
    const hasSymbols = this.symbols.count > 0;
    headers.write<u16>(MACHINE_AMD64);
    headers.write<u16>(this.sections.length as u16);
    headers.write<u32>(0); // no time stamp, so that a build can be repeated
    headers.write<u32>(hasSymbols ? this.size : 0);
    headers.write<u32>(this.symbols.count);
    headers.write<u16>(optionalHeader.length as u16);
    headers.write<u16>(characteristics);
    headers.bytes(optionalHeader.start, optionalHeader.length);
    headers.bytes(sectionHeaders.start, sectionHeaders.length);
    headers.align(this.contentAlignment);

    file.append(Patchwork.of(headers));
    for (let i = 0; i < this.body.length; i++) file.append(this.body[i]);
    if (hasSymbols) file.append(this.symbols.finish());
    return file;
  }

  private place(section: Section, headers: ByteWriter): void {
    const contentBytes = this.padded(section.content.size as i32);
    const padding = new Patchwork();
    padding.pad(contentBytes - (section.content.size as i32));
    const contentOffset = this.append(section.content);
    this.append(padding);

    // A count that does not fit the header goes into a first relocation, which counts itself.
    const count = section.relocationCount;
    const hasMany = count >= (u16.MAX_VALUE as i32);
    const relocationsOffset = count > 0 ? this.size : 0;
    const first = new ByteWriter();
    if (hasMany) writeRelocation(first, count + 1, 0, 0);
    this.append(Patchwork.of(first));
    this.append(Patchwork.of(section.relocations));

    headers.ascii(section.nameField);
    headers.zeros(SHORT_NAME_BYTES - section.nameField.length);
    headers.write<u32>(section.loadedBytes);
    headers.write<u32>(section.address);
    headers.write<u32>(contentBytes + section.zeroBytes);
    headers.write<u32>(contentBytes > 0 ? contentOffset : 0);
    headers.write<u32>(relocationsOffset);
    headers.write<u32>(0); // COFF's own line numbers, and below their count
    headers.write<u16>(hasMany ? u16.MAX_VALUE : (count as u16));
    headers.write<u16>(0);
    headers.write<u32>(section.flags | (hasMany ? SectionFlags.ManyRelocations : 0));
  }

  /** Returns its offset. */
  private append(part: Patchwork): i32 {
    this.body.push(part);
    this.size += part.size as i32;
    return this.size - (part.size as i32);
  }
}

function writeRelocation(writer: ByteWriter, offset: u32, type: i32, symbol: i32): void {
  writer.write<u32>(offset);
  writer.write<u32>(symbol);
  writer.write<u16>(type as u16);
}
