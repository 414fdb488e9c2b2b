// Text in UTF-8, mostly borrowed from where it lies in the input.

import { ByteWriter } from "./byte-writer";
import { printable } from "./text/printable";

export class Utf8Text {
  constructor(
    readonly start: usize,
    readonly size: i32,
    /** Keeps the bytes alive, unless something else does. */
    readonly owner: ArrayBuffer | null = null,
  ) {}

  static of(text: string): Utf8Text {
    const bytes = String.UTF8.encode(text);
    return new Utf8Text(changetype<usize>(bytes), bytes.byteLength, bytes);
  }

  /** With its controls escaped. The bytes need not be valid. */
  static printable(start: usize, size: i32): Utf8Text {
    if (isPrintableAscii(start, size)) return new Utf8Text(start, size);
    return Utf8Text.of(printable(String.UTF8.decodeUnsafe(start, size)));
  }

  toString(): string {
    return String.UTF8.decodeUnsafe(this.start, this.size);
  }

  /** Ended by NUL. */
  writeTo(writer: ByteWriter): void {
    writer.bytes(this.start, this.size);
    writer.byte(0);
  }
}

export const NO_TEXT: Utf8Text = new Utf8Text(0, 0);

export const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/** Nearly all names are, and so need not be decoded. */
export function isPrintableAscii(start: usize, size: i32): bool {
  return printablePrefix(start, size) === size;
}

/** How many of the first `size` bytes are printable ASCII, before one that is not. */
export function printablePrefix(start: usize, size: i32): i32 {
  let count = 0;
  for (; count + 8 <= size; count += 8) {
    const word = load<u64>(start + count);
    // The top bit of a byte gets set if that is below a space, or from DEL on.
    if (((word - 0x20 * EACH_BYTE) | (word + EACH_BYTE) | word) & (0x80 * EACH_BYTE)) break;
  }
  while (count < size && (load<u8>(start + count) as u32) - 0x20 < 0x5f) count++;
  return count;
}

/** Escapes the controls in what a writer has from `first` on. */
export function makePrintable(writer: ByteWriter, first: i32): void {
  if (isPrintableAscii(writer.start + first, writer.length - first)) return;
  const text = Utf8Text.printable(writer.start + first, writer.length - first);
  writer.length = first;
  writer.bytes(text.start, text.size);
}
