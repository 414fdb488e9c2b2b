// fd_readdir.

import { Address, copyForward } from "../../intrinsics";
import { ErrorCode, Result } from "../../os/types";
import { addressOf, onStack, sizeOf } from "../../support/records";
import { textLength } from "../../support/text";
import { findDescriptor } from "../descriptors";
import { Cursor, passEntry, readEntry, startCursor } from "../listing";
import { lockDescriptor, unlockDescriptor } from "../pins";
import { Kind } from "../state";
import { Errno, errorOf, Guest, giveCount, guestBytes, Pointer, wasiOf } from "./guest";

/** Followed by the name. */
@unmanaged
class Dirent {
  nextCookie!: u64;
  inode!: u64;
  nameLength!: u32;
  /** One byte, and padding. */
  fileType!: u32;
}

/** Writes as much of the cursor's entry as fits before `end`, and returns where the whole of it would end. */
function writeEntry(cursor: Cursor, at: Address, end: Address): Address {
  const header = onStack<Dirent>();
  const length = textLength(cursor.entry.name);
  header.nextCookie = cursor.cookie + 1;
  header.inode = cursor.entry.inode;
  header.nameLength = length as u32;
  header.fileType = cursor.entry.type;
  const nameAt = at + sizeOf<Dirent>();
  copyForward(at, addressOf(header), min(nameAt, end) - at);
  if (nameAt < end) copyForward(nameAt, cursor.entry.name, min(length, end - nameAt));
  return nameAt + length;
}

export function wasi_fd_readdir(
  guest: Guest,
  number: u32,
  bufferOut: Pointer,
  room: u32,
  cookie: u64,
  usedOut: Pointer,
): Errno {
  const directory = findDescriptor(wasiOf(guest), number, Kind.Directory);
  if (directory === null) return ErrorCode.BadDescriptor;
  const start = guestBytes(guest, bufferOut, room);
  const out = guestBytes(guest, usedOut, 4);
  const cursor = startCursor(wasiOf(guest), onStack<Cursor>(), directory, cookie);
  const end = start + room;
  let at = start;
  let result: Result = 0;
  lockDescriptor(directory);
  while (at < end) {
    result = readEntry(cursor);
    if (result <= 0) break;
    at = writeEntry(cursor, at, end);
    if (at <= end) passEntry(cursor);
  }
  unlockDescriptor(directory);
  return result < 0 ? errorOf(result) : giveCount(min(at, end) - start, out);
}
