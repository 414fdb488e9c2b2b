// The calls that open, make, remove, rename and read the entries of directories.

import { Address, store8 } from "../../../intrinsics";
import { ErrorCode, MOST_PATH_BYTES, OpenMode, Result } from "../../../os/types";
import { onStack } from "../../../support/records";
import { isUtf8 } from "../../../support/utf8";
import {
  createDirectory,
  createLink,
  createSymbolicLink,
  openPath,
  readSymbolicLink,
  removeEntry,
  renameEntry,
} from "../../entries";
import { Location } from "../../location";
import { ByteOutcome, giveHalf, giveList, HalfOutcome, WordOutcome } from "../outcomes";
import { Rep, ResourceKind } from "../records";
import { addOwner } from "../resources";
import { Guest, resultRoom, sessionOf } from "../session";
import { fileAnswer, giveFileResult } from "./codes";
import { DescriptorFlag } from "./descriptors";
import { FOLLOW_LINKS, locate, narrowLength } from "./locate";

/** `open-flags` are the bits of an `OpenMode` from `Create` to `Truncate`, shifted down. */
const OPEN_FLAGS_SHIFT: u32 = 5;

/** What is not opened for writing can be read, so that the system gives a handle that serves every call. */
function modeFor(flags: u32): OpenMode {
  let mode = flags & DescriptorFlag.Write ? OpenMode.Write : OpenMode.Read;
  if (flags & DescriptorFlag.Read) mode |= OpenMode.Read;
  if (flags & DescriptorFlag.Sync) mode |= OpenMode.Sync;
  if (flags & DescriptorFlag.DataSync) mode |= OpenMode.DataSync;
  if (flags & DescriptorFlag.ReadSync) mode |= OpenMode.ReadSync;
  return mode;
}

export function wasi2_open_at(
  guest: Guest,
  directory: Rep,
  pathFlags: u32,
  path: Address,
  length: u64,
  openFlags: u32,
  flags: u32,
  out: HalfOutcome,
): void {
  const session = sessionOf(guest);
  const opening = (openFlags << OPEN_FLAGS_SHIFT) as OpenMode;
  let result: Result = -ErrorCode.Invalid;
  if (!(opening & OpenMode.Directory) || opening === OpenMode.Directory) {
    const mode = opening | modeFor(flags) | (pathFlags & FOLLOW_LINKS ? 0 : OpenMode.NoFollow);
    const location = locate(guest, onStack<Location>(), directory, path, length);
    result = openPath(session.wasi, location, mode, (flags & DescriptorFlag.MutateDirectory) !== 0);
  }
  giveHalf(out, result < 0 ? fileAnswer(result) : addOwner(session, ResourceKind.File, result as u32));
}

export function wasi2_create_directory_at(
  guest: Guest,
  directory: Rep,
  path: Address,
  length: u64,
  out: ByteOutcome,
): void {
  giveFileResult(out, createDirectory(locate(guest, onStack<Location>(), directory, path, length)));
}

export function wasi2_remove_directory_at(
  guest: Guest,
  directory: Rep,
  path: Address,
  length: u64,
  out: ByteOutcome,
): void {
  giveFileResult(out, removeEntry(guest.wasiState!, locate(guest, onStack<Location>(), directory, path, length), true));
}

export function wasi2_unlink_file_at(guest: Guest, directory: Rep, path: Address, length: u64, out: ByteOutcome): void {
  giveFileResult(
    out,
    removeEntry(guest.wasiState!, locate(guest, onStack<Location>(), directory, path, length), false),
  );
}

export function wasi2_rename_at(
  guest: Guest,
  oldDirectory: Rep,
  oldPath: Address,
  oldLength: u64,
  newDirectory: Rep,
  newPath: Address,
  newLength: u64,
  out: ByteOutcome,
): void {
  const source = locate(guest, onStack<Location>(), oldDirectory, oldPath, oldLength);
  giveFileResult(out, renameEntry(source, locate(guest, onStack<Location>(), newDirectory, newPath, newLength)));
}

/** Like wasmtime, this refuses to follow a link in the old path's last component. */
export function wasi2_link_at(
  guest: Guest,
  oldDirectory: Rep,
  pathFlags: u32,
  oldPath: Address,
  oldLength: u64,
  newDirectory: Rep,
  newPath: Address,
  newLength: u64,
  out: ByteOutcome,
): void {
  const source = locate(guest, onStack<Location>(), oldDirectory, oldPath, oldLength);
  const target = locate(guest, onStack<Location>(), newDirectory, newPath, newLength);
  giveFileResult(out, pathFlags & FOLLOW_LINKS ? -ErrorCode.Invalid : createLink(source, target));
}

export function wasi2_symlink_at(
  guest: Guest,
  directory: Rep,
  contents: Address,
  contentsLength: u64,
  path: Address,
  length: u64,
  out: ByteOutcome,
): void {
  const location = locate(guest, onStack<Location>(), directory, path, length);
  giveFileResult(out, createSymbolicLink(contents, narrowLength(contentsLength), location));
}

export function wasi2_readlink_at(guest: Guest, directory: Rep, path: Address, length: u64, out: WordOutcome): void {
  const buffer = resultRoom(sessionOf(guest), MOST_PATH_BYTES + 1);
  const result = readSymbolicLink(locate(guest, onStack<Location>(), directory, path, length), buffer, MOST_PATH_BYTES);
  store8(buffer + max(result, 0), 0);
  giveList(out, buffer, fileAnswer(isUtf8(buffer) ? result : -ErrorCode.IllegalBytes));
}
