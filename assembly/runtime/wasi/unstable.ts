// The four calls in which `wasi_unstable`, the snapshot before preview 1, has other layouts or constants.

import { Address, copyForward, load32, stackAllocate, store32 } from "../intrinsics";
import { findDescriptor, Kind } from "./descriptors";
import { Errno } from "./errno";
import { wasi_fd_seek } from "./files";
import { guestBytes, Pointer } from "./guest";
import { describeDescriptor, describePath } from "./metadata";
import { pollOnce } from "./poll";
import { Filestat } from "./status";

/** Its `filestat` counts links in 32 bits, in the padding behind the type. */
const FILESTAT_BYTES: u64 = 56;
const LINKS_OFFSET: u64 = 20;
const SIZE_OFFSET: u64 = 24;
/** Its subscription to a clock starts with an identifier, which nothing reads. */
const IDENTIFIER_BYTES: u64 = 8;
const WHENCE_COUNT: u32 = 3;

/** Its order is current, end, start. */
export function wasi_unstable_fd_seek(instance: Address, number: u32, offset: i64, whence: u32, out: Pointer): Errno {
  return whence < WHENCE_COUNT
    ? wasi_fd_seek(instance, number, offset, (whence + 1) % WHENCE_COUNT, out)
    : Errno.Invalid;
}

export function wasi_unstable_fd_filestat_get(instance: Address, number: u32, filestatOut: Pointer): Errno {
  const descriptor = findDescriptor(instance, number, Kind.Any);
  if (descriptor === 0) return Errno.BadDescriptor;
  const out = guestBytes(instance, filestatOut, FILESTAT_BYTES);
  const filestat = stackAllocate(offsetof<Filestat>() as u32);
  return giveFilestat(describeDescriptor(descriptor, filestat), filestat, out);
}

export function wasi_unstable_path_filestat_get(
  instance: Address,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  filestatOut: Pointer,
): Errno {
  const out = guestBytes(instance, filestatOut, FILESTAT_BYTES);
  const filestat = stackAllocate(offsetof<Filestat>() as u32);
  return giveFilestat(describePath(instance, directory, lookupFlags, path, length, filestat), filestat, out);
}

function giveFilestat(errno: Errno, filestat: Address, out: Address): Errno {
  if (errno !== Errno.Success) return errno;
  copyForward(out, filestat, LINKS_OFFSET);
  store32(out + LINKS_OFFSET, load32(filestat + offsetof<Filestat>("links")));
  copyForward(out + SIZE_OFFSET, filestat + offsetof<Filestat>("size"), FILESTAT_BYTES - SIZE_OFFSET);
  return errno;
}

export function wasi_unstable_poll_oneoff(
  instance: Address,
  subscriptions: Pointer,
  eventsOut: Pointer,
  count: u32,
  countOut: Pointer,
): Errno {
  return pollOnce(instance, subscriptions, IDENTIFIER_BYTES, eventsOut, count, countOut);
}
