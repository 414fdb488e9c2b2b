// Reads bytes and LEB128 numbers from a stretch of memory. A bad read records a failure and yields 0, and the reader
// then stands at its end, so callers check once per item instead of once per read.

import { FailureKind, fail } from "./failure";

export class ByteReader {
  /** The address of the next byte. */
  cursor: usize = 0;
  end: usize = 0;
  /** Subtracted from an address to give its offset in the file. */
  private origin: usize = 0;

  /** Starts on `size` bytes at `start`, which stood at `fileOffset` in the input. */
  open(start: usize, size: usize, fileOffset: i32): ByteReader {
    this.cursor = start;
    this.end = start + size;
    this.origin = start - (fileOffset as usize);
    return this;
  }

  @inline
  get offset(): i32 {
    return (this.cursor - this.origin) as i32;
  }

  @inline
  get remaining(): usize {
    return this.end - this.cursor;
  }

  @inline
  get atEnd(): bool {
    return this.cursor === this.end;
  }

  /** Records that the bytes here are malformed, and gives up on the rest. */
  reject(message: string): void {
    fail(FailureKind.Malformed, message, this.offset);
    this.cursor = this.end;
  }

  /** The next byte, left unread; 0 at the end. */
  @inline
  peek(): u32 {
    return this.atEnd ? 0 : load<u8>(this.cursor);
  }

  @inline
  byte(): u32 {
    const cursor = this.cursor;
    if (cursor === this.end) return this.rejectEnd();
    this.cursor = cursor + 1;
    return load<u8>(cursor);
  }

  /** Passes over `count` bytes and returns their address, or 0 if there are too few. */
  take(count: usize): usize {
    const start = this.cursor;
    if (count > this.remaining) return this.rejectEnd();
    this.cursor = start + count;
    return start;
  }

  /** A little-endian number of fixed width. */
  fixed<T>(): T {
    const start = this.take(sizeof<T>());
    return start ? load<T>(start) : (0 as T);
  }

  @inline
  unsigned32(): u32 {
    const first = this.byte();
    return first < 0x80 ? first : (this.finishUnsigned(first, 32) as u32);
  }

  unsigned64(): u64 {
    const first = this.byte();
    return first < 0x80 ? first : this.finishUnsigned(first, 64);
  }

  /** A signed number of at most `bits` bits. */
  @inline
  signed(bits: i32): i64 {
    const first = this.byte();
    return first < 0x80 ? ((first as i64) << 57) >> 57 : this.finishSigned(first, bits);
  }

  /** Passes over a number without checking its range. */
  @inline
  skipNumber(): void {
    while (this.byte() >= 0x80);
  }

  private finishUnsigned(first: u32, bits: i32): u64 {
    let value = (first & 0x7f) as u64;
    for (let shift = 7; shift < bits; shift += 7) {
      const byte = this.byte();
      value |= ((byte & 0x7f) as u64) << (shift as u64);
      if (byte >= 0x80) continue;
      if (bits - shift < 7 && byte >> (bits - shift) !== 0) return this.rejectNumber("integer too large");
      return value;
    }
    return this.rejectNumber("integer representation too long");
  }

  private finishSigned(first: u32, bits: i32): i64 {
    let value = (first & 0x7f) as i64;
    for (let shift = 7; shift < bits; shift += 7) {
      const byte = this.byte();
      const payload = ((byte as i32) << 25) >> 25;
      if (byte >= 0x80) {
        value |= ((byte & 0x7f) as i64) << (shift as i64);
        continue;
      }
      const excess = bits - shift < 7 ? payload >> (bits - shift - 1) : 0;
      if (excess !== 0 && excess !== -1) return this.rejectNumber("integer too large");
      return value | ((payload as i64) << (shift as i64));
    }
    return this.rejectNumber("integer representation too long");
  }

  private rejectNumber(message: string): u32 {
    this.reject(message);
    return 0;
  }

  private rejectEnd(): u32 {
    this.reject("unexpected end of section or function");
    return 0;
  }
}
