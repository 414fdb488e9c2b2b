// Removes entries. NTFS can do so as POSIX does, since Windows 10 version 1809. Elsewhere a name stays taken until the
// file's last handle is closed, so a file that is open is first given a name that is in nobody's way.

import { Address, fill, load8, stackAllocate, store16, store32 } from "../../../intrinsics";
import { addressOf, onStack, sizeOf } from "../../../support/records";
import { dotsIn, textOf } from "../../../support/text";
import { ErrorCode, FileType, Handle, Result } from "../../types";
import { CloseHandle } from "../dlls/kernel32";
import { UNIT_BYTES } from "../wide-text";
import {
  closeEntry,
  DELETE,
  Entry,
  FILE_OPEN,
  FILE_OPEN_REPARSE_POINT,
  FILE_READ_DATA,
  FILE_SHARE_DELETE,
  FILE_WRITE_ATTRIBUTES,
  findEntry,
  openRelative,
  reopen,
} from "./entry";
import { inodeOf } from "./identity";
import {
  BasicInformation,
  changeFile,
  FILE_ATTRIBUTE_DIRECTORY,
  FILE_ATTRIBUTE_NORMAL,
  FILE_ATTRIBUTE_READONLY,
  Information,
  isUnknownRequest,
} from "./information";
import { endOfName, Name, readNewName } from "./names";
import { giveName } from "./new-name";

/** `FILE_DISPOSITION_DELETE`, `_POSIX_SEMANTICS` and `_IGNORE_READONLY_ATTRIBUTE` */
const REMOVE_AS_POSIX: u32 = 0x13;
/** Bounds the search for a free name, should a file system call every name taken. */
const MOST_NAMES_TRIED: u64 = 4096;

export function removeAt(directory: Handle, name: Address, isDirectory: bool): Result {
  if (isDirectoryItself(name)) return isDirectory ? -ErrorCode.Invalid : -ErrorCode.IsDirectory;
  const entry = onStack<Entry>();
  let result = findEntry(entry, directory, name, DELETE);
  if (result < 0) return result;
  if ((entry.type === FileType.Directory) !== isDirectory)
    return closeEntry(entry, isDirectory ? -ErrorCode.NotDirectory : -ErrorCode.IsDirectory);
  result = removeAsPosix(entry.handle);
  if (!isUnknownRequest(result)) return closeEntry(entry, result);
  if (isOpenElsewhere(entry.handle)) {
    result = checkRemovable(entry);
    if (result < 0) return closeEntry(entry, result);
    // If this fails, the entry still goes, only later.
    setAside(entry);
  }
  return closeEntry(entry, markEntry(entry, true));
}

export function isDirectoryItself(name: Address): bool {
  return dotsIn(name, endOfName(name) - name) !== 0;
}

/** Fails as a removal would, and changes nothing. */
export function checkRemovable(entry: Entry): Result {
  return markEntry(entry, false);
}

export function removeOnClose(entry: Entry): Result {
  const result = removeAsPosix(entry.handle);
  return isUnknownRequest(result) ? markEntry(entry, true) : result;
}

/** In POSIX a file that is read-only can be removed. The attribute is put back, for the file's other names. */
function markEntry(entry: Entry, isMeant: bool): Result {
  const isReadOnly = (entry.attributes & FILE_ATTRIBUTE_READONLY) !== 0;
  const changer = isReadOnly ? reopen(entry.handle, FILE_WRITE_ATTRIBUTES) : -ErrorCode.Invalid;
  if (changer >= 0) setAttributes(changer as Handle, entry.attributes & ~FILE_ATTRIBUTE_READONLY);
  const result = markForRemoval(entry.handle, true);
  if (result >= 0 && !isMeant) markForRemoval(entry.handle, false);
  if (changer >= 0) {
    setAttributes(changer as Handle, entry.attributes);
    CloseHandle(changer);
  }
  return result;
}

/** Renames it, in its directory, to `.removed-` and a free number. Its inode's is likely to be one, unless that is 0. */
export function setAside(entry: Entry): Result {
  const inode = inodeOf(entry.handle);
  const name = onStack<Name>();
  let result: Result = -ErrorCode.Exists;
  for (let tried: u64 = 0; result === -ErrorCode.Exists && tried < MOST_NAMES_TRIED; tried++) {
    spellRemovedName(name, inode + tried);
    result = giveName(entry.handle, Information.Rename, 0, entry.directory, name);
  }
  return result;
}

function spellRemovedName(name: Name, number: u64): void {
  readNewName(name, textOf(".removed-0000000000000000"));
  for (let rest = number, i = name.length - 1; rest !== 0; rest >>= 4, i--)
    store16(name.units + i * UNIT_BYTES, load8(textOf("0123456789abcdef") + (rest & 15)));
}

/** Any handle that can read or write keeps out one that shares neither. */
function isOpenElsewhere(handle: Handle): bool {
  const other = openRelative(handle, 0, 0, FILE_READ_DATA, FILE_SHARE_DELETE, FILE_OPEN, FILE_OPEN_REPARSE_POINT);
  if (other >= 0) CloseHandle(other);
  return other === -ErrorCode.Busy;
}

function removeAsPosix(handle: Handle): Result {
  return setDisposition(handle, Information.DispositionEx, REMOVE_AS_POSIX, 4);
}

function markForRemoval(handle: Handle, isMarked: bool): Result {
  return setDisposition(handle, Information.Disposition, u32(isMarked), 1);
}

function setDisposition(handle: Handle, kind: Information, flags: u32, bytes: u32): Result {
  const cell = stackAllocate(4);
  store32(cell, flags);
  return changeFile(handle, kind, cell, bytes);
}

function setAttributes(handle: Handle, attributes: u32): void {
  const basic = onStack<BasicInformation>();
  fill(addressOf(basic), 0, sizeOf<BasicInformation>());
  // With no bit at all, they would be left alone.
  basic.attributes = (attributes & ~FILE_ATTRIBUTE_DIRECTORY) | FILE_ATTRIBUTE_NORMAL;
  changeFile(handle, Information.Basic, addressOf(basic), sizeOf<BasicInformation>());
}
