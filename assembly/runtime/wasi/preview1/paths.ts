// The calls that open, make, remove, rename and read the entries of directories.

import { ErrorCode, OpenMode } from "../../os/types";
import { onStack } from "../../support/records";
import {
  createDirectory,
  createLink,
  createSymbolicLink,
  openPath,
  readSymbolicLink,
  removeEntry,
  renameEntry,
} from "../entries";
import { Location } from "../location";
import { DESCRIPTOR_FLAGS } from "./descriptors";
import { Errno, errorOf, FOLLOW_LINKS, Guest, giveCount, guestBytes, guestPath, Pointer, wasiOf } from "./guest";
import { accessFor, RIGHT_TO_ALLOCATE } from "./rights";

/** `oflags` are these bits of an `OpenMode`, shifted down. */
const OPEN_FLAGS: u32 = OpenMode.Create | OpenMode.Directory | OpenMode.Exclusive | OpenMode.Truncate;
const OPEN_FLAGS_SHIFT: u32 = 5;

export function wasi_path_open(
  guest: Guest,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  openFlags: u32,
  rights: u64,
  _inheritedRights: u64,
  flags: u32,
  numberOut: Pointer,
): Errno {
  if (openFlags > OPEN_FLAGS >> OPEN_FLAGS_SHIFT || flags & ~DESCRIPTOR_FLAGS) return ErrorCode.Invalid;
  const opening = (openFlags << OPEN_FLAGS_SHIFT) as OpenMode;
  if (opening & OpenMode.Directory && opening !== OpenMode.Directory) return ErrorCode.Invalid;
  const out = guestBytes(guest, numberOut, 4);
  const mode = opening | flags | accessFor(rights) | (lookupFlags & FOLLOW_LINKS ? 0 : OpenMode.NoFollow);
  const meansToWrite = (rights & RIGHT_TO_ALLOCATE) !== 0 && opening !== OpenMode.Directory;
  const location = guestPath(guest, onStack<Location>(), directory, path, length);
  return giveCount(openPath(wasiOf(guest), location, mode, meansToWrite), out);
}

export function wasi_path_create_directory(guest: Guest, directory: u32, path: Pointer, length: u32): Errno {
  return errorOf(createDirectory(guestPath(guest, onStack<Location>(), directory, path, length)));
}

export function wasi_path_remove_directory(guest: Guest, directory: u32, path: Pointer, length: u32): Errno {
  return errorOf(removeEntry(wasiOf(guest), guestPath(guest, onStack<Location>(), directory, path, length), true));
}

export function wasi_path_unlink_file(guest: Guest, directory: u32, path: Pointer, length: u32): Errno {
  return errorOf(removeEntry(wasiOf(guest), guestPath(guest, onStack<Location>(), directory, path, length), false));
}

export function wasi_path_rename(
  guest: Guest,
  oldDirectory: u32,
  oldPath: Pointer,
  oldLength: u32,
  newDirectory: u32,
  newPath: Pointer,
  newLength: u32,
): Errno {
  const source = guestPath(guest, onStack<Location>(), oldDirectory, oldPath, oldLength);
  return errorOf(renameEntry(source, guestPath(guest, onStack<Location>(), newDirectory, newPath, newLength)));
}

/** Like wasmtime, this refuses to follow a link in the old path's last component. */
export function wasi_path_link(
  guest: Guest,
  oldDirectory: u32,
  lookupFlags: u32,
  oldPath: Pointer,
  oldLength: u32,
  newDirectory: u32,
  newPath: Pointer,
  newLength: u32,
): Errno {
  if (lookupFlags !== 0) return ErrorCode.Invalid;
  const source = guestPath(guest, onStack<Location>(), oldDirectory, oldPath, oldLength);
  return errorOf(createLink(source, guestPath(guest, onStack<Location>(), newDirectory, newPath, newLength)));
}

export function wasi_path_symlink(
  guest: Guest,
  contents: Pointer,
  contentsLength: u32,
  directory: u32,
  path: Pointer,
  length: u32,
): Errno {
  const text = guestBytes(guest, contents, contentsLength);
  return errorOf(
    createSymbolicLink(text, contentsLength, guestPath(guest, onStack<Location>(), directory, path, length)),
  );
}

export function wasi_path_readlink(
  guest: Guest,
  directory: u32,
  path: Pointer,
  length: u32,
  bufferOut: Pointer,
  room: u32,
  usedOut: Pointer,
): Errno {
  const buffer = guestBytes(guest, bufferOut, room);
  const out = guestBytes(guest, usedOut, 4);
  return giveCount(readSymbolicLink(guestPath(guest, onStack<Location>(), directory, path, length), buffer, room), out);
}
