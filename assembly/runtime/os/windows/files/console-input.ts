// Reads what is typed at a console, as UTF-8. A line ends with a line feed alone. Ctrl+Z drops the rest of its line, and at
// the start of one it is the end of the input.

import { Address, copyForward, load16, load32, stackAllocate, store16 } from "../../../intrinsics";
import { addressOfField } from "../../../support/records";
import { ErrorCode, Handle, Result } from "../../types";
import {
  AcquireSRWLockExclusive,
  GetConsoleMode,
  GetLastError,
  ReadConsoleW,
  ReleaseSRWLockExclusive,
} from "../dlls/kernel32";
import { processState } from "../state";
import { narrow, UNIT_BYTES } from "../wide-text";
import { TYPED_BYTES, TYPED_UNITS, TypedText } from "./state";

const LINE_FEED: u32 = 0x0a;
const CARRIAGE_RETURN: u32 = 0x0d;
const CONTROL_Z: u32 = 0x1a;
const HIGH_SURROGATES: u32 = 0xd800;
const ENABLE_LINE_INPUT: u32 = 2;
/** Ctrl+C has ended the read. */
const ERROR_OPERATION_ABORTED: u32 = 995;

/** Whether a read would give something at once, although the console's queue of events may be empty. */
export function hasTypedText(): bool {
  const typed = processState().files.typed;
  return typed.next !== typed.end || (typed.isInLine && !typed.dropsLine);
}

export function readConsole(handle: Handle, buffer: Address, room: u32): Result {
  const typed = processState().files.typed;
  AcquireSRWLockExclusive(addressOfField(typed.lock));
  let result: Result = typed.end - typed.next;
  if (result === 0) result = refill(handle, typed);
  if (result > 0) {
    result = min<Result>(result, room);
    copyForward(buffer, typed.bytes + typed.next, result);
    typed.next += result as u32;
  }
  ReleaseSRWLockExclusive(addressOfField(typed.lock));
  return result;
}

/** Gives the number of bytes. */
function refill(handle: Handle, typed: TypedText): Result {
  const cell = stackAllocate(4);
  const readsLines = GetConsoleMode(handle, cell) !== 0 && (load32(cell) & ENABLE_LINE_INPUT) !== 0;
  const units = stackAllocate((TYPED_UNITS + 1) * UNIT_BYTES);
  let length: u32 = 0;
  let hasEnded = false;
  while (length === 0 && !hasEnded) {
    store16(units, typed.heldUnit);
    length = u32(typed.heldUnit !== 0);
    const fresh = units + length * UNIT_BYTES;
    if (!ReadConsoleW(handle, fresh, TYPED_UNITS, cell, 0)) return -ErrorCode.InputOutput;
    hasEnded = load32(cell) === 0 && GetLastError() !== ERROR_OPERATION_ABORTED;
    for (let i: u32 = 0; i < load32(cell); i++) {
      const unit = load16(fresh + i * UNIT_BYTES);
      if (readsLines && unit === CONTROL_Z) hasEnded = true;
      if (!readsLines || isKeptInLine(typed, unit)) store16(units + length++ * UNIT_BYTES, unit);
    }
    const last = length === 0 ? 0 : load16(units + (length - 1) * UNIT_BYTES);
    typed.heldUnit = last >> 10 === HIGH_SURROGATES >> 10 ? last : 0;
    if (typed.heldUnit !== 0) length--;
  }
  typed.next = 0;
  typed.end = narrow(units, length, typed.bytes, TYPED_BYTES) as u32;
  return typed.end;
}

/** @inline */
function isKeptInLine(typed: TypedText, unit: u32): bool {
  const isDropped = typed.dropsLine || unit === CONTROL_Z;
  typed.isInLine = unit !== LINE_FEED;
  typed.dropsLine = isDropped && unit !== LINE_FEED;
  return !isDropped && unit !== CARRIAGE_RETURN;
}
