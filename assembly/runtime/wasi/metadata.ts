// The calls that read a file's attributes and set its times, by descriptor and by path.

import { Address, fill, stackAllocate, store64 } from "../intrinsics";
import { Timespec, writeTimespec } from "./clocks";
import { findDescriptor, hostOf, isReadOnly, Kind } from "./descriptors";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import { AT_SYMLINK_NOFOLLOW, close, ENOENT, O_PATH, setTimesAt } from "./kernel";
import { closeLocation, directoryOf, LOCATION_BYTES, nameOf } from "./location";
import { lastFor, locateToChange, openLocation, routePath } from "./resolve";
import { leadsToGrant } from "./routing";
import { describeFile, Filestat, FileType } from "./status";

const UTIME_NOW: u64 = (1 << 30) - 1;
const UTIME_OMIT: u64 = (1 << 30) - 2;
const TIMES_BYTES: u32 = 2 * (offsetof<Timespec>() as u32);

/** WASI's `fstflags` are two of these, in two bits each: for the time of access, then for that of modification. */
const enum TimeSource {
  Unchanged,
  Given,
  Now,
}

export function wasi_fd_filestat_get(instance: Address, number: u32, filestatOut: Pointer): Errno {
  const descriptor = findDescriptor(instance, number, Kind.Any);
  if (descriptor === 0) return Errno.BadDescriptor;
  return describeDescriptor(descriptor, guestBytes(instance, filestatOut, offsetof<Filestat>()));
}

export function describeDescriptor(descriptor: Address, out: Address): Errno {
  return errnoOf(describeFile(hostOf(descriptor), out));
}

export function wasi_path_filestat_get(
  instance: Address,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  filestatOut: Pointer,
): Errno {
  const out = guestBytes(instance, filestatOut, offsetof<Filestat>());
  return describePath(instance, directory, lookupFlags, path, length, out);
}

export function describePath(
  instance: Address,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  out: Address,
): Errno {
  const location = stackAllocate(LOCATION_BYTES);
  const routing = routePath(instance, location, directory, path, length);
  if (routing === -ENOENT && length !== 0 && leadsToGrant(instance, location)) {
    fill(out, 0, offsetof<Filestat>());
    store64(out + offsetof<Filestat>("fileType"), FileType.Directory);
    return Errno.Success;
  }
  const host = routing < 0 ? routing : openLocation(location, lastFor(lookupFlags), O_PATH);
  if (host < 0) return errnoOf(host);
  const result = describeFile(host as i32, out);
  close(host as i32);
  return errnoOf(result);
}

/** Returns false if the source is not valid. */
function encodeTime(time: Address, source: TimeSource, nanoseconds: u64): bool {
  writeTimespec(time, nanoseconds);
  if (source === TimeSource.Given) return true;
  store64(time + offsetof<Timespec>("nanoseconds"), source === TimeSource.Now ? UTIME_NOW : UTIME_OMIT);
  return source <= TimeSource.Now;
}

function encodeTimes(times: Address, accessTime: u64, modificationTime: u64, flags: u32): bool {
  return (
    encodeTime(times, flags & 3, accessTime) && encodeTime(times + offsetof<Timespec>(), flags >> 2, modificationTime)
  );
}

export function wasi_fd_filestat_set_times(
  instance: Address,
  number: u32,
  accessTime: u64,
  modificationTime: u64,
  flags: u32,
): Errno {
  const times = stackAllocate(TIMES_BYTES);
  if (!encodeTimes(times, accessTime, modificationTime, flags)) return Errno.Invalid;
  const descriptor = findDescriptor(instance, number, Kind.File | Kind.Directory);
  if (descriptor === 0) return Errno.BadDescriptor;
  return isReadOnly(descriptor) ? Errno.ReadOnly : errnoOf(setTimesAt(hostOf(descriptor), 0, times, 0));
}

export function wasi_path_filestat_set_times(
  instance: Address,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  accessTime: u64,
  modificationTime: u64,
  flags: u32,
): Errno {
  const times = stackAllocate(TIMES_BYTES);
  if (!encodeTimes(times, accessTime, modificationTime, flags)) return Errno.Invalid;
  const location = stackAllocate(LOCATION_BYTES);
  let result = locateToChange(instance, location, directory, path, length, lastFor(lookupFlags));
  if (result < 0) return errnoOf(result);
  result = setTimesAt(directoryOf(location), nameOf(location), times, AT_SYMLINK_NOFOLLOW);
  closeLocation(location);
  return errnoOf(result);
}
