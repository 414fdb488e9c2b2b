// Paths that the host has chosen: those of grants, of the working directory, and in absolute links. Here the system may
// follow links. A guest sees the working directory's drive or share as the root, which is also how Win32 reads `/x`.

import {
  Address,
  copyForward,
  load8,
  load16,
  load64,
  stackAllocate,
  store8,
  store16,
  store64,
} from "../../../intrinsics";
import { behindPrefix, dotsIn, SLASH, textLength } from "../../../support/text";
import { ErrorCode, FileStatus, Handle, MOST_PATH_BYTES, Result } from "../../types";
import { BACKSLASH, OPEN_EXISTING, SHARE_ALL } from "../constants";
import {
  CloseHandle,
  CreateFileW,
  GetCurrentDirectoryW,
  GetFinalPathNameByHandleW,
  GetFullPathNameW,
} from "../dlls/kernel32";
import { lastError } from "../errors";
import { narrow, UNIT_BYTES, widen } from "../wide-text";
import { BASIC_ACCESS, FILE_OPEN, FILE_OPEN_REPARSE_POINT, FILE_READ_DATA, openRelative } from "./entry";
import { isSameOpenFile } from "./identity";
import { attributesOf, FILE_ATTRIBUTE_DIRECTORY } from "./information";
import { COLON, endOfName, nextName, turnBackslashes, widenRelativePath } from "./names";
import { readStatus } from "./status";

/** Stands for a handle of the process's own. */
export const WORKING_DIRECTORY: Handle = -100;

/** A path has no more units than bytes. */
const PATH_UNITS: u32 = MOST_PATH_BYTES;
const PATH_ROOM_BYTES: u32 = PATH_UNITS * UNIT_BYTES;
/** Without it, no directory can be opened. */
const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x200_0000;

// Four units each. With the first in front, a path is taken as it is, and may be longer than 260 units.
/** `\\?\` */
const VERBATIM: u64 = 0x005c_003f_005c_005c;
/** `\\.\` */
const DEVICE: u64 = 0x005c_002e_005c_005c;
/** `UNC\` */
const UNC: u64 = 0x005c_0043_004e_0055;
const PREFIX_BYTES: u32 = 8;

/** By any path of the host's. */
export function openHostDirectory(path: Address): Result {
  const handle = openHostPath(path, FILE_READ_DATA);
  if (handle < 0) return handle;
  const attributes = attributesOf(handle as Handle);
  if (attributes >= 0 && (attributes as u32) & FILE_ATTRIBUTE_DIRECTORY) return handle;
  CloseHandle(handle);
  return -ErrorCode.NotDirectory;
}

function openHostPath(path: Address, access: u32): Result {
  const given = stackAllocate(PATH_ROOM_BYTES);
  const length = widen(path, textLength(path), given, PATH_UNITS - 1);
  if (length <= 0) return length < 0 ? length : -ErrorCode.NoEntry;
  store16(given + (length as u64) * UNIT_BYTES, 0);
  if (length >= 4 && load64(given) === VERBATIM) return openVerbatim(given, access);

  const full = stackAllocate(2 * PREFIX_BYTES + PATH_ROOM_BYTES) + 2 * PREFIX_BYTES;
  const fullLength = GetFullPathNameW(given, PATH_UNITS, full, 0);
  if (fullLength === 0) return lastError();
  if (fullLength >= PATH_UNITS) return -ErrorCode.NameTooLong;
  if (load64(full) === VERBATIM || load64(full) === DEVICE) return openVerbatim(full, access);
  let start = full;
  if (load16(full) === BACKSLASH) {
    // It takes the place of the two backslashes before the server's name.
    start = full + 2 * UNIT_BYTES - PREFIX_BYTES;
    store64(start, UNC);
  }
  store64(start - PREFIX_BYTES, VERBATIM);
  return openVerbatim(start - PREFIX_BYTES, access);
}

function openVerbatim(path: Address, access: u32): Result {
  const handle = CreateFileW(path, access | BASIC_ACCESS, SHARE_ALL, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, 0);
  return (handle as Result) < 0 ? lastError() : (handle as Result);
}

