// The bytes of an output's DWARF, and the fields in them that a linker would have to adjust.

import { ByteWriter } from "../../support/byte-writer";
import { RecordList } from "../../support/record-list";

export const enum DwarfSection {
  Info,
  Abbreviations,
  Lines,
  RangeLists,
  AddressRanges,
  /** Not a section: their number, and the target of an address. */
  Code,
}

/** By `DwarfSection`. */
export const DWARF_SECTION_NAMES: StaticArray<string> = [
  ".debug_info",
  ".debug_abbrev",
  ".debug_line",
  ".debug_rnglists",
  ".debug_aranges",
];

export const DWARF_VERSION: u16 = 5;
export const ADDRESS_BYTES: u32 = 8;

/** A field that holds an address in 64 bits, or an offset in another section in 32. */
@unmanaged
export class DwarfFixup {
  section!: DwarfSection;
  field!: i32;
  target!: DwarfSection;
}

export class DwarfSections {
  /** By `DwarfSection`. */
  readonly contents: ByteWriter[] = [];
  readonly fixups: RecordList<DwarfFixup> = new RecordList<DwarfFixup>();

  constructor() {
    for (let i = 0; i < DwarfSection.Code; i++) this.contents.push(new ByteWriter());
  }

  get size(): i32 {
    return this.contents.reduce<i32>((sum: i32, content: ByteWriter): i32 => sum + content.length, 0);
  }

  writeAddress(section: DwarfSection, address: u64): void {
    this.noteFixup(section, this.contents[section].length, DwarfSection.Code);
    this.contents[section].write<u64>(address);
  }

  writeOffset(section: DwarfSection, target: DwarfSection, offset: i32): void {
    this.noteFixup(section, this.contents[section].length, target);
    this.contents[section].write<i32>(offset);
  }

  noteFixup(section: DwarfSection, field: i32, target: DwarfSection): void {
    const fixup = this.fixups.add();
    fixup.section = section;
    fixup.field = field;
    fixup.target = target;
  }
}

/** Leaves room for the length of what follows, and returns its place for `endLength`. */
export function beginLength(writer: ByteWriter): i32 {
  writer.write<u32>(0);
  return writer.length - sizeof<u32>();
}

export function endLength(writer: ByteWriter, field: i32): void {
  writer.patch<u32>(field, writer.length - field - sizeof<u32>());
}
