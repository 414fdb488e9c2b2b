// The kernel's strings, which end with a NUL.

import { Address, load8, store8 } from "./intrinsics";

export const SLASH: u32 = 0x2f;
export const DOT: u32 = 0x2e;

export function textLength(text: Address): u64 {
  let length: u64 = 0;
  while (load8(text + length) !== 0) length++;
  return length;
}

/** Spells out one of the runtime's ASCII strings in `buffer`, and returns that. */
export function encodeText(buffer: Address, text: string): Address {
  for (let i = 0; i < text.length; i++) store8(buffer + i, text.charCodeAt(i));
  store8(buffer + text.length, 0);
  return buffer;
}

/** 1 for the name `.`, 2 for `..`, and 0 for any other. */
export function dotsIn(name: Address, length: u64): u64 {
  return length - 1 < 2 && load8(name) === DOT && load8(name + length - 1) === DOT ? length : 0;
}
