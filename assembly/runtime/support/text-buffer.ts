// Puts strings together in a buffer of a fixed size, one behind the other. What does not fit is cut off.

import { Address, stackAllocate, store8 } from "../intrinsics";
import { moveBytes } from "./bytes";
import { textLength, textOf } from "./text";

@unmanaged
export class TextBuffer {
  /** Of the string at hand. */
  start!: Address;
  next!: Address;
  /** The last byte, which only a NUL may take. */
  last!: Address;
}

export function beginText(text: TextBuffer, start: Address, bytes: u64): void {
  text.start = start;
  text.next = start;
  text.last = start + bytes - 1;
}

export function appendBytes(text: TextBuffer, bytes: Address, count: u64): void {
  const taken = min(count, text.last - text.next);
  moveBytes(text.next, bytes, taken);
  text.next += taken;
}

export function appendText(text: TextBuffer, string: Address): void {
  appendBytes(text, string, textLength(string));
}

export function appendLiteral(text: TextBuffer, literal: string): void {
  appendText(text, textOf(literal));
}

export function appendNumber(text: TextBuffer, value: u64, radix: u64): void {
  const end = stackAllocate(32) + 32;
  const start = spellNumber(end, value, radix);
  appendBytes(text, start, end - start);
}

/** @inline Writes the digits in front of `end`, and gives their start. */
export function spellNumber(end: Address, value: u64, radix: u64): Address {
  let start = end;
  let rest = value;
  do {
    const digit = (rest % radix) as u32;
    store8(--start, digit < 10 ? 0x30 + digit : 0x61 + digit - 10);
    rest /= radix;
  } while (rest !== 0);
  return start;
}

/** Ends the string at hand with a NUL, and gives it. */
export function endText(text: TextBuffer): Address {
  const start = text.start;
  store8(text.next, 0);
  text.next = min(text.next + 1, text.last);
  text.start = text.next;
  return start;
}