/** Writes its absolute name, in at most `MOST_PATH_BYTES`. Returns false if it has none. */
export function currentDirectory(buffer: Address): bool {
  if (!spellCurrentDirectory(buffer)) return false;
  const rest = endOfRoot(buffer);
  const length = textLength(rest);
  copyForward(buffer, rest, length);
  store8(buffer, SLASH);
  store8(buffer + max<u64>(length, 1), 0);
  return true;
}

/** With its drive or share, and with slashes. */
export function spellCurrentDirectory(buffer: Address): bool {
  const units = stackAllocate(PATH_ROOM_BYTES);
  const count = GetCurrentDirectoryW(PATH_UNITS, units);
  const length = count < PATH_UNITS ? narrow(units, count, buffer, MOST_PATH_BYTES - 1) : 0;
  if (length <= 0) return false;
  store8(buffer + (length as u64), 0);
  turnBackslashes(buffer, length);
  return true;
}

/** Behind `C:`, `//server/share`, `//?/C:` or `//?/UNC/server/share`. */
function endOfRoot(path: Address): Address {
  const share = behindPrefix(path, "//?/UNC/");
  if (share !== 0) return endOfName(nextName(share));
  return load8(path) === SLASH ? endOfName(nextName(path + 2)) : endOfName(path);
}

/** Of the entry itself, even if it is a symbolic link. The name may be `..`, or a grant's with several components. */
export function readEntryStatus(directory: Handle, name: Address, status: FileStatus): Result {
  const isParent = dotsIn(name, textLength(name)) === 2;
  const handle = isParent ? openParent(directory) : inspect(directory, name, FILE_OPEN_REPARSE_POINT);
  if (handle < 0) return handle;
  const result = readStatus(handle as Handle, status);
  CloseHandle(handle);
  return result;
}

/** Whether two paths, each from a directory, lead to one file. */
export function isSameFile(directory: Handle, path: Address, otherDirectory: Handle, otherPath: Address): bool {
  const handle = inspect(directory, path, 0);
  if (handle < 0) return false;
  const other = inspect(otherDirectory, otherPath, 0);
  const isSame = other >= 0 && isSameOpenFile(handle as Handle, other as Handle);
  CloseHandle(handle);
  if (other >= 0) CloseHandle(other);
  return isSame;
}

/** Gives a handle that serves only to read a status. */
function inspect(directory: Handle, path: Address, options: u32): Result {
  if (directory === WORKING_DIRECTORY) return isOnLocalVolume(path) ? openHostPath(path, 0) : -ErrorCode.NoEntry;
  const units = stackAllocate(PATH_ROOM_BYTES);
  const length = dotsIn(path, textLength(path)) === 1 ? 0 : widenRelativePath(path, units, PATH_UNITS);
  return length < 0 ? length : openRelative(directory, units, length as u32, 0, SHARE_ALL, FILE_OPEN, options);
}

/** To look at the target of a link must not make the system log on to a server, or connect to a pipe or a device. */
function isOnLocalVolume(path: Address): bool {
  if (behindPrefix(path, "//") === 0) return true;
  const volume = behindPrefix(path, "//?/");
  if (volume === 0 || load8(endOfName(volume)) !== SLASH) return false;
  return load8(volume + 1) === COLON || behindPrefix(volume, "Volume{") !== 0;
}

/** The system knows `..` only in the text of a path. */
function openParent(directory: Handle): Result {
  const path = stackAllocate(PATH_ROOM_BYTES);
  const length = GetFinalPathNameByHandleW(directory, path, PATH_UNITS, 0);
  if (length === 0 || length >= PATH_UNITS) return -ErrorCode.NoEntry;
  let end = path + length * UNIT_BYTES;
  while (load16(end - UNIT_BYTES) !== BACKSLASH) end -= UNIT_BYTES;
  store16(end, 0);
  return openVerbatim(path, 0);
}

/** @inline What is wrong with a directory that fails with `TooManyFiles`, and what helps. */
export function describeTooManyFiles(): string {
  return "is one open file too many; grant fewer directories";
}
