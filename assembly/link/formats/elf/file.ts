// ELF's container in its 64-bit little-endian form, as the System V ABI's chapters 4 and 5 define it.

import { ByteWriter } from "../../../support/byte-writer";
import { Digest } from "../../../support/digest";
import { BASE_ADDRESS, CODE_ADDRESS, CODE_LINE_BYTES, SEGMENT_ALIGNMENT } from "../../image";
import { OutputFile, Patchwork } from "../../patchwork";

export const enum FileType {
  Relocatable,
  Executable,
  Shared,
}

export const enum SectionType {
  Bits = 1,
  Symbols = 2,
  Strings = 3,
  Relocations = 4,
  Dynamic = 6,
  Note = 7,
  Zeros = 8,
  DynamicSymbols = 11,
  GnuHash = 0x6fff_fff6,
}

export const enum SectionFlags {
  Unloaded = 0,
  ReadOnly = 2,
  Writable = 3,
  Code = 6,
  /** `info` is the index of a section. */
  AboutSection = 0x40,
}

export const enum SegmentType {
  Load = 1,
  Dynamic = 2,
  Note = 4,
  FrameIndex = 0x6474_e550,
  Stack = 0x6474_e551,
}

export const enum Permissions {
  Read = 4,
  ReadExecute = 5,
  ReadWrite = 6,
}

const ET_REL: u16 = 1;
/** The system may load it anywhere: a shared library, or a position-independent executable. */
const ET_DYN: u16 = 3;
const FILE_HEADER_BYTES: u16 = 64;
const SEGMENT_HEADER_BYTES: u16 = 56;
const SECTION_HEADER_BYTES: u16 = 64;
const SECTION_ADDRESS_OFFSET: u32 = 16;
const NT_GNU_BUILD_ID: u32 = 3;
/** Three words, the owner's name, and an id of 64 bits. */
const BUILD_ID_NOTE_BYTES: u32 = 24;

export class Section {
  index: u16 = 0;
  offset: u32 = 0;
  /** As the image counts addresses; 0 if it has none. */
  address: u32 = 0;
  size: u32 = 0;
  link: u32 = 0;
  info: u32 = 0;
  entryBytes: u32 = 0;

  constructor(
    readonly name: string,
    readonly type: SectionType,
    readonly flags: SectionFlags,
    readonly alignment: i32,
  ) {}

  /** Makes it a table of records, which refer to what another section holds. */
  asTable(entryBytes: u32, linked: Section): Section {
    this.entryBytes = entryBytes;
    this.link = linked.index;
    return this;
  }
}

/** Sections are laid out as they are added, the code first. */
export class ElfFile {
  /** What a file's own addresses lack against the image's. */
  readonly bias: u32 = BASE_ADDRESS;
  private readonly sections: Section[] = [];
  private readonly segments: ByteWriter = new ByteWriter();
  private readonly body: Patchwork[] = [];
  private readonly headerBytes: u32;
  private size: u32;
  /** From a place in the file to its address, in the segment at hand. */
  private displacement: u32 = BASE_ADDRESS;
  private segmentOffset: u32 = 0;
  private readonly buildId: ByteWriter = new ByteWriter();

  constructor(
    private readonly type: FileType,
    private readonly machine: u16,
  ) {
    this.headerBytes =
      type === FileType.Relocatable ? FILE_HEADER_BYTES : CODE_ADDRESS - BASE_ADDRESS - BUILD_ID_NOTE_BYTES;
    this.size = this.headerBytes;
  }

  /** Of a section that is added next, if it needs no padding. */
  get nextAddress(): u32 {
    return this.size + this.displacement;
  }

  add(name: string, type: SectionType, flags: SectionFlags, alignment: i32, content: Patchwork): Section {
    this.align(alignment);
    const section = new Section(name, type, flags, alignment);
    section.index = this.sections.push(section) as u16;
    section.offset = this.size;
    section.size = content.size as u32;
    if (flags & SectionFlags.ReadOnly && this.type !== FileType.Relocatable) section.address = this.nextAddress;
    this.append(content);
    return section;
  }

