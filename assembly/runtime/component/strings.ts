// Converts a string between two encodings, with just the calls of `realloc` that the canonical ABI prescribes: room for
// the likely size, then for the worst if a character does not fit, then for what was used. The runtime cannot call a
// guest, so compiled code makes each call that the `StringRequest` describes, and checks the room that it gets.
//
// A `realloc` in the source's own memory could change the source. So no step relies on what an earlier one has read.

import { StringEncoding, StringRequest, UTF16_TAG, Violation } from "../../model/abi/component";
import { Address, load8, load16, store8, store16 } from "../intrinsics";
import { bytesOf, codePointOf, ILL_FORMED, isWellFormed, readCharacter, writeCharacter } from "./characters";
import { ComponentState, Conversion, ConversionStage, TextForm, violate } from "./state";

export function componentCheckUtf8(state: ComponentState, start: Address, bytes: u64): void {
  check(state, TextForm.Utf8, start, start + bytes);
}

function check(state: ComponentState, form: TextForm, start: Address, end: Address): void {
  if (!isWellFormed(form, start, end)) violate(state, form === TextForm.Utf8 ? Violation.BadUtf8 : Violation.BadUtf16);
}

function read(state: ComponentState, form: TextForm, at: Address, end: Address): u64 {
  const reading = readCharacter(form, at, end);
  if (reading === ILL_FORMED) violate(state, form === TextForm.Utf8 ? Violation.BadUtf8 : Violation.BadUtf16);
  return reading;
}

/** `length` is as the source gave it. Its bounds have been checked, and not both encodings are UTF-8. */
export function componentBeginString(
  state: ComponentState,
  start: Address,
  length: u32,
  from: StringEncoding,
  to: StringEncoding,
): void {
  const isTagged = from === StringEncoding.Compact && (length & UTF16_TAG) !== 0;
  const isUtf16 = isTagged || from === StringEncoding.Utf16;
  const units = isTagged ? length ^ UTF16_TAG : length;
  const narrows = isTagged && to === StringEncoding.Compact;
  const startsWide = narrows || to === StringEncoding.Utf16;
  const conversion = state.conversion;
  conversion.cursor = start;
  conversion.end = start + (isUtf16 ? 2 * units : units);
  conversion.sourceUnits = units;
  conversion.writtenBytes = 0;
  conversion.source = isUtf16 ? TextForm.Utf16 : from === StringEncoding.Utf8 ? TextForm.Utf8 : TextForm.Latin1;
  conversion.target = startsWide ? TextForm.Utf16 : to === StringEncoding.Utf8 ? TextForm.Ascii : TextForm.Latin1;
  conversion.encoding = to;
  conversion.stage = narrows ? ConversionStage.Narrowing : ConversionStage.Writing;
  if (conversion.source !== TextForm.Latin1) check(state, conversion.source, start, conversion.end);
  state.request.oldBytes = 0;
  state.request.alignment = to === StringEncoding.Utf8 ? 1 : 2;
  state.request.bytes = startsWide ? 2 * units : units;
}

/** `room` is what the last request got. Returns whether there is another. */
export function componentContinueString(state: ComponentState, room: Address): bool {
  const conversion = state.conversion;
  if (conversion.stage === ConversionStage.Done) return false;
  if (conversion.stage === ConversionStage.Widening) widen(conversion, room);
  if (!convert(state, room)) {
    const isLatin1 = conversion.target === TextForm.Latin1;
    conversion.target = isLatin1 ? TextForm.Utf16 : TextForm.Utf8;
    if (isLatin1) conversion.stage = ConversionStage.Widening;
    return resize(state.request, conversion.sourceUnits * (!isLatin1 && conversion.source === TextForm.Utf16 ? 3 : 2));
  }
  const isNarrowed = conversion.stage === ConversionStage.Narrowing && narrow(conversion, room);
  const bytes = conversion.writtenBytes;
  const tag = conversion.encoding === StringEncoding.Compact ? UTF16_TAG : 0;
  conversion.stage = ConversionStage.Done;
  state.request.length = conversion.target === TextForm.Utf16 ? (bytes / 2) | tag : bytes;
  if (isNarrowed) state.request.alignment = 1;
  return (isNarrowed || bytes < state.request.bytes) && resize(state.request, bytes);
}

function resize(request: StringRequest, bytes: u32): bool {
  request.oldBytes = request.bytes;
  request.bytes = bytes;
  return true;
}

/** Returns false at a character that the target's form does not have. */
function convert(state: ComponentState, room: Address): bool {
  const conversion = state.conversion;
  const source = conversion.source;
  const target = conversion.target;
  const end = conversion.end;
  let cursor = conversion.cursor;
  let written = conversion.writtenBytes;
  while (cursor < end) {
    const reading = read(state, source, cursor, end);
    const bytes = writeCharacter(target, room + written, codePointOf(reading));
    if (bytes === 0) break;
    written += bytes;
    cursor += bytesOf(reading);
  }
  conversion.cursor = cursor;
  conversion.writtenBytes = written;
  return cursor === end;
}

function widen(conversion: Conversion, room: Address): void {
  for (let i = conversion.writtenBytes; i > 0; i--) store16(room + 2 * (i - 1), load8(room + i - 1));
  conversion.writtenBytes = 2 * conversion.writtenBytes;
}

/** Turns UTF-16 into Latin-1 in place, if all of it fits. */
function narrow(conversion: Conversion, room: Address): bool {
  const units = conversion.writtenBytes / 2;
  for (let i: u32 = 0; i < units; i++) if (load16(room + 2 * i) > 0xff) return false;
  for (let i: u32 = 0; i < units; i++) store8(room + i, load8(room + 2 * i));
  conversion.writtenBytes = units;
  conversion.target = TextForm.Latin1;
  return true;
}
