// The entries of directories. A name is a single component, and is never followed if it is a symbolic link.

import { Address, load8 } from "../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../support/records";
import { SLASH } from "../../support/text";
import { ErrorCode, Handle, MOST_PATH_BYTES, OpenMode, Result } from "../types";
import { AT_FDCWD, flagsFor, O_CLOEXEC, openAt, permissionsFor } from "./open";
import { fileCall, systemCall } from "./system-calls";

/** Stands for a handle of the process's own. */
export const WORKING_DIRECTORY: Handle = AT_FDCWD;
/** Whether a symbolic link must be told, when it is made, that it leads to a directory. */
export const LINKS_TELL_DIRECTORIES: bool = false;

const AT_REMOVEDIR: u64 = 0x200;
const DIRECTORY_PERMISSIONS: u64 = 0o777;
const OPENAT2: u64 = 437;
const RESOLVE_NO_MAGICLINKS: u64 = 0x2;
const RESOLVE_BENEATH: u64 = 0x8;

@unmanaged
class OpenHow {
  flags!: u64;
  permissions!: u64;
  resolve!: u64;
}

/** By any path of the host's. */
export function openHostDirectory(path: Address): Result {
  return openAt(AT_FDCWD, path, flagsFor(OpenMode.Read | OpenMode.Directory));
}

/** Writes its absolute name, in at most `MOST_PATH_BYTES`. Returns false if it has none. */
export function currentDirectory(buffer: Address): bool {
  return systemCall(79, 17, buffer, MOST_PATH_BYTES) >= 0 && load8(buffer) === SLASH;
}

/** Never leaves the directory. Fails with `NotImplemented` if the caller must follow the path itself. */
export function openBeneath(directory: Handle, path: Address, mode: OpenMode): Result {
  const how = onStack<OpenHow>();
  how.flags = flagsFor(mode) | O_CLOEXEC;
  how.permissions = permissionsFor(how.flags);
  how.resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS;
  const result = fileCall(OPENAT2, OPENAT2, directory, path, addressOf(how), sizeOf<OpenHow>());
  // Containers refuse calls that they do not know with EPERM, and the kernel gives up if a rename races with `..`.
  // It gives EXDEV for a path that leads out, but also for an absolute link that leads back in.
  const isUndecided =
    result === -ErrorCode.NotPermitted || result === -ErrorCode.WouldBlock || result === -ErrorCode.CrossDevice;
  return isUndecided ? -ErrorCode.NotImplemented : result;
}

export function openEntry(directory: Handle, name: Address, mode: OpenMode): Result {
  return openAt(directory, name, flagsFor(mode | OpenMode.NoFollow));
}

export function createDirectoryAt(directory: Handle, name: Address): Result {
  return fileCall(258, 34, directory, name, DIRECTORY_PERMISSIONS);
}

export function removeAt(directory: Handle, name: Address, isDirectory: bool): Result {
  return fileCall(263, 35, directory, name, isDirectory ? AT_REMOVEDIR : 0);
}

export function renameAt(oldDirectory: Handle, oldName: Address, newDirectory: Handle, newName: Address): Result {
  return fileCall(264, 38, oldDirectory, oldName, newDirectory, newName);
}

export function createLinkAt(oldDirectory: Handle, oldName: Address, newDirectory: Handle, newName: Address): Result {
  return fileCall(265, 37, oldDirectory, oldName, newDirectory, newName);
}

export function createSymbolicLinkAt(
  contents: Address,
  directory: Handle,
  name: Address,
  _isToDirectory: bool,
): Result {
  return fileCall(266, 36, contents, directory, name);
}

/** Writes at most `MOST_PATH_BYTES` and no NUL, and gives their number. */
export function readLinkAt(directory: Handle, name: Address, buffer: Address): Result {
  return fileCall(267, 78, directory, name, buffer, MOST_PATH_BYTES);
}

/** @inline What is wrong with a directory that fails with `TooManyFiles`, and what helps. */
export function describeTooManyFiles(): string {
  return "is one open file too many; raise the limit with `ulimit -n`";
}
