// COFF's table of symbols, and the strings behind it, which hold the names that are too long for a record.

import { ByteWriter } from "../../../support/byte-writer";
import { Patchwork } from "../../patchwork";

export const SHORT_NAME_BYTES: i32 = 8;
export const UNDEFINED_SECTION: i32 = 0;
export const ABSOLUTE_SECTION: i32 = -1;
const SYMBOL_BYTES: i32 = 18;

/** A storage class in the upper half, and a type. Local names may repeat. */
export const enum SymbolInfo {
  Global = 0x2_0000,
  GlobalFunction = 0x2_0020,
  Local = 0x3_0000,
  LocalFunction = 0x3_0020,
  /** If undefined, it stands for where its library's sections of that name start. */
  Section = 0x68_0000,
}

export class SymbolTable {
  private readonly records: ByteWriter = new ByteWriter();
  private readonly strings: Patchwork = new Patchwork();
  /** The strings that come behind all of `strings`. */
  private readonly lastStrings: ByteWriter = new ByteWriter();

  get count(): i32 {
    return this.records.length / SYMBOL_BYTES;
  }

  /** Offsets count from the word that holds the strings' size. */
  private get nextOffset(): u32 {
    return (sizeof<u32>() as u32) + (this.strings.size as u32) + this.lastStrings.length;
  }

  /** Returns its offset. */
  addString(text: string): u32 {
    const offset = this.nextOffset;
    this.lastStrings.utf8(text);
    this.lastStrings.byte(0);
    return offset;
  }

  /** Takes strings that are each ended by NUL, and returns the offset of the first. */
  addStrings(strings: Patchwork): u32 {
    const offset = this.nextOffset;
    this.strings.moveFrom(this.lastStrings);
    this.strings.repeat(strings);
    return offset;
  }

  /** Returns its index. `value` counts from the start of the section. */
  add(name: string, info: SymbolInfo, section: i32, value: u32): i32 {
    const size = String.UTF8.byteLength(name);
    if (size > SHORT_NAME_BYTES) return this.addNamedAt(this.addString(name), info, section, value);
    this.records.utf8(name);
    this.records.zeros(SHORT_NAME_BYTES - size);
    return this.endRecord(info, section, value);
  }

  addNamedAt(nameOffset: u32, info: SymbolInfo, section: i32, value: u32): i32 {
    this.records.write<u32>(0);
    this.records.write<u32>(nameOffset);
    return this.endRecord(info, section, value);
  }

  finish(): Patchwork {
    this.records.write<u32>(this.nextOffset);
    const table = Patchwork.of(this.records);
    table.repeat(this.strings);
    table.adopt(this.lastStrings);
    return table;
  }

  private endRecord(info: SymbolInfo, section: i32, value: u32): i32 {
    const records = this.records;
    records.write<u32>(value);
    records.write<u16>(section as u16);
    records.write<u16>(info as u16);
    records.byte(info >> 16);
    records.byte(0); // no auxiliary records
    return this.count - 1;
  }
}
