// The calls on an open file's position, size and storage.

import { Address, store64 } from "../intrinsics";
import { findDescriptor, hostOf, Kind } from "./descriptors";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import { advise, allocateSpace, SEEK_CUR, SEEK_END, seek, synchronize, synchronizeData, truncate } from "./kernel";

/** Linux's number for each of WASI's kinds of advice: normal, sequential, random, will need, don't need, no reuse. */
const LINUX_ADVICE: StaticArray<u8> = [0, 2, 1, 3, 4, 5];

/** WASI numbers `whence` as Linux does. */
export function wasi_fd_seek(instance: Address, number: u32, offset: i64, whence: u32, positionOut: Pointer): Errno {
  if (whence > SEEK_END) return Errno.Invalid;
  const descriptor = findDescriptor(instance, number, Kind.Stream | Kind.File);
  if (descriptor === 0) return Errno.BadDescriptor;
  const out = guestBytes(instance, positionOut, 8);
  const position = seek(hostOf(descriptor), offset, whence);
  if (position >= 0) store64(out, position);
  return errnoOf(position);
}

export function wasi_fd_tell(instance: Address, number: u32, positionOut: Pointer): Errno {
  return wasi_fd_seek(instance, number, 0, SEEK_CUR, positionOut);
}

export function wasi_fd_sync(instance: Address, number: u32): Errno {
  const descriptor = findDescriptor(instance, number, Kind.Any);
  return descriptor === 0 ? Errno.BadDescriptor : errnoOf(synchronize(hostOf(descriptor)));
}

export function wasi_fd_datasync(instance: Address, number: u32): Errno {
  const descriptor = findDescriptor(instance, number, Kind.Any);
  return descriptor === 0 ? Errno.BadDescriptor : errnoOf(synchronizeData(hostOf(descriptor)));
}

export function wasi_fd_filestat_set_size(instance: Address, number: u32, size: u64): Errno {
  const descriptor = findDescriptor(instance, number, Kind.File);
  return descriptor === 0 ? Errno.BadDescriptor : errnoOf(truncate(hostOf(descriptor), size));
}

export function wasi_fd_allocate(instance: Address, number: u32, offset: u64, length: u64): Errno {
  const descriptor = findDescriptor(instance, number, Kind.File);
  return descriptor === 0 ? Errno.BadDescriptor : errnoOf(allocateSpace(hostOf(descriptor), offset, length));
}

export function wasi_fd_advise(instance: Address, number: u32, offset: u64, length: u64, advice: u32): Errno {
  if (advice >= (LINUX_ADVICE.length as u32)) return Errno.Invalid;
  const descriptor = findDescriptor(instance, number, Kind.Stream | Kind.File);
  return descriptor === 0
    ? Errno.BadDescriptor
    : errnoOf(advise(hostOf(descriptor), offset, length, LINUX_ADVICE[advice]));
}
