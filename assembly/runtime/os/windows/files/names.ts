// Turns a guest's names into the system's. Only a name that every Win32 program takes for an ordinary entry gets through:
// see "Naming Files, Paths, and Namespaces" in Microsoft's documentation.

import { Bytes, Flag } from "../../../../model/abi/record";
import { Address, load8, load16, store8, store16 } from "../../../intrinsics";
import { DOT, dotsIn, lowerCase, SLASH, textLength, textOf } from "../../../support/text";
import { ErrorCode, Result } from "../../types";
import { BACKSLASH, SPACE } from "../constants";
import { UNIT_BYTES, widen } from "../wide-text";

export const COLON: u32 = 0x3a;
export const MOST_NAME_UNITS: u32 = 255;
export const NAME_ROOM_BYTES: u32 = 512;

/** One component. */
@unmanaged
export class Name {
  /** 0 for `.`, the directory itself. */
  length!: u32;
  /** It was followed by a slash, and so has to be a directory's. */
  hasSlash!: Flag;
  units!: Bytes<typeof NAME_ROOM_BYTES>;
}

/** Takes the first component of a path. Fails with `Invalid` or `IllegalBytes` for a name that no entry may be given. */
export function readNewName(name: Name, path: Address): Result {
  const end = endOfName(path);
  name.hasSlash = load8(end) === SLASH;
  name.length = 0;
  if (dotsIn(path, end - path) === 1) return 0;
  const length = widen(path, end - path, name.units, MOST_NAME_UNITS);
  if (length < 0) return length;
  name.length = length as u32;
  return isOrdinary(path, end) ? 0 : -ErrorCode.Invalid;
}

/** Likewise, to look it up: an entry with such a name is not there. */
export function readName(name: Name, path: Address): Result {
  const result = readNewName(name, path);
  return result === -ErrorCode.Invalid || result === -ErrorCode.IllegalBytes ? -ErrorCode.NoEntry : result;
}

/** Of a relative path whose components are dots or ordinary names. Gives the number of units. */
export function widenRelativePath(path: Address, units: Address, room: u32): Result {
  for (let part = path; load8(part) !== 0; part = nextName(part)) {
    const end = endOfName(part);
    if (dotsIn(part, end - part) === 0 && !isOrdinary(part, end)) return -ErrorCode.Invalid;
  }
  const length = widen(path, textLength(path), units, room);
  for (let i: Result = 0; i < length; i++) {
    const unit = units + (i as u64) * UNIT_BYTES;
    if (load16(unit) === SLASH) store16(unit, BACKSLASH);
  }
  return length;
}

export function turnBackslashes(text: Address, length: u64): void {
  for (let at = text; at < text + length; at++) if (load8(at) === BACKSLASH) store8(at, SLASH);
}

export function endOfName(path: Address): Address {
  let end = path;
  while (load8(end) !== 0 && load8(end) !== SLASH) end++;
  return end;
}

/** Behind the first component and its slashes. */
export function nextName(path: Address): Address {
  let next = endOfName(path);
  while (load8(next) === SLASH) next++;
  return next;
}

/** Win32 drops dots and spaces from the end of a name. This also rules out `..`. */
function isOrdinary(start: Address, end: Address): bool {
  if (end === start || load8(end - 1) === DOT || load8(end - 1) === SPACE) return false;
  for (let at = start; at < end; at++) if (isReserved(load8(at))) return false;
  return !isDevice(start, end);
}

/** Controls, the separator, the colon of drives and streams, and the wildcards. */
function isReserved(byte: u32): bool {
  for (let at = textOf('\\:*?"<>|'); load8(at) !== 0; at++) if (load8(at) === byte) return true;
  return byte < SPACE;
}

/** In any case, and with any extension, even behind spaces. */
function isDevice(start: Address, end: Address): bool {
  let stemEnd = start;
  while (stemEnd < end && load8(stemEnd) !== DOT) stemEnd++;
  while (stemEnd > start && load8(stemEnd - 1) === SPACE) stemEnd--;
  const portEnd = withoutDigit(start, stemEnd);
  if (portEnd !== stemEnd) return isAmong(textOf("com/lpt"), start, portEnd);
  return isAmong(textOf("con/prn/aux/nul/conin$/conout$"), start, stemEnd);
}

/** Windows takes ¹, ² and ³ for digits too. */
function withoutDigit(start: Address, end: Address): Address {
  if (end - start < 2) return end;
  if (load8(end - 1) - 0x30 < 10) return end - 1;
  const character = load16(end - 2);
  return character === 0xb9c2 || character === 0xb2c2 || character === 0xb3c2 ? end - 2 : end;
}

/** `words` are in lower case, with slashes between them. */
function isAmong(words: Address, start: Address, end: Address): bool {
  for (let word = words; load8(word) !== 0; word = nextName(word)) {
    let same: u64 = 0;
    while (start + same < end && lowerCase(load8(start + same)) === load8(word + same)) same++;
    if (start + same === end && word + same === endOfName(word)) return true;
  }
  return false;
}
