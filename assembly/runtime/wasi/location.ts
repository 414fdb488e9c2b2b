// A guest's path on its way to the system: a directory, and a name to look up in it.

import { Bytes, Ref } from "../../model/abi/record";
import { Address, load8, store8 } from "../intrinsics";
import { ErrorCode, Handle, MOST_PATH_BYTES, Result } from "../os/types";
import { behind } from "../support/records";
import { releaseFile } from "./files";
import { Descriptor } from "./state";

/** Room for reading a link, room for links to be put before the path, and the path. */
const BUFFER_BYTES: u32 = 3 * MOST_PATH_BYTES;

@unmanaged
export class Location {
  /** Why the path leads nowhere, or 0. Whatever is then done with the location gives this. */
  failure!: Result;
  /** The guest's own directory, which the path may not leave. */
  base!: Ref<Descriptor>;
  directory!: Handle;
  name!: Address;
  buffer!: Bytes<typeof BUFFER_BYTES>;
}

/** What a call does with the last component of its path. */
export const enum Last {
  /** Makes, removes or renames the entry. It is never followed, even before a slash. */
  Entry,
  /** Looks at it, and follows a symbolic link only before a slash. */
  NoFollow,
  Follow,
  /** Makes a file unless there is one, and follows a symbolic link but for one before a slash. */
  FollowOrCreate,
}

/** Where the path's NUL is. */
export function endOfPath(location: Location): Address {
  return behind(location) - 1;
}

/** @inline Starts a location with a copy of a whole path as its name. It is unconfined, with nothing to close. */
export function beginLocation(location: Location, base: Descriptor, path: Address, length: u32): void {
  rebaseLocation(location, base, endOfPath(location) - length);
  location.failure = copyPath(path, length, location.name);
}

export function rebaseLocation(location: Location, base: Descriptor, path: Address): void {
  location.base = base;
  moveLocation(location, base.handle, path);
}

/** The location takes over the directory. */
export function moveLocation(location: Location, directory: Handle, name: Address): void {
  location.directory = directory;
  location.name = name;
}

/** Passes on the result of what was done there. */
export function closeLocation(location: Location, result: Result): Result {
  if (location.directory !== location.base.handle) releaseFile(location.directory);
  return result;
}

/** Ends the copy with a NUL. */
export function copyPath(source: Address, length: u32, target: Address): Result {
  if (length === 0) return -ErrorCode.NoEntry;
  if (length >= MOST_PATH_BYTES) return -ErrorCode.NameTooLong;
  for (let i: u32 = 0; i < length; i++) {
    const byte = load8(source + i);
    if (byte === 0) return -ErrorCode.Invalid;
    store8(target + i, byte);
  }
  store8(target + length, 0);
  return 0;
}
