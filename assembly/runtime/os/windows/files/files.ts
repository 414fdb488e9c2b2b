// An open file's position, size and storage.

import { load32, load64, stackAllocate, store64 } from "../../../intrinsics";
import { Advice, ErrorCode, Handle, OpenMode, Result, Whence } from "../../types";
import { FILE_TYPE_CHAR, FILE_TYPE_DISK } from "../constants";
import {
  CloseHandle,
  FlushFileBuffers,
  GetConsoleMode,
  GetFileSizeEx,
  PeekNamedPipe,
  SetFilePointerEx,
} from "../dlls/kernel32";
import { lastError } from "../errors";
import { FILE_APPEND_DATA, reopen } from "./entry";
import { changeFile, Information } from "./information";
import { kindOf } from "./kinds";

/** @inline Each transfer is told the mode, so the handle keeps none. */
export function setMode(_handle: Handle, _mode: OpenMode): Result {
  return 0;
}

export function isTerminal(handle: Handle): bool {
  return GetConsoleMode(handle, stackAllocate(4)) !== 0;
}

/** Gives the new position. Windows numbers `Whence` alike. */
export function seek(handle: Handle, offset: i64, whence: Whence): Result {
  const kind = kindOf(handle);
  // The null device stays at 0.
  if (kind !== FILE_TYPE_DISK) return kind === FILE_TYPE_CHAR && !isTerminal(handle) ? 0 : -ErrorCode.InvalidSeek;
  const position = stackAllocate(8);
  return SetFilePointerEx(handle, offset, position, whence) ? (load64(position) as Result) : lastError();
}

function sizeOfFile(handle: Handle): Result {
  const size = stackAllocate(8);
  return GetFileSizeEx(handle, size) ? (load64(size) as Result) : lastError();
}

/** Of a handle that is ready: 1 if it does not tell. */
export function readableBytes(handle: Handle): u64 {
  const kind = kindOf(handle);
  if (kind === FILE_TYPE_DISK) return max<i64>(sizeOfFile(handle) - seek(handle, 0, Whence.Current), 0);
  if (kind === FILE_TYPE_CHAR) return 1;
  const count = stackAllocate(4);
  if (PeekNamedPipe(handle, 0, 0, 0, count, 0)) return load32(count);
  return lastError() === -ErrorCode.BrokenPipe ? 0 : 1;
}

/** Only a handle that may write can flush. A user who can get none has written nothing. */
export function synchronize(handle: Handle): Result {
  // On a pipe, the call would wait for the reader.
  if (kindOf(handle) !== FILE_TYPE_DISK) return -ErrorCode.Invalid;
  const result = flush(handle);
  if (result !== -ErrorCode.Access) return result;
  const writable = reopen(handle, FILE_APPEND_DATA);
  if (writable < 0) return 0;
  const flushed = flush(writable as Handle);
  CloseHandle(writable);
  return flushed;
}

/** @inline */
export function synchronizeData(handle: Handle): Result {
  return synchronize(handle);
}

function flush(handle: Handle): Result {
  return FlushFileBuffers(handle) ? 0 : lastError();
}

export function truncate(handle: Handle, size: u64): Result {
  if ((size as i64) < 0) return -ErrorCode.Invalid;
  const end = stackAllocate(8);
  store64(end, size);
  const result = changeFile(handle, Information.EndOfFile, end, 8);
  // POSIX's answer for a file that is not open for writing.
  return result === -ErrorCode.Access || result === -ErrorCode.BadDescriptor ? -ErrorCode.Invalid : result;
}

/** A file that is not marked as sparse has storage up to its end. */
export function allocateSpace(handle: Handle, offset: u64, length: u64): Result {
  if ((offset as i64) < 0 || (length as i64) <= 0) return -ErrorCode.Invalid;
  const end = (offset + length) as i64;
  if (end < 0) return -ErrorCode.FileTooLarge;
  const size = sizeOfFile(handle);
  return size < 0 || size >= end ? min<Result>(size, 0) : truncate(handle, end);
}

/** Windows takes advice only when a file is opened. */
export function advise(handle: Handle, _offset: u64, _length: u64, _advice: Advice): Result {
  return min<Result>(seek(handle, 0, Whence.Current), 0);
}
