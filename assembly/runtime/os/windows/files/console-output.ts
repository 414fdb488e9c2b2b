// Shows UTF-8 on a console, whatever its code page. No lock is taken, since a report may have to interrupt a write.

import { Address, atomicExchange32, copyForward, load8, load32, stackAllocate, store32 } from "../../../intrinsics";
import { addressOfField } from "../../../support/records";
import { ErrorCode, Handle, Result } from "../../types";
import { GetConsoleMode, SetConsoleMode, WriteConsoleW } from "../dlls/kernel32";
import { processState } from "../state";
import { UNIT_BYTES, widenLoosely } from "../wide-text";

const PIECE_BYTES: u32 = 2048;
const ESCAPE: u32 = 0x1b;
/** `ENABLE_PROCESSED_OUTPUT` and `ENABLE_VIRTUAL_TERMINAL_PROCESSING` */
const OBEYS_ESCAPES: u32 = 5;

/** The start of a character at the end counts as written, and is shown with the next write. */
export function writeConsole(handle: Handle, bytes: Address, length: u32): Result {
  const state = processState().files;
  const unfinished = addressOfField(state.unfinishedCharacter);
  // With room for a word at its end.
  const piece = stackAllocate(PIECE_BYTES + 4);
  for (let done: u32 = 0; done < length; ) {
    const held = atomicExchange32(unfinished, 0);
    store32(piece, held);
    const taken = min(length - done, PIECE_BYTES - (held >> 24));
    copyForward(piece + (held >> 24), bytes + done, taken);
    done += taken;
    const end = piece + (held >> 24) + taken;
    let wholeEnd = end;
    for (let at = piece; at < end; at++) {
      if (load8(at) === ESCAPE) state.hasWrittenEscape = true;
      if (load8(at) >> 6 !== 2) wholeEnd = at + announcedBytes(load8(at)) > end ? at : end;
    }
    state.unfinishedCharacter = (load32(wholeEnd) & 0xff_ffff) | (((end - wholeEnd) as u32) << 24);
    if (!show(handle, piece, (wholeEnd - piece) as u32, state.hasWrittenEscape)) return -ErrorCode.InputOutput;
  }
  return length;
}

/** @inline A character has as many bytes as its first has leading ones. */
function announcedBytes(first: u32): u32 {
  return first < 0xf8 ? clz<u32>(~(first << 24)) : 0;
}

/** The console's mode outlasts the process, so it is changed for no longer than a write. */
function show(handle: Handle, text: Address, length: u32, mayEscape: bool): bool {
  const cell = stackAllocate(4);
  const mode = mayEscape && GetConsoleMode(handle, cell) ? load32(cell) : OBEYS_ESCAPES;
  const mustSwitch = (mode & OBEYS_ESCAPES) !== OBEYS_ESCAPES;
  if (mustSwitch) SetConsoleMode(handle, mode | OBEYS_ESCAPES);
  let units = stackAllocate(PIECE_BYTES * UNIT_BYTES);
  let left = widenLoosely(text, length, units);
  while (left !== 0 && WriteConsoleW(handle, units, left, cell, 0) && load32(cell) !== 0) {
    units += load32(cell) * UNIT_BYTES;
    left -= load32(cell);
  }
  if (mustSwitch) SetConsoleMode(handle, mode);
  return left === 0;
}
