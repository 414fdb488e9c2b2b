// Reads a section of DWARF. That is only advice, so a fault in it ends the table at hand, and is no failure.

import { DebugSection, DebugSections } from "./sections";

/** Past its end it reads zeros, and is broken. */
export class Cursor {
  at: usize = 0;
  end: usize = 0;
  isBroken: bool = false;

  constructor(private readonly sections: DebugSections) {}

  @inline
  get hasMore(): bool {
    return this.at < this.end;
  }

  open(section: DebugSection, offset: u64): Cursor {
    this.at = this.sections.starts[section];
    this.end = this.at + this.sections.sizes[section];
    this.isBroken = false;
    this.skip(offset);
    return this;
  }

  /** Reads a length, and ends so far behind it. That breaks it for DWARF's 64-bit format. */
  enterTable(): void {
    const length = this.fixed(4);
    if (length <= ((this.end - this.at) as u64)) this.end = this.at + (length as usize);
    else this.abandon();
  }

  abandon(): u32 {
    this.at = this.end;
    this.isBroken = true;
    return 0;
  }

  @inline
  skip(count: u64): void {
    if (count <= ((this.end - this.at) as u64)) this.at += count as usize;
    else this.abandon();
  }

  @inline
  byte(): u32 {
    return this.at < this.end ? (load<u8>(this.at++) as u32) : this.abandon();
  }

  /** Of more than eight bytes, the first eight. */
  @inline
  fixed(bytes: u32): u64 {
    const start = this.at;
    if (bytes - 1 >= 8 || this.end - start < 8) return this.fixedByBytes(bytes);
    this.at = start + bytes;
    return load<u64>(start) & (u64.MAX_VALUE >> (64 - 8 * bytes));
  }

  @inline
  unsigned(): u64 {
    const first = this.byte();
    return first < 0x80 ? (first as u64) : this.finishNumber(first, false);
  }

  signed(): i64 {
    return this.finishNumber(this.byte(), true) as i64;
  }

  /** Passes a string, and returns its address or 0. */
  string(): usize {
    const start = this.at;
    while (this.byte() !== 0);
    return this.isBroken ? 0 : start;
  }

  private fixedByBytes(bytes: u32): u64 {
    const start = this.at;
    if ((bytes as usize) > this.end - start) return this.abandon();
    this.at = start + bytes;
    let value: u64 = 0;
    for (let i = min<u32>(bytes, 8); i > 0; i--) value = (value << 8) | load<u8>(start + i - 1);
    return value;
  }

  private finishNumber(first: u32, isSigned: bool): u64 {
    let value = (first & 0x7f) as u64;
    let shift: u64 = 7;
    for (let byte = first; byte >= 0x80; shift += 7) {
      if (shift >= 64) return this.abandon();
      byte = this.byte();
      value |= ((byte & 0x7f) as u64) << shift;
    }
    return isSigned && shift < 64 ? ((((value << (64 - shift)) as i64) >> ((64 - shift) as i64)) as u64) : value;
  }
}
