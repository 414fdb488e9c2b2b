// The system's calls on files, for a handle that may be an embedded file's. Those that only write are missing, since a
// read-only grant refuses them first.

import { Address } from "../intrinsics";
import {
  advise,
  closeFile,
  openBeneath,
  openEntry,
  readableBytes,
  readEntryStatus,
  readLinkAt,
  readStatus,
  seek,
  setMode,
  synchronize,
  synchronizeData,
  truncate,
} from "../os/index";
import { Advice, ErrorCode, FileStatus, Handle, OpenMode, Result, Whence } from "../os/types";
import {
  embeddedBytesFrom,
  findEmbedded,
  isEmbedded,
  openEmbedded,
  readEmbeddedLink,
  readEmbeddedStatus,
  seekEmbedded,
} from "./embedded";
import { Descriptor } from "./state";

/** @inline */
export function openPathIn(directory: Handle, path: Address, mode: OpenMode): Result {
  return isEmbedded(directory) ? -ErrorCode.NotImplemented : openBeneath(directory, path, mode);
}

/** @inline */
export function openEntryIn(directory: Handle, name: Address, mode: OpenMode): Result {
  return isEmbedded(directory) ? openEmbedded(directory, name, mode) : openEntry(directory, name, mode);
}

/** @inline */
export function readLinkIn(directory: Handle, name: Address, buffer: Address): Result {
  return isEmbedded(directory) ? readEmbeddedLink(directory, name, buffer) : readLinkAt(directory, name, buffer);
}

/** @inline */
export function statusOfEntry(directory: Handle, name: Address, status: FileStatus): Result {
  if (isEmbedded(directory)) return readEmbeddedStatus(findEmbedded(directory, name), status);
  return readEntryStatus(directory, name, status);
}

/** @inline */
export function statusOfFile(handle: Handle, status: FileStatus): Result {
  return isEmbedded(handle) ? readEmbeddedStatus(handle, status) : readStatus(handle, status);
}

/** @inline */
export function releaseFile(handle: Handle): Result {
  return isEmbedded(handle) ? 0 : closeFile(handle);
}

/** @inline */
export function seekInFile(file: Descriptor, offset: i64, whence: Whence): Result {
  return isEmbedded(file.handle) ? seekEmbedded(file, offset, whence) : seek(file.handle, offset, whence);
}

/** @inline */
export function readableBytesOfFile(file: Descriptor): u64 {
  return isEmbedded(file.handle) ? embeddedBytesFrom(file.handle, file.position) : readableBytes(file.handle);
}

/** @inline */
export function setModeOfFile(handle: Handle, mode: OpenMode): Result {
  return isEmbedded(handle) ? 0 : setMode(handle, mode);
}

/** @inline */
export function synchronizeFile(handle: Handle): Result {
  return isEmbedded(handle) ? 0 : synchronize(handle);
}

/** @inline */
export function synchronizeDataOfFile(handle: Handle): Result {
  return isEmbedded(handle) ? 0 : synchronizeData(handle);
}

/** @inline */
export function adviseOnFile(handle: Handle, offset: u64, length: u64, advice: Advice): Result {
  return isEmbedded(handle) ? 0 : advise(handle, offset, length, advice);
}

/** @inline An embedded file fails as any that is open only for reading. */
export function truncateFile(handle: Handle, size: u64): Result {
  return isEmbedded(handle) ? -ErrorCode.Invalid : truncate(handle, size);
}
