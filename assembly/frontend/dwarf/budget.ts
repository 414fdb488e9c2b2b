// DWARF's tables may share and overlap, so their sizes alone would bound neither the work nor the memory.

import { NO_TEXT, printablePrefix, Utf8Text } from "../../support/utf8-text";

/** A step is an attribute, a record or a byte of a name. Producers' tables take less than two a byte. */
const STEPS_PER_BYTE: i64 = 16;
const LEAST_STEPS: i64 = 1 << 16;
/** Rows, ranges and scopes, of some 16 bytes each. */
const MOST_RECORDS: i32 = 1 << 24;
/** A longer name or path is cut. */
const MOST_TEXT_BYTES: i32 = 4096;
const PAGE_BITS: u64 = 16;

export class ReadingBudget {
  private records: i32 = MOST_RECORDS;
  private steps: i64;

  constructor(sectionBytes: u32) {
    this.steps = (sectionBytes as i64) * STEPS_PER_BYTE + LEAST_STEPS;
  }

  /** Whether there were so many left. */
  @inline
  spend(steps: u32): bool {
    this.steps -= steps;
    return this.steps >= 0;
  }

  @inline
  admitsRecord(): bool {
    return this.spend(1) && --this.records >= 0;
  }

  /** For the address of a string, or 0. */
  textAt(start: usize): Utf8Text {
    if (start === 0 || this.steps < 0) return NO_TEXT;
    // It reads whole words, and so may look past the NUL, but not past the compiler's memory.
    const room = min<u64>(MOST_TEXT_BYTES, ((memory.size() as u64) << PAGE_BITS) - start) as i32;
    const plain = printablePrefix(start, room);
    let size = plain;
    while (size < room && load<u8>(start + size) !== 0) size++;
    if (size === 0 || !this.spend(size)) return NO_TEXT;
    return size === plain ? new Utf8Text(start, size) : Utf8Text.printable(start, size);
  }
}
