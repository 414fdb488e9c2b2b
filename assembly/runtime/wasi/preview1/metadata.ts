// The calls that read a file's attributes and set its times, by descriptor and by path.

import { Inline, Words } from "../../../model/abi/record";
import { ErrorCode, FileStatus, NewTimes, Result, TimeSource } from "../../os/types";
import { addressOfField, onStack, recordAt, sizeOf } from "../../support/records";
import { findDescriptor, setFileTimes } from "../descriptors";
import { readPathStatus, setPathTimes } from "../entries";
import { statusOfFile } from "../files";
import { Location } from "../location";
import { Kind } from "../state";
import { Errno, errorOf, FOLLOW_LINKS, Guest, guestBytes, guestPath, Pointer, wasiOf } from "./guest";

@unmanaged
class Filestat {
  device!: u64;
  inode!: u64;
  /** One byte, and padding. */
  fileType!: u32;
  /** Padding too, where `wasi_unstable` counts links. */
  narrowLinks!: u32;
  /** The number of links, which `wasi_unstable` leaves out here, and then the `SizeAndTimes`. */
  rest!: Inline<Words>;
}

@unmanaged
class SizeAndTimes {
  size!: u64;
  accessTime!: u64;
  modificationTime!: u64;
  changeTime!: u64;
}

function guestFilestat(guest: Guest, pointer: Pointer, isUnstable: bool): Filestat {
  return recordAt<Filestat>(
    guestBytes(guest, pointer, sizeOf<Filestat>() + (isUnstable ? 0 : 8) + sizeOf<SizeAndTimes>()),
  );
}

function giveStatus(result: Result, status: FileStatus, out: Filestat, isUnstable: bool): Errno {
  if (result < 0) return errorOf(result);
  out.device = status.device;
  out.inode = status.inode;
  out.fileType = status.type;
  out.narrowLinks = isUnstable ? (status.links as u32) : 0;
  if (!isUnstable) out.rest[0] = status.links;
  const end = recordAt<SizeAndTimes>(addressOfField(out.rest[isUnstable ? 0 : 1]));
  end.size = status.size;
  end.accessTime = status.accessTime;
  end.modificationTime = status.modificationTime;
  end.changeTime = status.changeTime;
  return ErrorCode.None;
}

export function wasi_fd_filestat_get(guest: Guest, number: u32, filestatOut: Pointer): Errno {
  return describeDescriptor(guest, number, filestatOut, false);
}

export function describeDescriptor(guest: Guest, number: u32, filestatOut: Pointer, isUnstable: bool): Errno {
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.Any);
  if (descriptor === null) return ErrorCode.BadDescriptor;
  const out = guestFilestat(guest, filestatOut, isUnstable);
  const status = onStack<FileStatus>();
  return giveStatus(statusOfFile(descriptor.handle, status), status, out, isUnstable);
}

export function wasi_path_filestat_get(
  guest: Guest,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  filestatOut: Pointer,
): Errno {
  return describePath(guest, directory, lookupFlags, path, length, filestatOut, false);
}

export function describePath(
  guest: Guest,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  filestatOut: Pointer,
  isUnstable: bool,
): Errno {
  const out = guestFilestat(guest, filestatOut, isUnstable);
  const location = guestPath(guest, onStack<Location>(), directory, path, length);
  const status = onStack<FileStatus>();
  const result = readPathStatus(wasiOf(guest), location, length !== 0, (lookupFlags & FOLLOW_LINKS) !== 0, status);
  return giveStatus(result, status, out, isUnstable);
}

/** `fstflags` are a `TimeSource` in two bits for each time. Returns false if one is not valid. */
function decodeTimes(times: NewTimes, accessTime: u64, modificationTime: u64, flags: u32): bool {
  times.accessSource = flags & 3;
  times.modificationSource = flags >> 2;
  times.accessTime = accessTime;
  times.modificationTime = modificationTime;
  return times.accessSource <= TimeSource.Now && times.modificationSource <= TimeSource.Now;
}

export function wasi_fd_filestat_set_times(
  guest: Guest,
  number: u32,
  accessTime: u64,
  modificationTime: u64,
  flags: u32,
): Errno {
  const times = onStack<NewTimes>();
  if (!decodeTimes(times, accessTime, modificationTime, flags)) return ErrorCode.Invalid;
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.File | Kind.Directory);
  return descriptor === null ? ErrorCode.BadDescriptor : errorOf(setFileTimes(descriptor, times));
}

export function wasi_path_filestat_set_times(
  guest: Guest,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  accessTime: u64,
  modificationTime: u64,
  flags: u32,
): Errno {
  const times = onStack<NewTimes>();
  if (!decodeTimes(times, accessTime, modificationTime, flags)) return ErrorCode.Invalid;
  const location = guestPath(guest, onStack<Location>(), directory, path, length);
  return errorOf(setPathTimes(location, (lookupFlags & FOLLOW_LINKS) !== 0, times));
}
