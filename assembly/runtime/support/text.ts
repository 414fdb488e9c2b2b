// Strings that end with a NUL.

import { Text, Words } from "../../model/abi/record";
import { Address, dataAddress, load8 } from "../intrinsics";

export const SLASH: u32 = 0x2f;
export const EQUALS_SIGN: u32 = 0x3d;
export const DOT: u32 = 0x2e;

export function textLength(text: Address): u64 {
  let length: u64 = 0;
  while (load8(text + length) !== 0) length++;
  return length;
}

/** Of a list of their addresses, up to a 0. */
export function countTexts(list: Words): u64 {
  let count: u64 = 0;
  while (list[count] !== 0) count++;
  return count;
}

/** The bytes of one of the runtime's literals. The build packs them (scripts/byte-strings.mjs), so it has no other use. */
export function textOf(literal: string): Address {
  return dataAddress(changetype<usize>(literal));
}

export function isEmpty(literal: string): bool {
  return load8(textOf(literal)) === 0;
}

export function textEquals(text: Text, bytes: Address, length: u32): bool {
  if (text.length !== length) return false;
  for (let i: u32 = 0; i < length; i++) if (load8(text.start + i) !== load8(bytes + i)) return false;
  return true;
}

/** What follows a literal at the start of a text, or 0 if it starts otherwise. */
export function behindPrefix(text: Address, prefix: string): Address {
  let rest = text;
  for (let at = textOf(prefix); load8(at) !== 0; at++) if (load8(rest++) !== load8(at)) return 0;
  return rest;
}

/** 1 for the name `.`, 2 for `..`, and 0 for any other. */
export function dotsIn(name: Address, length: u64): u64 {
  return length - 1 < 2 && load8(name) === DOT && load8(name + length - 1) === DOT ? length : 0;
}

/** @inline */
export function isSameText(text: Address, other: Address): bool {
  let i: u64 = 0;
  while (load8(text + i) !== 0 && load8(text + i) === load8(other + i)) i++;
  return load8(text + i) === load8(other + i);
}

/** Of ASCII's letters. */
export function lowerCase(byte: u32): u32 {
  return byte - 0x41 < 26 ? byte | 0x20 : byte;
}
