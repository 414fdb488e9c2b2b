// The calls that open, make, remove, rename and read the entries of directories.

import { InstanceHeader } from "../../../model/abi/instance-header";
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
import { errorOf, FOLLOW_LINKS, giveCount, guestBytes, guestPath, Pointer, wasiOf } from "./guest";
import { accessFor, RIGHT_TO_ALLOCATE } from "./rights";

/** `oflags` are these bits of an `OpenMode`, shifted down. */
const OPEN_FLAGS: u32 = OpenMode.Create | OpenMode.Directory | OpenMode.Exclusive | OpenMode.Truncate;
const OPEN_FLAGS_SHIFT: u32 = 5;

export function wasi_path_open(
  instance: InstanceHeader,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  openFlags: u32,
  rights: u64,
  _inheritedRights: u64,
  flags: u32,
  numberOut: Pointer,
): ErrorCode {
  if (openFlags > OPEN_FLAGS >> OPEN_FLAGS_SHIFT || flags & ~DESCRIPTOR_FLAGS) return ErrorCode.Invalid;
  const opening = (openFlags << OPEN_FLAGS_SHIFT) as OpenMode;
  if (opening & OpenMode.Directory && opening !== OpenMode.Directory) return ErrorCode.Invalid;
  const out = guestBytes(instance, numberOut, 4);
  const mode = opening | flags | accessFor(rights) | (lookupFlags & FOLLOW_LINKS ? 0 : OpenMode.NoFollow);
  const meansToWrite = (rights & RIGHT_TO_ALLOCATE) !== 0 && opening !== OpenMode.Directory;
  const location = guestPath(instance, onStack<Location>(), directory, path, length);
  return giveCount(openPath(wasiOf(instance), location, mode, meansToWrite), out);
}

export function wasi_path_create_directory(
  instance: InstanceHeader,
  directory: u32,
  path: Pointer,
  length: u32,
): ErrorCode {
  return errorOf(createDirectory(guestPath(instance, onStack<Location>(), directory, path, length)));
}

export function wasi_path_remove_directory(
  instance: InstanceHeader,
  directory: u32,
  path: Pointer,
  length: u32,
): ErrorCode {
  return errorOf(
    removeEntry(wasiOf(instance), guestPath(instance, onStack<Location>(), directory, path, length), true),
  );
}

export function wasi_path_unlink_file(instance: InstanceHeader, directory: u32, path: Pointer, length: u32): ErrorCode {
  return errorOf(
    removeEntry(wasiOf(instance), guestPath(instance, onStack<Location>(), directory, path, length), false),
  );
}

export function wasi_path_rename(
  instance: InstanceHeader,
  oldDirectory: u32,
  oldPath: Pointer,
  oldLength: u32,
  newDirectory: u32,
  newPath: Pointer,
  newLength: u32,
): ErrorCode {
  const source = guestPath(instance, onStack<Location>(), oldDirectory, oldPath, oldLength);
  return errorOf(renameEntry(source, guestPath(instance, onStack<Location>(), newDirectory, newPath, newLength)));
}

/** Like wasmtime, this refuses to follow a link in the old path's last component. */
export function wasi_path_link(
  instance: InstanceHeader,
  oldDirectory: u32,
  lookupFlags: u32,
  oldPath: Pointer,
  oldLength: u32,
  newDirectory: u32,
  newPath: Pointer,
  newLength: u32,
): ErrorCode {
  if (lookupFlags !== 0) return ErrorCode.Invalid;
  const source = guestPath(instance, onStack<Location>(), oldDirectory, oldPath, oldLength);
  return errorOf(createLink(source, guestPath(instance, onStack<Location>(), newDirectory, newPath, newLength)));
}

export function wasi_path_symlink(
  instance: InstanceHeader,
  contents: Pointer,
  contentsLength: u32,
  directory: u32,
  path: Pointer,
  length: u32,
): ErrorCode {
  const text = guestBytes(instance, contents, contentsLength);
  return errorOf(
    createSymbolicLink(text, contentsLength, guestPath(instance, onStack<Location>(), directory, path, length)),
  );
}

export function wasi_path_readlink(
  instance: InstanceHeader,
  directory: u32,
  path: Pointer,
  length: u32,
  bufferOut: Pointer,
  room: u32,
  usedOut: Pointer,
): ErrorCode {
  const buffer = guestBytes(instance, bufferOut, room);
  const out = guestBytes(instance, usedOut, 4);
  return giveCount(
    readSymbolicLink(guestPath(instance, onStack<Location>(), directory, path, length), buffer, room),
    out,
  );
}
