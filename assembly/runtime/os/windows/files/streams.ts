// The standard streams.

import { Address, stackAllocate, store64 } from "../../../intrinsics";
import { Handle, OpenMode, STANDARD_ERROR, STANDARD_INPUT } from "../../types";
import { FILE_TYPE_DISK, FILE_TYPE_UNKNOWN, OPEN_EXISTING, SHARE_ALL } from "../constants";
import { CreateFileW, GetStdHandle, SetStdHandle } from "../dlls/kernel32";
import { isTerminal } from "./files";
import { noteInherited } from "./kinds";
import { AT_POSITION, CONSOLE, SEQUENTIAL, transferBytes } from "./transfer";

/** The numbers of the other two count down from it. */
const STD_INPUT_HANDLE: i32 = -10;
const GENERIC_READ_AND_WRITE: u32 = 0xc000_0000;
/** "NUL", and its end, in UTF-16. */
const NULL_DEVICE: u64 = 0x004c_0055_004e;

/** A number past the standard ones is a handle already. */
export function streamHandle(stream: i32): Handle {
  return stream > STANDARD_ERROR ? stream : (GetStdHandle(STD_INPUT_HANDLE - stream) as Handle);
}

/** Puts something empty in the place of the first standard stream that is closed or missing. */
export function nullifyStream(): bool {
  let stream = STANDARD_INPUT;
  while (stream < STANDARD_ERROR && inheritedMode(streamHandle(stream)) >= 0) stream++;
  const name = stackAllocate(8);
  store64(name, NULL_DEVICE);
  const handle = CreateFileW(name, GENERIC_READ_AND_WRITE, SHARE_ALL, 0, OPEN_EXISTING, 0, 0);
  return (handle as Handle) > 0 && SetStdHandle(STD_INPUT_HANDLE - stream, handle) !== 0;
}

/** Of a handle that others have opened, and -1 if it is closed. One that may only append does so by itself. */
export function inheritedMode(handle: Handle): i32 {
  const kind = noteInherited(handle);
  if (kind === FILE_TYPE_UNKNOWN) return -1;
  if (kind === FILE_TYPE_DISK) return 0;
  return isTerminal(handle) ? SEQUENTIAL | CONSOLE : SEQUENTIAL;
}

/** Writes all the bytes to a standard stream, unless that fails. */
export function writeBytes(stream: i32, bytes: Address, count: u64): void {
  transferFully(stream, bytes, count, OpenMode.Write);
}

/** Returns false if a standard stream fails or ends before it has given so much. */
export function readFully(stream: i32, buffer: Address, count: u64): bool {
  return transferFully(stream, buffer, count, OpenMode.Read);
}

function transferFully(stream: i32, buffer: Address, count: u64, direction: OpenMode): bool {
  const handle = streamHandle(stream);
  const mode = inheritedMode(handle);
  for (let done: u64 = 0; done < count; ) {
    const result = mode < 0 ? 0 : transferBytes(handle, buffer + done, count - done, mode | direction, AT_POSITION);
    if (result <= 0) return false;
    done += result as u64;
  }
  return true;
}

/** @inline Why `nullifyStream` has failed. */
export function describeNoNullStream(): string {
  return "a standard stream is closed, and NUL cannot be opened in its place";
}
