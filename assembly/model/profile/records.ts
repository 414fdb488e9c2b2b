// Reads the records of a profile, one count at a time. docs/profiles.md describes them.

import { ByteReader } from "../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../support/failure";
import {
  BEFORE_CHECKSUM,
  BEFORE_COUNT,
  BEFORE_FIELD,
  EMPTY_CHECKSUM,
  extendChecksum,
  RECORD_END,
  RECORD_START,
} from "../abi/profile";
import { CounterMap, PROFILE_NAME, PROFILE_VERSION } from "./counter-map";

const MOST_DIGITS: usize = 16;
const ADVICE: string = "make a new one with --profile-generate";

export class RecordReader {
  /** These two are set by `nextCount`. */
  counter: i32 = 0;
  count: u64 = 0;
  private readonly reader: ByteReader = new ByteReader();
  private recordStart: usize = 0;
  private readonly fileEnd: usize;

  constructor(
    private readonly file: ArrayBuffer,
    private readonly map: CounterMap,
  ) {
    this.fileEnd = changetype<usize>(file) + file.byteLength;
    this.reader.open(changetype<usize>(file), 0, 0);
  }

  /** Goes on to the next whole record. One that a killed run or a full disk has cut short is passed over. */
  nextRecord(): bool {
    const reader = this.reader;
    while (reader.end < this.fileEnd && !hasFailed()) {
      const start = reader.end;
      let end = start + 1;
      while (end < this.fileEnd && load<u8>(end - 1) !== RECORD_END && load<u8>(end) !== RECORD_START) end++;
      reader.open(start, end - start, (start - changetype<usize>(this.file)) as i32);
      this.recordStart = start;
      this.counter = 0;
      this.readHeader();
      if (load<u8>(end - 1) === RECORD_END) return !hasFailed();
      // What there is of it must be in order, or damage to a record's last byte would go unnoticed.
      while (this.nextCount());
    }
    return false;
  }

  /** False at the record's end, and on failure. */
  nextCount(): bool {
    const reader = this.reader;
    if (reader.peek() === BEFORE_CHECKSUM) this.readChecksum();
    const distance = this.readNumber(BEFORE_FIELD);
    this.count = this.readNumber(BEFORE_COUNT);
    if (reader.atEnd || hasFailed()) return false;
    if (distance >= ((this.map.count - this.counter) as u64)) this.rejectDamage();
    else this.counter += distance as i32;
    return !hasFailed();
  }

  private readHeader(): void {
    const reader = this.reader;
    const header = this.map.header;
    let matched = 0;
    for (; matched < header.length && reader.peek() === (header.charCodeAt(matched) as u32); matched++) reader.byte();
    if (matched === header.length || reader.atEnd) return;
    if (this.recordStart !== changetype<usize>(this.file)) this.rejectLaterHeader();
    else if (matched < PROFILE_NAME.length)
      refuse("the file given as a profile is none; make one with --profile-generate");
    else if (matched < PROFILE_NAME.length + PROFILE_VERSION.length)
      refuse(`the profile is of another version of the format; ${ADVICE}`);
    else refuse(`the profile is of another module; ${ADVICE}`);
  }

  /** Only the checksum tells another module's record from a damaged one. */
  private rejectLaterHeader(): void {
    const reader = this.reader;
    while (!reader.atEnd && reader.peek() !== BEFORE_CHECKSUM) reader.byte();
    if (reader.atEnd) this.rejectDamage();
    else this.readChecksum();
    if (!hasFailed()) this.rejectRecord("the profile has another module's run");
  }

  private readChecksum(): void {
    const reader = this.reader;
    let checksum = EMPTY_CHECKSUM;
    for (let at = this.recordStart; at < reader.cursor; at++) checksum = extendChecksum(checksum, load<u8>(at));
    const stated = this.readNumber(BEFORE_CHECKSUM);
    if (!reader.atEnd && (stated !== checksum || reader.byte() !== RECORD_END)) this.rejectDamage();
  }

  /** In hexadecimal, behind a separator. Only a record that was cut short can end in it. */
  private readNumber(separator: u32): u64 {
    const reader = this.reader;
    if (reader.atEnd) return 0;
    const isSeparated = reader.byte() === separator;
    const start = reader.cursor;
    let value: u64 = 0;
    for (let digit = digitOf(reader.peek()); digit >= 0; digit = digitOf(reader.peek())) {
      value = (value << 4) | (digit as u64);
      reader.byte();
    }
    const length = reader.cursor - start;
    if (!isSeparated || length > MOST_DIGITS || (length === 0 && !reader.atEnd)) this.rejectDamage();
    return value;
  }

  private rejectDamage(): void {
    this.rejectRecord("the profile is damaged");
  }

  private rejectRecord(problem: string): void {
    const offset = this.recordStart - changetype<usize>(this.file);
    refuse(`${problem} in the line that starts at byte ${offset}; remove that line, or ${ADVICE}`);
  }
}

/** @inline Gives -1 for any other byte than those of `0` to `9` and `a` to `f`. */
function digitOf(byte: u32): i32 {
  if (byte - 0x30 < 10) return byte - 0x30;
  return byte - 0x61 < 6 ? ((byte - 0x57) as i32) : -1;
}

function refuse(problem: string): void {
  fail(FailureKind.Usage, problem);
}