  addBytes(name: string, type: SectionType, flags: SectionFlags, alignment: i32, bytes: ByteWriter): Section {
    return this.add(name, type, flags, alignment, Patchwork.of(bytes));
  }

  /** A second, unloaded section for the same bytes. */
  alias(name: string, type: SectionType, original: Section): Section {
    const section = this.add(name, type, SectionFlags.Unloaded, 1, new Patchwork());
    section.offset = original.offset;
    section.size = original.size;
    return section;
  }

  align(alignment: i32): void {
    const padding = new Patchwork();
    padding.pad(-(this.size as i32) & (alignment - 1));
    this.append(padding);
  }

  /** Loads all since the last such call, and leaves a gap in memory behind it. */
  endLoadedSegment(permissions: Permissions): void {
    const offset = this.segmentOffset;
    const address = offset + this.displacement - this.bias;
    this.addSegment(SegmentType.Load, permissions, offset, address, this.size - offset, SEGMENT_ALIGNMENT);
    this.segmentOffset = this.size;
    this.displacement += SEGMENT_ALIGNMENT;
  }

  /**
   * The last loaded segment: writable zeros. Returns their address. Only the first line of them is in the file, since
   * elflint takes a writable segment with no content for a mistake.
   */
  addZeros(size: u32): u32 {
    const line = new ByteWriter();
    memory.fill(line.extend(CODE_LINE_BYTES), 0, CODE_LINE_BYTES);
    const data = this.addBytes(".data", SectionType.Bits, SectionFlags.Writable, CODE_LINE_BYTES, line);
    const rest = this.add(".bss", SectionType.Zeros, SectionFlags.Writable, 1, new Patchwork());
    rest.size = max<u32>(size, 2 * CODE_LINE_BYTES) - CODE_LINE_BYTES;
    const start = data.address - this.bias;
    const whole = data.size + rest.size;
    this.addSegment(SegmentType.Load, Permissions.ReadWrite, data.offset, start, data.size, SEGMENT_ALIGNMENT, whole);
    return data.address;
  }

  /** A segment that tells the system about a section. */
  pointTo(type: SegmentType, permissions: Permissions, section: Section): void {
    this.addSegment(type, permissions, section.offset, section.address - this.bias, section.size, section.alignment);
  }

  /** The first section of a loadable file: a core dump keeps the first page, and so names the files that it needs. */
  addBuildId(): Section {
    const note = this.buildId;
    note.write<u32>(4); // the sizes of the owner's name and of the id
    note.write<u32>(sizeof<u64>());
    note.write<u32>(NT_GNU_BUILD_ID);
    writeName(note, "GNU");
    note.write<u64>(0);
    return this.addBytes(".note.gnu.build-id", SectionType.Note, SectionFlags.ReadOnly, 4, note);
  }

  forbidCodeOnStack(): void {
    if (this.type !== FileType.Relocatable) {
      this.addSegment(SegmentType.Stack, Permissions.ReadWrite, 0, 0, 0, 16);
      return;
    }
    // Only its flags count, but `readelf --lint` warns of an empty section.
    const note = new Patchwork();
    note.pad(1);
    this.add(".note.GNU-stack", SectionType.Bits, SectionFlags.Unloaded, 1, note);
  }

