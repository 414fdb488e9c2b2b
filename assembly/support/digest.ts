// A 64-bit hash of a stream of bytes, the same however the stream is cut. It detects accidents, not forgeries.

/** 2 to the 64th over the golden ratio: odd, with well-spread bits. */
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/** @inline */
function mix(state: u64, word: u64): u64 {
  return rotl<u64>((state ^ word) * MULTIPLIER, 29);
}

export class Digest {
  private state: u64 = MULTIPLIER;
  private length: u64 = 0;
  /** The bytes past the last multiple of 8. */
  private partial: u64 = 0;

  get value(): u64 {
    return mix(mix(this.state, this.partial), this.length);
  }

  add(start: usize, size: i32): Digest {
    const end = start + size;
    let cursor = start;
    while (cursor < end && (this.length & 7) !== 0) this.addByte(load<u8>(cursor++));
    const wordsEnd = cursor + ((end - cursor) & ~7);
    this.length += wordsEnd - cursor;
    let state = this.state;
    for (; cursor < wordsEnd; cursor += 8) state = mix(state, load<u64>(cursor));
    this.state = state;
    while (cursor < end) this.addByte(load<u8>(cursor++));
    return this;
  }

  addNumber(value: u32): void {
    for (let shift: u32 = 0; shift < 32; shift += 8) this.addByte((value >> shift) as u8);
  }

  /** With its length, so that it cannot run into what follows. */
  addText(text: string): void {
    this.addNumber(text.length);
    this.add(changetype<usize>(text), 2 * text.length);
  }

  addByte(byte: u8): void {
    this.partial = (this.partial << 8) | byte;
    if ((++this.length & 7) !== 0) return;
    this.state = mix(this.state, bswap<u64>(this.partial));
    this.partial = 0;
  }
}
