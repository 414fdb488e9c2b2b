// The four calls in which `wasi_unstable`, the snapshot before preview 1, has other layouts or constants.

import { ErrorCode } from "../../os/types";
import { wasi_fd_seek } from "./files";
import { Errno, Guest, Pointer } from "./guest";
import { describeDescriptor, describePath } from "./metadata";
import { pollOnce } from "./poll";

/** Its subscription to a clock starts with an identifier, which nothing reads. */
const IDENTIFIER_BYTES: u64 = 8;
const WHENCE_COUNT: u32 = 3;

/** Its order is current, end, start. */
export function wasi_unstable_fd_seek(guest: Guest, number: u32, offset: i64, whence: u32, out: Pointer): Errno {
  return whence < WHENCE_COUNT
    ? wasi_fd_seek(guest, number, offset, (whence + 1) % WHENCE_COUNT, out)
    : ErrorCode.Invalid;
}

/** Its `filestat` counts links in 32 bits. */
export function wasi_unstable_fd_filestat_get(guest: Guest, number: u32, filestatOut: Pointer): Errno {
  return describeDescriptor(guest, number, filestatOut, true);
}

export function wasi_unstable_path_filestat_get(
  guest: Guest,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  filestatOut: Pointer,
): Errno {
  return describePath(guest, directory, lookupFlags, path, length, filestatOut, true);
}

export function wasi_unstable_poll_oneoff(
  guest: Guest,
  subscriptions: Pointer,
  eventsOut: Pointer,
  count: u32,
  countOut: Pointer,
): Errno {
  return pollOnce(guest, subscriptions, IDENTIFIER_BYTES, eventsOut, count, countOut);
}
