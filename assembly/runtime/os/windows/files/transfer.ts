// Reads and writes. Windows has no call that takes several buffers of any size, so small ones are joined on the stack.

import { Items } from "../../../../model/abi/record";
import { Address, copyForward, isLibrary, stackAllocate, store64 } from "../../../intrinsics";
import { addressOf, onStack } from "../../../support/records";
import { ErrorCode, Handle, OpenMode, Result, Vector, Whence } from "../../types";
import { INFINITE } from "../constants";
import { PeekNamedPipe, WaitForSingleObject } from "../dlls/kernel32";
import { NtReadFile, NtWriteFile } from "../dlls/ntdll";
import { resultOfStatus } from "../errors";
import { exit } from "../life";
import { processState } from "../state";
import { readConsole } from "./console-input";
import { writeConsole } from "./console-output";
import { seek } from "./files";
import { Outcome } from "./information";

/** Every transfer moves the position, so one at an offset has to put it back. */
export const OFFSETS_DISTURB_POSITION: bool = true;
/** Whether a handle appends is fixed when it is opened, and a guest can switch that. */
export const HANDLES_KEEP_MODE: bool = false;

// This system's own bits of an `OpenMode`.
/** It is no file: a second read could wait although the first has given something. */
export const SEQUENTIAL: OpenMode = OpenMode.FirstOfSystem;
export const CONSOLE: OpenMode = OpenMode.FirstOfSystem << 1;

/** Buffers that fit in this together are one transfer. More would take more of a library's stack. */
const JOINED_BYTES: u32 = 16384;
/** Of one call. */
const MOST_BYTES: u64 = 1 << 30;
/** What a shell reports for a process that SIGPIPE has ended. */
const BROKEN_PIPE_STATUS: i32 = 141;

// In the place of an offset: `FILE_WRITE_TO_END_OF_FILE`, and none.
const AT_END: i64 = -1;
export const AT_POSITION: i64 = -2;

const STATUS_PENDING: i32 = 0x103;
/** A pipe of messages has given a part of one. */
const STATUS_BUFFER_OVERFLOW: u32 = 0x8000_0005;
const STATUS_END_OF_FILE: u32 = 0xc000_0011;

/** From now on, a write that nobody reads fails and does not end the process. */
export function ignoreBrokenPipes(): void {
  processState().files.ignoresBrokenPipes = true;
}

/** @inline */
export function readVectors(handle: Handle, vectors: Items<Vector>, count: u64, mode: OpenMode): Result {
  return transferVectors(handle, vectors, count, mode & ~OpenMode.Write, AT_POSITION);
}

/** @inline */
export function writeVectors(handle: Handle, vectors: Items<Vector>, count: u64, mode: OpenMode): Result {
  return transferVectors(handle, vectors, count, mode | OpenMode.Write, AT_POSITION);
}

/** @inline */
export function readVectorsAt(handle: Handle, vectors: Items<Vector>, count: u64, offset: u64, mode: OpenMode): Result {
  return transferAtOffset(handle, vectors, count, mode & ~OpenMode.Write, offset);
}

/** @inline */
export function writeVectorsAt(
  handle: Handle,
  vectors: Items<Vector>,
  count: u64,
  offset: u64,
  mode: OpenMode,
): Result {
  return transferAtOffset(handle, vectors, count, mode | OpenMode.Write, offset);
}

// From here on, `OpenMode.Write` says which way a transfer goes.

function transferAtOffset(handle: Handle, vectors: Items<Vector>, count: u64, mode: OpenMode, offset: i64): Result {
  if (offset < 0) return -ErrorCode.Invalid;
  const position = seek(handle, 0, Whence.Current);
  if (position < 0) return position;
  const result = transferVectors(handle, vectors, count, mode, offset);
  seek(handle, position, Whence.Start);
  return result;
}

function transferVectors(handle: Handle, vectors: Items<Vector>, count: u64, mode: OpenMode, offset: i64): Result {
  const joined = stackAllocate(JOINED_BYTES);
  const isWrite = (mode & OpenMode.Write) !== 0;
  let done: Result = 0;
  for (let first: u64 = 0; first < count; ) {
    let bytes = vectors[first].length;
    let end = first + 1;
    for (; end < count && bytes + vectors[end].length <= JOINED_BYTES; end++) bytes += vectors[end].length;
    const isJoined = end !== first + 1;
    if (isJoined && isWrite) copyJoined(joined, bytes, vectors, first, true);
    const buffer = isJoined ? joined : vectors[first].start;
    const result = transferBytes(handle, buffer, bytes, mode, offset < 0 ? offset : offset + done);
    if (result < 0) return done !== 0 ? done : result;
    if (isJoined && !isWrite) copyJoined(joined, result, vectors, first, false);
    done += result;
    if ((result as u64) < bytes || (!isWrite && mode & SEQUENTIAL)) break;
    first = end;
  }
  return done;
}

function copyJoined(joined: Address, bytes: u64, vectors: Items<Vector>, first: u64, gathers: bool): void {
  for (let at = joined, i = first; at < joined + bytes; i++) {
    const start = vectors[i].start;
    const length = min(vectors[i].length, joined + bytes - at);
    copyForward(gathers ? at : start, gathers ? start : at, length);
    at += length;
  }
}

export function transferBytes(handle: Handle, buffer: Address, bytes: u64, mode: OpenMode, offset: i64): Result {
  // To write nothing to a pipe would look like its end to the reader.
  if (bytes === 0) return 0;
  const length = min(bytes, MOST_BYTES) as u32;
  const isWrite = (mode & OpenMode.Write) !== 0;
  if (mode & CONSOLE) return isWrite ? writeConsole(handle, buffer, length) : readConsole(handle, buffer, length);
  const appends = isWrite && (mode & (OpenMode.Append | SEQUENTIAL)) === OpenMode.Append;
  let result: Result;
  // A pipe that can still be peeked at has not ended: someone has written nothing to it.
  do result = callSystem(handle, buffer, length, isWrite, appends ? AT_END : offset);
  while (result === 0 && !isWrite && mode & SEQUENTIAL && PeekNamedPipe(handle, 0, 0, 0, 0, 0));
  if (result !== -ErrorCode.BrokenPipe) return result;
  if (!isWrite) return 0;
  // Many programs never look at what a write gives, and count on SIGPIPE to end them.
  if (!isLibrary() && !processState().files.ignoresBrokenPipes) exit(BROKEN_PIPE_STATUS);
  return result;
}

function callSystem(handle: Handle, buffer: Address, length: u32, isWrite: bool, offset: i64): Result {
  const outcome = onStack<Outcome>();
  outcome.status = STATUS_PENDING;
  const offsetCell = stackAllocate(8);
  store64(offsetCell, offset);
  const place = offset === AT_POSITION ? 0 : offsetCell;
  let status = isWrite
    ? NtWriteFile(handle, 0, 0, 0, addressOf(outcome), buffer, length, place, 0)
    : NtReadFile(handle, 0, 0, 0, addressOf(outcome), buffer, length, place, 0);
  // An inherited handle may be an overlapped one. Any transfer on it signals it, so only the outcome says that this is over.
  while (status === STATUS_PENDING) {
    WaitForSingleObject(handle, INFINITE);
    status = outcome.status;
  }
  if (status >= 0 || (status as u32) === STATUS_BUFFER_OVERFLOW) return outcome.count;
  return (status as u32) === STATUS_END_OF_FILE ? 0 : resultOfStatus(status);
}
