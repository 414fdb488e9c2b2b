// The read-only file system of the files that the output carries. Each function does what the system's of the like name
// does. A handle is a node's index with a mark, so it has no state and nothing to close.

import { addToHash, bucketOf, EmbeddedFiles, EmbeddedNode, NO_NODE } from "../../model/abi/embedded-files";
import { Items } from "../../model/abi/record";
import { Address, copyForward, embedsFiles, fill, load8 } from "../intrinsics";
import {
  DirectoryEntry,
  ErrorCode,
  FileStatus,
  FileType,
  Handle,
  MOST_NAME_BYTES,
  NO_SYSTEM_HANDLE,
  OpenMode,
  Result,
  Vector,
  Whence,
} from "../os/types";
import { thisProgram } from "../program";
import { moveBytes } from "../support/bytes";
import { addressOf, sizeOf } from "../support/records";
import { dotsIn, SLASH, textEquals } from "../support/text";
import { Descriptor } from "./state";

/** @inline In an output with no files this is a constant, so that nothing else of this file is linked. */
export function isEmbedded(handle: Handle): bool {
  return embedsFiles() && handle >= NO_SYSTEM_HANDLE;
}

export function embeddedFiles(): EmbeddedFiles {
  return thisProgram().embeddedFiles.target;
}

export function handleOfNode(index: u32): Handle {
  return NO_SYSTEM_HANDLE + (index as Handle);
}

function nodeOf(handle: Handle): EmbeddedNode {
  return embeddedFiles().nodes[handle - NO_SYSTEM_HANDLE];
}

function typeOfNode(node: EmbeddedNode): FileType {
  return node.kind as i32 as FileType;
}

function findEntry(directory: Handle, name: Address, length: u32): Result {
  if (typeOfNode(nodeOf(directory)) !== FileType.Directory) return -ErrorCode.NotDirectory;
  if (length >= MOST_NAME_BYTES) return -ErrorCode.NameTooLong;
  const dots = dotsIn(name, length);
  if (length === 0 || dots !== 0) return dots === 2 ? handleOfNode(nodeOf(directory).parent) : directory;
  const files = embeddedFiles();
  const parent = (directory - NO_SYSTEM_HANDLE) as u32;
  let hash = parent + 1;
  for (let i: u32 = 0; i < length; i++) hash = addToHash(hash, load8(name + i));
  for (let index = files.buckets[bucketOf(hash, files.buckets.length)].first; index !== NO_NODE; ) {
    const node = files.nodes[index];
    if (node.parent === parent && textEquals(node.name, name, length)) return handleOfNode(index);
    index = node.nextInBucket;
  }
  return -ErrorCode.NoEntry;
}

/** Gives a handle. No link is followed: that is for `walk` to do. */
export function findEmbedded(directory: Handle, path: Address): Result {
  let found: Result = directory;
  let name = path;
  while (true) {
    let end = name;
    while (load8(end) !== 0 && load8(end) !== SLASH) end++;
    found = findEntry(found as Handle, name, (end - name) as u32);
    if (found < 0 || load8(end) === 0) return found;
    name = end + 1;
  }
}

/** The caller has refused every mode that changes something. */
export function openEmbedded(directory: Handle, name: Address, mode: OpenMode): Result {
  const found = findEmbedded(directory, name);
  if (found < 0) return found;
  const type = typeOfNode(nodeOf(found as Handle));
  if (mode & OpenMode.Directory && type !== FileType.Directory) return -ErrorCode.NotDirectory;
  return mode & OpenMode.Read && type === FileType.SymbolicLink ? -ErrorCode.LinkLoop : found;
}

export function readEmbeddedLink(directory: Handle, name: Address, buffer: Address): Result {
  const found = findEmbedded(directory, name);
  if (found < 0) return found;
  const node = nodeOf(found as Handle);
  if (typeOfNode(node) !== FileType.SymbolicLink) return -ErrorCode.Invalid;
  copyForward(buffer, node.contents.start, node.contents.length);
  return node.contents.length;
}

/** Takes a handle, or the failure to find one. The times are 0, and so is the device, which no real one is. */
export function readEmbeddedStatus(found: Result, status: FileStatus): Result {
  if (found < 0) return found;
  const node = nodeOf(found as Handle);
  fill(addressOf(status), 0, sizeOf<FileStatus>());
  status.inode = found as u64;
  status.type = typeOfNode(node);
  status.links = 1;
  status.size = node.contents.length;
  return 0;
}

/** Gives 1, or 0 if the directory has no more than `index` entries. */
export function readEmbeddedEntry(directory: Handle, index: u64, entry: DirectoryEntry): Result {
  const parent = nodeOf(directory);
  if (index >= (parent.entryCount as u64)) return 0;
  const handle = handleOfNode(parent.firstEntry + (index as u32));
  entry.name = nodeOf(handle).name.start;
  entry.inode = handle as u64;
  entry.type = typeOfNode(nodeOf(handle));
  return 1;
}

export function embeddedBytesFrom(file: Handle, offset: u64): u64 {
  const size = nodeOf(file).contents.length as u64;
  return size - min(size, offset);
}

export function readEmbeddedAt(file: Handle, vectors: Items<Vector>, count: u64, offset: u64): Result {
  if ((offset as i64) < 0) return -ErrorCode.Invalid;
  const contents = nodeOf(file).contents;
  const available = embeddedBytesFrom(file, offset);
  // Made from `available`, so that it lies in the file even on a path that the processor has only guessed.
  const start = contents.start + (contents.length as u64) - available;
  let done: u64 = 0;
  for (let i: u64 = 0; i < count; i++) {
    const length = min(vectors[i].length, available - done);
    moveBytes(vectors[i].start, start + done, length);
    done += length;
  }
  return done as Result;
}

export function readEmbedded(file: Descriptor, vectors: Items<Vector>, count: u64): Result {
  const result = readEmbeddedAt(file.handle, vectors, count, file.position);
  if (result > 0) file.position += result as u64;
  return result;
}

export function seekEmbedded(file: Descriptor, offset: i64, whence: Whence): Result {
  let position = offset;
  if (whence === Whence.Current) position += file.position as i64;
  if (whence === Whence.End) position += embeddedBytesFrom(file.handle, 0) as i64;
  if (position < 0) return -ErrorCode.Invalid;
  file.position = position as u64;
  return position;
}
