// Prints the pieces of a value in WAVE, the text format of component values. Compiled code walks the value.

import { Address, load8 } from "../intrinsics";
import { writeBytes } from "../os/index";
import { STANDARD_OUTPUT } from "../os/types";
import { writeF32, writeF64 } from "../report/results";
import { textOf } from "../support/text";
import { bytesOf, codePointOf, readCharacter, writeCharacter } from "./characters";
import { ComponentState, PRINT_BUFFER_BYTES, TextForm } from "./state";

const BACKSLASH: u32 = 0x5c;
const QUOTE: u32 = 0x22;
const APOSTROPHE: u32 = 0x27;
const LONGEST_CHARACTER: u32 = 4;

export function componentFlush(state: ComponentState): void {
  writeBytes(STANDARD_OUTPUT, state.printed, state.printedBytes);
  state.printedBytes = 0;
}

function put(state: ComponentState, codePoint: u32): void {
  if (state.printedBytes + LONGEST_CHARACTER > PRINT_BUFFER_BYTES) componentFlush(state);
  state.printedBytes =
    state.printedBytes + writeCharacter(TextForm.Utf8, state.printed + state.printedBytes, codePoint);
}

/** Up to eight ASCII characters, the first in the lowest byte. */
export function componentPrintPacked(characters: u64, state: ComponentState): void {
  for (let rest = characters; rest !== 0; rest >>= 8) put(state, (rest & 0xff) as u32);
}

export function componentPrintUnsigned(value: u64, state: ComponentState): void {
  putDigits(state, value, 10);
}

export function componentPrintSigned(value: i64, state: ComponentState): void {
  if (value < 0) put(state, 0x2d);
  putDigits(state, value < 0 ? -value : value, 10);
}

function putDigits(state: ComponentState, value: u64, radix: u64): void {
  let scale: u64 = 1;
  while (value / scale >= radix) scale *= radix;
  for (; scale !== 0; scale /= radix) {
    const digit = ((value / scale) % radix) as u32;
    put(state, digit < 10 ? 0x30 + digit : 0x61 + digit - 10);
  }
}

/** The component model has only one NaN. */
export function componentPrintF32(value: f32, state: ComponentState): void {
  componentFlush(state);
  writeF32(F32.isNaN(value) ? f32.NaN : value);
}

export function componentPrintF64(value: f64, state: ComponentState): void {
  componentFlush(state);
  writeF64(F64.isNaN(value) ? f64.NaN : value);
}

export function componentPrintChar(codePoint: u32, state: ComponentState): void {
  put(state, APOSTROPHE);
  putEscaped(state, codePoint);
  put(state, APOSTROPHE);
}

/** Of valid UTF-8. */
export function componentPrintString(start: Address, bytes: u64, state: ComponentState): void {
  put(state, QUOTE);
  for (let at = start; at < start + bytes; ) {
    const reading = readCharacter(TextForm.Utf8, at, start + bytes);
    putEscaped(state, codePointOf(reading));
    at += bytesOf(reading);
  }
  put(state, QUOTE);
}

function putEscaped(state: ComponentState, codePoint: u32): void {
  const isControl = codePoint < 0x20 || codePoint - 0x7f < 0x21;
  if (isControl || codePoint === BACKSLASH || codePoint === QUOTE || codePoint === APOSTROPHE) put(state, BACKSLASH);
  if (!isControl) put(state, codePoint);
  else if (codePoint === 0x09) putText(state, "t");
  else if (codePoint === 0x0a) putText(state, "n");
  else if (codePoint === 0x0d) putText(state, "r");
  else {
    putText(state, "u{");
    putDigits(state, codePoint, 16);
    putText(state, "}");
  }
}

function putText(state: ComponentState, text: string): void {
  for (let at = textOf(text); load8(at) !== 0; at++) put(state, load8(at));
}
