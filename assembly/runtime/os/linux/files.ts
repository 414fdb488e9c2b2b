// Open files and streams. No call is ever reported as interrupted.

import { Items } from "../../../model/abi/record";
import { isLibrary, load32, stackAllocate, store64 } from "../../intrinsics";
import { addressOf, onStack } from "../../support/records";
import { textOf } from "../../support/text";
import { Advice, ErrorCode, Handle, OpenMode, Result, Vector, Whence } from "../types";
import { AT_FDCWD, flagsFor, O_APPEND, O_RDWR, openAt } from "./open";
import { maskSignals, SIG_BLOCK, SIG_SETMASK, SIGNAL_SET_BYTES, SIGPIPE } from "./signals";
import { EINTR, fileCall, resultOf, systemCall } from "./system-calls";
import { Timespec, toTimespec } from "./timespec";

/** Whether a transfer at an offset moves the handle's position for a while. */
export const OFFSETS_DISTURB_POSITION: bool = false;
/** Whether a handle knows its `OpenMode`, so that a transfer need not be told. */
export const HANDLES_KEEP_MODE: bool = true;

const F_GETFL: u64 = 3;
const F_SETFL: u64 = 4;
const TCGETS: u64 = 0x5401;
const FIONREAD: u64 = 0x541b;
const TERMIOS_BYTES: u32 = 64;

/** The kernel's number for each `Advice`. */
const ADVICE_NUMBERS: StaticArray<u8> = [0, 2, 1, 3, 4, 5];

export function streamHandle(stream: i32): Handle {
  return stream;
}

/** Puts something empty in the place of the first standard stream that is closed, so that no file can take it. */
export function nullifyStream(): bool {
  return openAt(AT_FDCWD, textOf("/dev/null"), O_RDWR) >= 0;
}

/** Of a handle that others have opened: `OpenMode.Append` or 0, and -1 if it is closed. */
export function inheritedMode(handle: Handle): i32 {
  const flags = systemCall(72, 25, handle, F_GETFL);
  if (flags < 0) return -1;
  return (flags as u64) & O_APPEND ? OpenMode.Append : 0;
}

/** @inline Changes `Append` and `NonBlocking`. The others are fixed when a file is opened. */
export function setMode(handle: Handle, mode: OpenMode): Result {
  return fileCall(72, 25, handle, F_SETFL, flagsFor(mode | OpenMode.Read));
}

/** The kernel frees the descriptor even if the call is interrupted. */
export function closeFile(handle: Handle): Result {
  const outcome = systemCall(3, 57, handle);
  return outcome === -EINTR ? 0 : resultOf(outcome);
}

export function readVectors(handle: Handle, vectors: Items<Vector>, count: u64, _mode: OpenMode): Result {
  return fileCall(19, 65, handle, addressOf(vectors), count);
}

/** @inline A library may not have SIGPIPE ignored, so it takes back the one that its write raises. */
export function writeVectors(handle: Handle, vectors: Items<Vector>, count: u64, _mode: OpenMode): Result {
  if (!isLibrary()) return fileCall(20, 66, handle, addressOf(vectors), count);
  const pipeSignal: u64 = 1 << (SIGPIPE - 1);
  const blocked = maskSignals(SIG_BLOCK, pipeSignal);
  const result = fileCall(20, 66, handle, addressOf(vectors), count);
  if (blocked & pipeSignal) return result;
  // A write that was cut short may have raised it too.
  if (result >= 0 || result === -ErrorCode.BrokenPipe) takePendingSignal(pipeSignal);
  maskSignals(SIG_SETMASK, blocked);
  return result;
}

function takePendingSignal(signals: u64): void {
  const set = stackAllocate(8);
  store64(set, signals);
  systemCall(128, 137, set, 0, addressOf(toTimespec(onStack<Timespec>(), 0)), SIGNAL_SET_BYTES);
}

export function readVectorsAt(
  handle: Handle,
  vectors: Items<Vector>,
  count: u64,
  offset: u64,
  _mode: OpenMode,
): Result {
  return fileCall(295, 69, handle, addressOf(vectors), count, offset);
}

export function writeVectorsAt(
  handle: Handle,
  vectors: Items<Vector>,
  count: u64,
  offset: u64,
  _mode: OpenMode,
): Result {
  return fileCall(296, 70, handle, addressOf(vectors), count, offset);
}

/** Gives the new position. The kernel numbers `Whence` alike. */
export function seek(handle: Handle, offset: i64, whence: Whence): Result {
  return fileCall(8, 62, handle, offset, whence);
}

/** @inline */
export function isTerminal(handle: Handle): bool {
  return systemCall(16, 29, handle, TCGETS, stackAllocate(TERMIOS_BYTES)) >= 0;
}

/** Of a handle that is ready: 1 if it does not tell. */
export function readableBytes(handle: Handle): u64 {
  const count = stackAllocate(4);
  if (systemCall(16, 29, handle, FIONREAD, count) < 0) return 1;
  // The count is negative past a file's end.
  return max<i32>(load32(count) as i32, 0);
}

export function synchronize(handle: Handle): Result {
  return fileCall(74, 82, handle);
}

export function synchronizeData(handle: Handle): Result {
  return fileCall(75, 83, handle);
}

export function truncate(handle: Handle, size: u64): Result {
  return fileCall(77, 46, handle, size);
}

export function allocateSpace(handle: Handle, offset: u64, length: u64): Result {
  return fileCall(285, 47, handle, 0, offset, length);
}

/** @inline */
export function advise(handle: Handle, offset: u64, length: u64, advice: Advice): Result {
  return fileCall(221, 223, handle, offset, length, ADVICE_NUMBERS[advice]);
}

/** @inline Why `nullifyStream` has failed. */
export function describeNoNullStream(): string {
  return "a standard stream is closed, and /dev/null cannot be opened in its place";
}
