// Converts between UTF-8 and the UTF-16 of Windows. Lengths count bytes for the one and units for the other, and no NUL
// is read or written.

import { Address } from "../../intrinsics";
import { Result } from "../types";
import { MultiByteToWideChar, WideCharToMultiByte } from "./dlls/kernel32";
import { lastError } from "./errors";

export const UNIT_BYTES: u32 = 2;
/** What one unit can become. */
export const MOST_BYTES_PER_UNIT: u32 = 3;

const CP_UTF8: u32 = 65001;
const MB_ERR_INVALID_CHARS: u32 = 8;

/** Fails with `IllegalBytes`, or with `NameTooLong` if it has too little room. */
export function widen(text: Address, length: u64, units: Address, room: u32): Result {
  if (length === 0) return 0;
  const count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, length as u32, units, room);
  return count === 0 ? lastError() : (count as Result);
}

/** @inline Puts U+FFFD for what is no UTF-8. There must be room for as many units as there are bytes. */
export function widenLoosely(text: Address, length: u32, units: Address): u32 {
  return MultiByteToWideChar(CP_UTF8, 0, text, length, units, length);
}

/** Puts U+FFFD for half a surrogate pair. Fails with `NameTooLong` if it has too little room. */
export function narrow(units: Address, length: u32, text: Address, room: u32): Result {
  if (length === 0) return 0;
  const count = narrowOrZero(units, length, text, room);
  return count === 0 ? lastError() : (count as Result);
}

/** @inline Gives 0 for a failure. A caller that is sure of its room so keeps the table of errors out of an output. */
export function narrowOrZero(units: Address, length: u32, text: Address, room: u32): u32 {
  return WideCharToMultiByte(CP_UTF8, 0, units, length, text, room, 0, 0);
}
