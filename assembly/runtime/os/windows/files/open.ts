// Opens a guest's files, and makes its directories, with the outcomes that POSIX gives.

import { Address, load8 } from "../../../intrinsics";
import { onStack } from "../../../support/records";
import { dotsIn } from "../../../support/text";
import { ErrorCode, FileType, Handle, OpenMode, Result } from "../../types";
import { SHARE_ALL } from "../constants";
import { CloseHandle } from "../dlls/kernel32";
import {
  closeEntry,
  Entry,
  FILE_APPEND_DATA,
  FILE_CREATE,
  FILE_DIRECTORY_FILE,
  FILE_OPEN,
  FILE_OPEN_IF,
  FILE_READ_DATA,
  FILE_TRAVERSE,
  FILE_WRITE_ATTRIBUTES,
  FILE_WRITE_DATA,
  FILE_WRITE_THROUGH,
  openNamed,
  openRelative,
  reopen,
} from "./entry";
import { truncate } from "./files";
import { isSameOpenFile } from "./identity";
import { FILE_ATTRIBUTE_REPARSE_POINT } from "./information";
import { endOfName, nextName, readName, readNewName } from "./names";

/** Goes down a path of plain names, one at a time. Fails with `NotImplemented` at anything else, such as a link. */
export function openBeneath(directory: Handle, path: Address, mode: OpenMode): Result {
  const entry = onStack<Entry>();
  let parent = directory;
  let name = path;
  while (true) {
    const end = endOfName(name);
    const isLast = load8(end) === 0;
    const isPlain = dotsIn(name, end - name) !== 2 && (isLast || load8(nextName(name)) !== 0);
    entry.type = FileType.Unknown;
    let result: Result = -ErrorCode.NotImplemented;
    if (isPlain) result = openAs(entry, parent, name, isLast ? mode : OpenMode.Directory);
    if (parent !== directory) CloseHandle(parent);
    if ((entry.type as FileType) === FileType.SymbolicLink && !(isLast && mode & OpenMode.NoFollow))
      return result < 0 ? -ErrorCode.NotImplemented : closeEntry(entry, -ErrorCode.NotImplemented);
    if (result < 0 || isLast) return result;
    parent = result as Handle;
    name = nextName(name);
  }
}

export function openEntry(directory: Handle, name: Address, mode: OpenMode): Result {
  return openAs(onStack<Entry>(), directory, name, mode);
}

export function createDirectoryAt(directory: Handle, name: Address): Result {
  const entry = onStack<Entry>();
  const result = createEntry(entry, directory, name, 0, SHARE_ALL, FILE_DIRECTORY_FILE);
  return result < 0 ? result : closeEntry(entry, 0);
}

/** Opens an entry that must be new. */
export function createEntry(
  entry: Entry,
  directory: Handle,
  name: Address,
  access: u32,
  sharing: u32,
  options: u32,
): Result {
  entry.directory = directory;
  const result = readNewName(entry.name, name);
  if (result < 0) return result;
  return entry.name.length === 0 ? -ErrorCode.Exists : openNamed(entry, access, sharing, FILE_CREATE, options);
}

/** Gives the handle. The entry has the type of what was found, even if that was then refused. */
function openAs(entry: Entry, directory: Handle, name: Address, mode: OpenMode): Result {
  const access = accessFor(mode);
  const options = mode & (OpenMode.DataSync | OpenMode.ReadSync | OpenMode.Sync) ? FILE_WRITE_THROUGH : 0;
  const creates = (mode & OpenMode.Create) !== 0;
  let result: Result;
  if (creates && mode & OpenMode.Exclusive) {
    result = createEntry(entry, directory, name, access, SHARE_ALL, options);
  } else {
    entry.directory = directory;
    result = creates ? readNewName(entry.name, name) : readName(entry.name, name);
    if (result >= 0) result = openNamed(entry, access, SHARE_ALL, creates ? FILE_OPEN_IF : FILE_OPEN, options);
    if (result === -ErrorCode.Access) result = openInspite(entry, mode);
  }
  if (result < 0) return result;

  result = refusalOf(entry.type, mode);
  const needsFilter = entry.type !== FileType.SymbolicLink && (entry.attributes & FILE_ATTRIBUTE_REPARSE_POINT) !== 0;
  if (result >= 0 && needsFilter && access !== 0) result = openThroughFilter(entry, access, options);
  if (result >= 0 && mode & OpenMode.Truncate) result = empty(entry.handle, mode);
  return result < 0 ? closeEntry(entry, result) : entry.handle;
}

/**
 * A directory on the way is opened with access that sharing counts. So none is open while it is being turned into a
 * link: see links.ts.
 */
function accessFor(mode: OpenMode): u32 {
  let access = mode & OpenMode.Read ? FILE_READ_DATA : 0;
  if (mode & OpenMode.Write) access |= FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_WRITE_ATTRIBUTES;
  return access === 0 && mode & OpenMode.Directory ? FILE_TRAVERSE : access;
}

/**
 * After access was denied. In POSIX a link's own permissions count for nothing, and a wrong type is the first thing to
 * be wrong. And Windows lets a user pass through a directory that they may only list.
 */
function openInspite(entry: Entry, mode: OpenMode): Result {
  if (openNamed(entry, 0, SHARE_ALL, FILE_OPEN, 0) < 0) return -ErrorCode.Access;
  const refusal = closeEntry(entry, refusalOf(entry.type, mode));
  if (refusal < 0) return refusal;
  return accessFor(mode) === FILE_TRAVERSE
    ? openNamed(entry, FILE_READ_DATA, SHARE_ALL, FILE_OPEN, 0)
    : -ErrorCode.Access;
}

function refusalOf(type: FileType, mode: OpenMode): Result {
  if (type === FileType.Directory)
    return mode & (OpenMode.Write | OpenMode.Create | OpenMode.Truncate) ? -ErrorCode.IsDirectory : 0;
  if (mode & OpenMode.Directory) return -ErrorCode.NotDirectory;
  return type === FileType.SymbolicLink && accessFor(mode) !== 0 ? -ErrorCode.LinkLoop : 0;
}

/** Had the open itself truncated, it would have done so to a link. A handle for reading must not keep the access. */
function empty(handle: Handle, mode: OpenMode): Result {
  if (mode & OpenMode.Write) return truncate(handle, 0);
  const writable = reopen(handle, FILE_WRITE_DATA);
  if (writable < 0) return writable;
  const result = truncate(writable as Handle, 0);
  CloseHandle(writable);
  return result;
}

/** A file that is compressed or in a cloud has its contents from a driver, which an open of the reparse point bypasses. */
function openThroughFilter(entry: Entry, access: u32, options: u32): Result {
  const handle = openRelative(entry.handle, 0, 0, access, SHARE_ALL, FILE_OPEN, options);
  if (handle < 0) return handle;
  // It may have become a link meanwhile.
  const result = closeEntry(entry, isSameOpenFile(entry.handle, handle as Handle) ? 0 : -ErrorCode.NotPermitted);
  entry.handle = handle as Handle;
  return result;
}
