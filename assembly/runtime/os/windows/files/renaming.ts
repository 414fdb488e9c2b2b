// Renames entries and makes hard links, with the outcomes that POSIX gives.

import { Address } from "../../../intrinsics";
import { onStack } from "../../../support/records";
import { ErrorCode, FileType, Handle, Result } from "../../types";
import { CSTR_EQUAL, SHARE_ALL } from "../constants";
import { CompareStringOrdinal } from "../dlls/kernel32";
import { closeEntry, DELETE, Entry, FILE_OPEN, findEntry, openNamed } from "./entry";
import { compareOpenFiles, isSameOpenFile, Sameness } from "./identity";
import { FILE_ATTRIBUTE_DIRECTORY, Information, isUnknownRequest } from "./information";
import { Name, readNewName } from "./names";
import { giveName } from "./new-name";
import { checkRemovable, isDirectoryItself, removeOnClose, setAside } from "./removal";

const REPLACE_IF_EXISTS: u32 = 0x1;
/** With `FILE_RENAME_POSIX_SEMANTICS` and `FILE_RENAME_IGNORE_READONLY_ATTRIBUTE`. */
const REPLACE_AS_POSIX: u32 = 0x43;

export function renameAt(oldDirectory: Handle, oldName: Address, newDirectory: Handle, newName: Address): Result {
  if (isDirectoryItself(oldName) || isDirectoryItself(newName)) return -ErrorCode.Busy;
  const source = onStack<Entry>();
  let result = findEntry(source, oldDirectory, oldName, DELETE);
  if (result < 0) return result;
  const target = onStack<Entry>();
  target.directory = newDirectory;
  result = readNewName(target.name, newName);
  if (result >= 0 && target.name.hasSlash && source.type !== FileType.Directory) result = -ErrorCode.NotDirectory;
  return closeEntry(source, result < 0 ? result : renameEntry(source, target));
}

/** The target is not open. */
function renameEntry(source: Entry, target: Entry): Result {
  let result = openNamed(target, 0, SHARE_ALL, FILE_OPEN, 0);
  if (result === -ErrorCode.NoEntry) return move(source, target, Information.Rename, REPLACE_IF_EXISTS);
  if (result < 0) return result;
  const sameness = compareOpenFiles(source.handle, target.handle);
  closeEntry(target, 0);
  // Between two links of one file nothing happens. But one entry can have its name's case changed.
  if (sameness === Sameness.Same)
    return changesCaseOnly(source, target) ? move(source, target, Information.Rename, 0) : 0;
  if (sameness === Sameness.Unknown) {
    // The system still knows whether both names are one entry's, and then needs to replace nothing.
    result = move(source, target, Information.Rename, 0);
    if (result !== -ErrorCode.Exists) return result;
  }
  const isDirectory = source.type === FileType.Directory;
  if (isDirectory !== (target.type === FileType.Directory))
    return isDirectory ? -ErrorCode.NotDirectory : -ErrorCode.IsDirectory;

  // To the system, a link to a directory is a directory.
  if (!((source.attributes | target.attributes) & FILE_ATTRIBUTE_DIRECTORY)) {
    result = move(source, target, Information.RenameEx, REPLACE_AS_POSIX);
    if (!isUnknownRequest(result)) return result;
    result = move(source, target, Information.Rename, REPLACE_IF_EXISTS);
    if (result !== -ErrorCode.Access) return result;
  }
  // If the target were the source after all, the steps would remove it.
  if (sameness === Sameness.Unknown && isSameName(source.name, target.name, true)) return result;
  result = openNamed(target, DELETE, SHARE_ALL, FILE_OPEN, 0);
  return result < 0 ? result : closeEntry(target, replaceInSteps(source, target));
}

/** For a target that is a directory, or else read-only or open. Its name is free for a moment. */
function replaceInSteps(source: Entry, target: Entry): Result {
  let result = checkRemovable(target);
  if (result >= 0) result = setAside(target);
  if (result < 0) return result;
  result = move(source, target, Information.Rename, 0);
  if (result < 0) move(target, target, Information.Rename, 0);
  else removeOnClose(target);
  return result;
}

function move(source: Entry, target: Entry, kind: Information, flags: u32): Result {
  return giveName(source.handle, kind, flags, target.directory, target.name);
}

function changesCaseOnly(source: Entry, target: Entry): bool {
  if (!isSameName(source.name, target.name, true) || isSameName(source.name, target.name, false)) return false;
  return isSameOpenFile(source.directory, target.directory);
}

function isSameName(one: Name, other: Name, ignoresCase: bool): bool {
  return CompareStringOrdinal(one.units, one.length, other.units, other.length, i32(ignoresCase)) === CSTR_EQUAL;
}

export function createLinkAt(oldDirectory: Handle, oldName: Address, newDirectory: Handle, newName: Address): Result {
  const source = onStack<Entry>();
  let result = findEntry(source, oldDirectory, oldName, 0);
  if (result < 0) return result;
  const target = onStack<Entry>();
  const name = target.name;
  target.directory = newDirectory;
  result = readNewName(name, newName);
  if (result < 0) return closeEntry(source, result);
  if (openNamed(target, 0, SHARE_ALL, FILE_OPEN, 0) >= 0) result = closeEntry(target, -ErrorCode.Exists);
  else if (name.hasSlash) result = -ErrorCode.NoEntry;
  else if (source.attributes & FILE_ATTRIBUTE_DIRECTORY) result = -ErrorCode.NotPermitted;
  else result = move(source, target, Information.Link, 0);
  // POSIX's answer for a file system that has no links.
  return closeEntry(source, result === -ErrorCode.NotSupported ? -ErrorCode.NotPermitted : result);
}