  finish(file: OutputFile, entry: u32): OutputFile {
    const names = new ByteWriter();
    const headers = new ByteWriter();
    const ownName = ".shstrtab";
    names.byte(0);
    for (let i = 0; i < this.sections.length; i++) writeName(names, this.sections[i].name);
    writeName(names, ownName);
    this.addBytes(ownName, SectionType.Strings, SectionFlags.Unloaded, 1, names);
    headers.zeros(SECTION_HEADER_BYTES);
    for (let i = 0, name = 1; i < this.sections.length; name += this.sections[i++].name.length + 1) {
      this.writeSectionHeader(headers, this.sections[i], name);
    }
    this.align(sizeof<u64>());

    if (this.buildId.length > 0) this.fillInBuildId();
    file.append(Patchwork.of(this.writeFileHeader(entry)));
    for (let i = 0; i < this.body.length; i++) file.append(this.body[i]);
    file.append(Patchwork.of(headers));
    return file;
  }

  /** Where the finished file holds a section's address. */
  addressFieldOf(section: Section): u32 {
    return this.size + (section.index as u32) * SECTION_HEADER_BYTES + SECTION_ADDRESS_OFFSET;
  }

  private fillInBuildId(): void {
    const digest = new Digest();
    for (let i = 0; i < this.body.length; i++) this.body[i].addTo(digest);
    this.buildId.patch<u64>(BUILD_ID_NOTE_BYTES - sizeof<u64>(), digest.value);
  }

  private append(content: Patchwork): void {
    this.body.push(content);
    this.size += content.size as u32;
  }

  private addSegment(
    type: SegmentType,
    permissions: Permissions,
    offset: u32,
    address: u32,
    size: u32,
    alignment: u32,
    zeros: u32 = 0,
  ): void {
    const segments = this.segments;
    segments.write<u32>(type);
    segments.write<u32>(permissions);
    segments.write<u64>(offset);
    segments.write<u64>(address);
    segments.write<u64>(address); // physical
    segments.write<u64>(size); // in the file
    segments.write<u64>(size + zeros); // in memory
    segments.write<u64>(alignment);
  }

  private writeSectionHeader(writer: ByteWriter, section: Section, name: u32): void {
    writer.write<u32>(name);
    writer.write<u32>(section.type);
    writer.write<u64>(section.flags);
    writer.write<u64>(section.address === 0 ? 0 : section.address - this.bias);
    writer.write<u64>(section.offset);
    writer.write<u64>(section.size);
    writer.write<u32>(section.link);
    writer.write<u32>(section.info);
    writer.write<u64>(section.alignment);
    writer.write<u64>(section.entryBytes);
  }

  private writeFileHeader(entry: u32): ByteWriter {
    const writer = new ByteWriter();
    const segmentCount = (this.segments.length / SEGMENT_HEADER_BYTES) as u16;
    const lastSection = this.sections.length as u16;
    writer.write<u32>(0x464c_457f); // "\x7fELF"
    writer.write<u32>(0x0001_0102); // 64 bits, little-endian, version 1, the System V ABI
    writer.write<u64>(0);
    writer.write<u16>(this.type === FileType.Relocatable ? ET_REL : ET_DYN);
    writer.write<u16>(this.machine);
    writer.write<u32>(1); // version
    writer.write<u64>(entry === 0 ? 0 : entry - this.bias);
    writer.write<u64>(segmentCount > 0 ? FILE_HEADER_BYTES : 0); // where the segment headers start
    writer.write<u64>(this.size); // where the section headers start
    writer.write<u32>(0); // flags
    writer.write<u16>(FILE_HEADER_BYTES);
    writer.write<u16>(segmentCount > 0 ? SEGMENT_HEADER_BYTES : 0);
    writer.write<u16>(segmentCount);
    writer.write<u16>(SECTION_HEADER_BYTES);
    writer.write<u16>(lastSection + 1);
    writer.write<u16>(lastSection); // the sections' names
    writer.bytes(this.segments.start, this.segments.length);
    assert((writer.length as u32) <= this.headerBytes);
    writer.zeros(this.headerBytes - writer.length);
    return writer;
  }
}

/** Appends to a table of strings, and returns the offset. */
export function writeName(strings: ByteWriter, name: string): u32 {
  const offset = strings.length;
  strings.ascii(name);
  strings.byte(0);
  return offset;
}
