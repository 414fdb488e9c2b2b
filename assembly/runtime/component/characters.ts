// Reads and writes one character in each form of text.

import { Address, load8, load16, load64, store8, store16 } from "../intrinsics";
import { TextForm } from "./state";

/** In place of a character. */
export const ILL_FORMED: u64 = 0;
const HIGH_BITS: u64 = 0x8080_8080_8080_8080;

/** A character that has been read: its code point, and above that the bytes that it took. */
type Reading = u64;

export function codePointOf(reading: Reading): u32 {
  return reading as u32;
}

export function bytesOf(reading: Reading): u64 {
  return reading >> 32;
}

function readingOf(codePoint: u32, bytes: u32): Reading {
  return ((bytes as u64) << 32) | (codePoint as u64);
}

/** It reads nothing from `end` on, which lies behind `at`. */
export function readCharacter(form: TextForm, at: Address, end: Address): Reading {
  if (form === TextForm.Utf16) return readUtf16(at, end);
  const lead = load8(at);
  return lead < 0x80 || form === TextForm.Latin1 ? readingOf(lead, 1) : readUtf8Sequence(lead, at, end);
}

export function isWellFormed(form: TextForm, start: Address, end: Address): bool {
  for (let at = start; at < end; ) {
    const isAscii = form === TextForm.Utf8 && end - at >= 8 && (load64(at) & HIGH_BITS) === 0;
    const bytes: u64 = isAscii ? 8 : bytesOf(readCharacter(form, at, end));
    if (bytes === 0) return false;
    at += bytes;
  }
  return true;
}

function readUtf16(at: Address, end: Address): Reading {
  const first = load16(at);
  if (!isSurrogate(first)) return readingOf(first, 2);
  if (first >= 0xdc00 || end - at < 4) return ILL_FORMED;
  const low = load16(at + 2) - 0xdc00;
  return low < 0x400 ? readingOf(0x1_0000 + ((first - 0xd800) << 10) + low, 4) : ILL_FORMED;
}

function readUtf8Sequence(lead: u32, at: Address, end: Address): Reading {
  const bytes = clz(~lead << 24);
  if (bytes < 2 || bytes > 4 || (bytes as u64) > end - at) return ILL_FORMED;
  let codePoint = lead & (0x7f >> bytes);
  for (let i: u32 = 1; i < bytes; i++) {
    const next = load8(at + i);
    if ((next & 0xc0) !== 0x80) return ILL_FORMED;
    codePoint = (codePoint << 6) | (next & 0x3f);
  }
  const isScalar = !isSurrogate(codePoint) && codePoint <= 0x10_ffff;
  return isScalar && utf8Bytes(codePoint) === bytes ? readingOf(codePoint, bytes) : ILL_FORMED;
}

function isSurrogate(unit: u32): bool {
  return unit - 0xd800 < 0x800;
}

function utf8Bytes(codePoint: u32): u32 {
  return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x1_0000 ? 3 : 4;
}

/** Returns the bytes that it took, or 0 if the form has no such character. */
export function writeCharacter(form: TextForm, at: Address, codePoint: u32): u32 {
  if (form === TextForm.Utf16) return writeUtf16(at, codePoint);
  if (codePoint < (form === TextForm.Latin1 ? 0x100 : 0x80)) {
    store8(at, codePoint);
    return 1;
  }
  if (form !== TextForm.Utf8) return 0;
  const bytes = utf8Bytes(codePoint);
  let rest = codePoint;
  for (let i = bytes - 1; i > 0; i--, rest >>= 6) store8(at + i, 0x80 | (rest & 0x3f));
  store8(at, (0xf00 >> bytes) | rest);
  return bytes;
}

function writeUtf16(at: Address, codePoint: u32): u32 {
  if (codePoint < 0x1_0000) {
    store16(at, codePoint);
    return 2;
  }
  store16(at, 0xd800 + ((codePoint - 0x1_0000) >> 10));
  store16(at + 2, 0xdc00 + (codePoint & 0x3ff));
  return 4;
}
