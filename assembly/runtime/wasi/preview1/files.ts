// The calls on an open file's position, size and storage.

import { store64 } from "../../intrinsics";
import { allocateSpace } from "../../os/index";
import { Advice, ErrorCode, Whence } from "../../os/types";
import { findDescriptor } from "../descriptors";
import { adviseOnFile, seekInFile, synchronizeDataOfFile, synchronizeFile, truncateFile } from "../files";
import { lockDescriptor, unlockDescriptor } from "../pins";
import { Kind } from "../state";
import { Errno, errorOf, Guest, guestBytes, Pointer, wasiOf } from "./guest";

export function wasi_fd_seek(guest: Guest, number: u32, offset: i64, whence: u32, positionOut: Pointer): Errno {
  if (whence > (Whence.End as u32)) return ErrorCode.Invalid;
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.Stream | Kind.File);
  if (descriptor === null) return ErrorCode.BadDescriptor;
  const out = guestBytes(guest, positionOut, 8);
  lockDescriptor(descriptor);
  const position = seekInFile(descriptor, offset, whence);
  unlockDescriptor(descriptor);
  if (position >= 0) store64(out, position);
  return errorOf(position);
}

export function wasi_fd_tell(guest: Guest, number: u32, positionOut: Pointer): Errno {
  return wasi_fd_seek(guest, number, 0, Whence.Current, positionOut);
}

export function wasi_fd_sync(guest: Guest, number: u32): Errno {
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.Any);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(synchronizeFile(descriptor.handle));
}

export function wasi_fd_datasync(guest: Guest, number: u32): Errno {
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.Any);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(synchronizeDataOfFile(descriptor.handle));
}

export function wasi_fd_filestat_set_size(guest: Guest, number: u32, size: u64): Errno {
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.File);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(truncateFile(descriptor.handle, size));
}

export function wasi_fd_allocate(guest: Guest, number: u32, offset: u64, length: u64): Errno {
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.File);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(allocateSpace(descriptor.handle, offset, length));
}

export function wasi_fd_advise(guest: Guest, number: u32, offset: u64, length: u64, advice: u32): Errno {
  if (advice > (Advice.NoReuse as u32)) return ErrorCode.Invalid;
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.Stream | Kind.File);
  return descriptor === null
    ? ErrorCode.BadDescriptor
    : errorOf(adviseOnFile(descriptor.handle, offset, length, advice));
}
