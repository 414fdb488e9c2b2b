// The calls that make, remove, rename and read the entries of directories.

import { Address, copyForward, load8, stackAllocate, store32 } from "../intrinsics";
import { SLASH } from "../text";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import {
  AT_REMOVEDIR,
  linkAt,
  makeDirectoryAt,
  makeSymbolicLinkAt,
  PATH_MAX,
  readLinkAt,
  renameAt,
  unlinkAt,
} from "./kernel";
import { closeLocation, copyPath, directoryOf, Last, LOCATION_BYTES, nameOf } from "./location";
import { locatePath, locateToChange } from "./resolve";
import { checkRemoval } from "./spelling";

function finish(location: Address, result: i64): Errno {
  closeLocation(location);
  return errnoOf(result);
}

export function wasi_path_create_directory(instance: Address, directory: u32, path: Pointer, length: u32): Errno {
  const location = stackAllocate(LOCATION_BYTES);
  const result = locateToChange(instance, location, directory, path, length, Last.Entry);
  return result < 0 ? errnoOf(result) : finish(location, makeDirectoryAt(directoryOf(location), nameOf(location)));
}

function remove(instance: Address, directory: u32, path: Pointer, length: u32, flags: u64): Errno {
  const location = stackAllocate(LOCATION_BYTES);
  const result = locateToChange(instance, location, directory, path, length, Last.Entry);
  if (result < 0) return errnoOf(result);
  checkRemoval(instance, location);
  return finish(location, unlinkAt(directoryOf(location), nameOf(location), flags));
}

export function wasi_path_remove_directory(instance: Address, directory: u32, path: Pointer, length: u32): Errno {
  return remove(instance, directory, path, length, AT_REMOVEDIR);
}

export function wasi_path_unlink_file(instance: Address, directory: u32, path: Pointer, length: u32): Errno {
  return remove(instance, directory, path, length, 0);
}

/** A trap must come before the first path's directory is opened, which a library would leak. */
function checkSecondPath(instance: Address, path: Pointer, length: u32): void {
  guestBytes(instance, path, length);
}

export function wasi_path_rename(
  instance: Address,
  oldDirectory: u32,
  oldPath: Pointer,
  oldLength: u32,
  newDirectory: u32,
  newPath: Pointer,
  newLength: u32,
): Errno {
  checkSecondPath(instance, newPath, newLength);
  const source = stackAllocate(LOCATION_BYTES);
  const target = stackAllocate(LOCATION_BYTES);
  let result = locateToChange(instance, source, oldDirectory, oldPath, oldLength, Last.Entry);
  if (result < 0) return errnoOf(result);
  result = locateToChange(instance, target, newDirectory, newPath, newLength, Last.Entry);
  if (result < 0) return finish(source, result);
  result = renameAt(directoryOf(source), nameOf(source), directoryOf(target), nameOf(target));
  closeLocation(target);
  return finish(source, result);
}

/**
 * Like wasmtime, this refuses to follow a link in the old path's last component. A new name would open
 * a read-only file for writing, so the old path counts as changed too.
 */
export function wasi_path_link(
  instance: Address,
  oldDirectory: u32,
  lookupFlags: u32,
  oldPath: Pointer,
  oldLength: u32,
  newDirectory: u32,
  newPath: Pointer,
  newLength: u32,
): Errno {
  if (lookupFlags !== 0) return Errno.Invalid;
  checkSecondPath(instance, newPath, newLength);
  const source = stackAllocate(LOCATION_BYTES);
  const target = stackAllocate(LOCATION_BYTES);
  let result = locateToChange(instance, source, oldDirectory, oldPath, oldLength, Last.NoFollow);
  if (result < 0) return errnoOf(result);
  result = locateToChange(instance, target, newDirectory, newPath, newLength, Last.Entry);
  if (result < 0) return finish(source, result);
  result = linkAt(directoryOf(source), nameOf(source), directoryOf(target), nameOf(target));
  closeLocation(target);
  return finish(source, result);
}

/** Absolute contents are refused: the guest could never follow them, but another program might. */
export function wasi_path_symlink(
  instance: Address,
  contents: Pointer,
  contentsLength: u32,
  directory: u32,
  path: Pointer,
  length: u32,
): Errno {
  const text = stackAllocate(PATH_MAX);
  const location = stackAllocate(LOCATION_BYTES);
  let result = copyPath(instance, contents, contentsLength, text);
  if (result >= 0 && load8(text) === SLASH) return Errno.NotPermitted;
  if (result >= 0) result = locateToChange(instance, location, directory, path, length, Last.Entry);
  if (result < 0) return errnoOf(result);
  return finish(location, makeSymbolicLinkAt(text, directoryOf(location), nameOf(location)));
}

/** Absolute contents are withheld, since they describe the host's file system. */
export function wasi_path_readlink(
  instance: Address,
  directory: u32,
  path: Pointer,
  length: u32,
  bufferOut: Pointer,
  room: u32,
  usedOut: Pointer,
): Errno {
  const buffer = guestBytes(instance, bufferOut, room);
  const out = guestBytes(instance, usedOut, 4);
  const text = stackAllocate(PATH_MAX);
  const location = stackAllocate(LOCATION_BYTES);
  let result = locatePath(instance, location, directory, path, length, Last.NoFollow);
  if (result < 0) return errnoOf(result);
  result = readLinkAt(directoryOf(location), nameOf(location), text, PATH_MAX);
  closeLocation(location);
  if (result < 0) return errnoOf(result);
  if (result > 0 && load8(text) === SLASH) return Errno.NotPermitted;
  const used = min(result as u32, room);
  copyForward(buffer, text, used);
  store32(out, used);
  return Errno.Success;
}
