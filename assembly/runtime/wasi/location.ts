// A guest's path on its way to the kernel: a directory, and a name to look up in it.

import { Address, load8, load32, load64, store8, store32, store64 } from "../intrinsics";
import { SLASH } from "../text";
import { findDescriptor, hostOf, Kind, kindOf } from "./descriptors";
import { guestBytes, Pointer } from "./guest";
import { close, EBADF, EINVAL, ENAMETOOLONG, ENOENT, ENOTDIR, PATH_MAX } from "./kernel";

/** Followed by a buffer: room for reading a link, room for links to be put before the path, and the path. */
@unmanaged
class Location {
  name!: u64;
  directory!: i32;
  protected padding!: i32;
  /** The `Descriptor` of the guest's own directory, which the path may not leave. */
  descriptor!: u64;
}

export const LOCATION_BYTES: u32 = (offsetof<Location>() as u32) + 3 * PATH_MAX;

/** What a call does with the last component of its path. */
export const enum Last {
  /** Makes, removes or renames the entry. The kernel never follows it, even before a slash. */
  Entry,
  /** Looks at it, and follows a symbolic link only before a slash. */
  NoFollow,
  Follow,
  /** Makes a file unless there is one, and follows a symbolic link but for one before a slash. */
  FollowOrCreate,
}

export function directoryOf(location: Address): i32 {
  return load32(location + offsetof<Location>("directory"));
}

export function descriptorOf(location: Address): Address {
  return load64(location + offsetof<Location>("descriptor"));
}

export function nameOf(location: Address): Address {
  return load64(location + offsetof<Location>("name"));
}

export function bufferOf(location: Address): Address {
  return location + offsetof<Location>();
}

export function endsWithSlash(location: Address): bool {
  return load8(endOfPath(location) - 1) === SLASH;
}

/** Where the path's NUL is. */
export function endOfPath(location: Address): Address {
  return location + LOCATION_BYTES - 1;
}

/** The location takes over the directory. */
export function moveLocation(location: Address, directory: i32, name: Address): void {
  store32(location + offsetof<Location>("directory"), directory);
  store64(location + offsetof<Location>("name"), name);
}

export function closeLocation(location: Address): void {
  if (directoryOf(location) !== hostOf(descriptorOf(location))) close(directoryOf(location));
}

/** Copies a path out of the guest's memory, and ends it with a NUL. */
export function copyPath(instance: Address, path: Pointer, length: u32, target: Address): i64 {
  const source = guestBytes(instance, path, length);
  if (length === 0) return -ENOENT;
  if (length >= PATH_MAX) return -ENAMETOOLONG;
  for (let i: u32 = 0; i < length; i++) {
    const byte = load8(source + i);
    if (byte === 0) return -EINVAL;
    store8(target + i, byte);
  }
  store8(target + length, 0);
  return 0;
}

export function startLocation(location: Address, descriptor: Address, path: Address): void {
  store64(location + offsetof<Location>("descriptor"), descriptor);
  moveLocation(location, hostOf(descriptor), path);
}

/** Starts a location at one of the guest's directories, with the whole path as its name. It is not yet confined. */
export function beginLocation(instance: Address, location: Address, number: u32, path: Pointer, length: u32): i64 {
  const descriptor = findDescriptor(instance, number, Kind.Directory | Kind.File);
  if (descriptor === 0) return -EBADF;
  if (kindOf(descriptor) !== Kind.Directory) return -ENOTDIR;
  startLocation(location, descriptor, endOfPath(location) - length);
  return copyPath(instance, path, length, nameOf(location));
}
