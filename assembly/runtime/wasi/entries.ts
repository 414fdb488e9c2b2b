// What a guest can do at a path: open, inspect, make, remove and rename the entries of directories.

import { Address, copyForward, fill, load8, spawnsThreads, stackAllocate, store8 } from "../intrinsics";
import {
  createDirectoryAt,
  createLinkAt,
  createSymbolicLinkAt,
  LINKS_TELL_DIRECTORIES,
  removeAt,
  renameAt,
  setTimes,
} from "../os/index";
import { ErrorCode, FileStatus, FileType, Handle, MOST_PATH_BYTES, NewTimes, OpenMode, Result } from "../os/types";
import { addressOf, onStack, sizeOf } from "../support/records";
import { SLASH, textLength } from "../support/text";
import { isCommonPath } from "./absolute-links";
import { claimNumber, MOST_DESCRIPTORS, takeNumber, typeOfFile } from "./descriptors";
import { readLinkIn, releaseFile, statusOfFile } from "./files";
import { beginLocation, closeLocation, copyPath, Last, Location } from "./location";
import { leadsToGrant } from "./names/routing";
import { checkRemoval } from "./names/spelling";
import { reveal } from "./pins";
import { confineLocation, confineToChange, openLocation } from "./resolve";
import { Kind, Wasi } from "./state";

/** @inline Gives the new descriptor's number. `meansToWrite`: a read-only grant is to refuse, whatever the mode. */
export function openPath(wasi: Wasi, location: Location, mode: OpenMode, meansToWrite: bool): Result {
  const number = claimNumber(wasi);
  if (number === MOST_DESCRIPTORS) return -ErrorCode.TooManyFiles;
  if (location.failure < 0) return location.failure;
  const base = location.base;
  const changes = (mode & (OpenMode.Create | OpenMode.Truncate | OpenMode.Write)) !== 0;
  if ((changes || meansToWrite) && base.isReadOnly) return -ErrorCode.ReadOnly;
  const handle = openLocation(location, mode);
  if (handle < 0) return handle;

  const isDirectory = !(mode & OpenMode.Write) && typeOfFile(handle as Handle) === FileType.Directory;
  const descriptor = takeNumber(wasi, number, isDirectory ? Kind.Directory : Kind.File, handle as Handle, mode);
  descriptor.rootInode = base.rootInode;
  descriptor.isReadOnly = base.isReadOnly;
  if (spawnsThreads()) reveal(descriptor);
  return number;
}

/** @inline `hasPath`: the guest's path was not empty. A directory on the way to a grant is made up. */
export function readPathStatus(
  wasi: Wasi,
  location: Location,
  hasPath: bool,
  follows: bool,
  status: FileStatus,
): Result {
  if (location.failure === -ErrorCode.NoEntry && hasPath && leadsToGrant(wasi, location)) {
    fill(addressOf(status), 0, sizeOf<FileStatus>());
    status.type = FileType.Directory;
    return 0;
  }
  const handle = openLocation(location, follows ? OpenMode.Inspect : OpenMode.NoFollow);
  if (handle < 0) return handle;
  const result = statusOfFile(handle as Handle, status);
  releaseFile(handle as Handle);
  return result;
}

/** @inline */
export function setPathTimes(location: Location, follows: bool, times: NewTimes): Result {
  const result = confineToChange(location, follows ? Last.Follow : Last.NoFollow);
  return result < 0 ? result : closeLocation(location, setTimes(location.directory, location.name, times));
}

/** @inline */
export function createDirectory(location: Location): Result {
  const result = confineToChange(location, Last.Entry);
  return result < 0 ? result : closeLocation(location, createDirectoryAt(location.directory, location.name));
}

export function removeEntry(wasi: Wasi, location: Location, isDirectory: bool): Result {
  const result = confineToChange(location, Last.Entry);
  if (result < 0) return result;
  checkRemoval(wasi, location);
  return closeLocation(location, removeAt(location.directory, location.name, isDirectory));
}

/** @inline */
export function renameEntry(source: Location, target: Location): Result {
  const result = confineBoth(source, Last.Entry, target);
  if (result < 0) return result;
  return closeLocation(
    source,
    closeLocation(target, renameAt(source.directory, source.name, target.directory, target.name)),
  );
}

/** @inline A new name would open a read-only file for writing, so the source counts as changed too. */
export function createLink(source: Location, target: Location): Result {
  const result = confineBoth(source, Last.NoFollow, target);
  if (result < 0) return result;
  return closeLocation(
    source,
    closeLocation(target, createLinkAt(source.directory, source.name, target.directory, target.name)),
  );
}

function confineBoth(source: Location, lastOfSource: Last, target: Location): Result {
  let result = confineToChange(source, lastOfSource);
  if (result < 0) return result;
  result = confineToChange(target, Last.Entry);
  return result < 0 ? closeLocation(source, result) : result;
}

/** @inline Absolute contents are refused: they would be in the guest's names, and others take them for the host's. */
export function createSymbolicLink(contents: Address, length: u32, location: Location): Result {
  const text = stackAllocate(MOST_PATH_BYTES);
  let result = copyPath(contents, length, text);
  const isToDirectory = LINKS_TELL_DIRECTORIES && result >= 0 && wouldLeadToDirectory(location, text);
  if (result >= 0) result = load8(text) === SLASH ? -ErrorCode.NotPermitted : confineToChange(location, Last.Entry);
  return result < 0
    ? result
    : closeLocation(location, createSymbolicLinkAt(text, location.directory, location.name, isToDirectory));
}

/** Of a link that is yet to be made. This looks no farther than the guest can, so it tells nothing of what lies outside. */
function wouldLeadToDirectory(link: Location, contents: Address): bool {
  if (link.failure < 0) return false;
  let parentLength = textLength(link.name);
  while (parentLength !== 0 && load8(link.name + parentLength - 1) !== SLASH) parentLength--;
  const path = stackAllocate(2 * MOST_PATH_BYTES);
  copyForward(path, link.name, parentLength);
  copyForward(path + parentLength, contents, textLength(contents));
  const target = onStack<Location>();
  beginLocation(target, link.base, path, (parentLength + textLength(contents)) as u32);
  const handle = openLocation(target, OpenMode.Directory);
  if (handle >= 0) releaseFile(handle as Handle);
  return handle >= 0;
}

/** @inline Gives how many bytes it wrote. Absolute contents are withheld unless they are in the guest's names too. */
export function readSymbolicLink(location: Location, buffer: Address, room: u32): Result {
  const text = stackAllocate(MOST_PATH_BYTES + 1);
  let result = confineLocation(location, Last.NoFollow);
  if (result >= 0) result = closeLocation(location, readLinkIn(location.directory, location.name, text));
  if (result < 0) return result;
  store8(text + (result as u64), 0);
  if (load8(text) === SLASH && !isCommonPath(location.base, text)) return -ErrorCode.NotPermitted;
  const used = min(result as u32, room);
  copyForward(buffer, text, used);
  return used;
}
