// The calls on an open file's position, size and storage.

import { InstanceHeader } from "../../../model/abi/instance-header";
import { store64 } from "../../intrinsics";
import { advise, allocateSpace, seek, synchronize, synchronizeData, truncate } from "../../os/index";
import { Advice, ErrorCode, Whence } from "../../os/types";
import { findDescriptor } from "../descriptors";
import { Kind } from "../state";
import { errorOf, guestBytes, Pointer, wasiOf } from "./guest";

export function wasi_fd_seek(
  instance: InstanceHeader,
  number: u32,
  offset: i64,
  whence: u32,
  positionOut: Pointer,
): ErrorCode {
  if (whence > (Whence.End as u32)) return ErrorCode.Invalid;
  const descriptor = findDescriptor(wasiOf(instance), number, Kind.Stream | Kind.File);
  if (descriptor === null) return ErrorCode.BadDescriptor;
  const out = guestBytes(instance, positionOut, 8);
  const position = seek(descriptor.handle, offset, whence);
  if (position >= 0) store64(out, position);
  return errorOf(position);
}

export function wasi_fd_tell(instance: InstanceHeader, number: u32, positionOut: Pointer): ErrorCode {
  return wasi_fd_seek(instance, number, 0, Whence.Current, positionOut);
}

export function wasi_fd_sync(instance: InstanceHeader, number: u32): ErrorCode {
  const descriptor = findDescriptor(wasiOf(instance), number, Kind.Any);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(synchronize(descriptor.handle));
}

export function wasi_fd_datasync(instance: InstanceHeader, number: u32): ErrorCode {
  const descriptor = findDescriptor(wasiOf(instance), number, Kind.Any);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(synchronizeData(descriptor.handle));
}

export function wasi_fd_filestat_set_size(instance: InstanceHeader, number: u32, size: u64): ErrorCode {
  const descriptor = findDescriptor(wasiOf(instance), number, Kind.File);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(truncate(descriptor.handle, size));
}

export function wasi_fd_allocate(instance: InstanceHeader, number: u32, offset: u64, length: u64): ErrorCode {
  const descriptor = findDescriptor(wasiOf(instance), number, Kind.File);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(allocateSpace(descriptor.handle, offset, length));
}

export function wasi_fd_advise(
  instance: InstanceHeader,
  number: u32,
  offset: u64,
  length: u64,
  advice: u32,
): ErrorCode {
  if (advice > (Advice.NoReuse as u32)) return ErrorCode.Invalid;
  const descriptor = findDescriptor(wasiOf(instance), number, Kind.Stream | Kind.File);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(advise(descriptor.handle, offset, length, advice));
}
