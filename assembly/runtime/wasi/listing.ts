// Lists a directory from any entry on. A cookie counts entries, with `.` and `..` first, because C's `telldir` has 32
// bits and the system's positions need 64. The descriptor remembers the position for the cookie at which it stopped, so
// a listing that goes straight on takes linear time and misses nothing when entries are removed on the way.

import { Inline, Ref } from "../../model/abi/record";
import { beginListing, Listing, readNextEntry } from "../os/index";
import { DirectoryEntry, FileStatus, FileType, Result } from "../os/types";
import { onStack } from "../support/records";
import { dotsIn, textLength, textOf } from "../support/text";
import { inodeOfFile } from "./descriptors";
import { isEmbedded, readEmbeddedEntry } from "./embedded";
import { statusOfEntry } from "./files";
import { noteListing } from "./names/spelling";
import { Descriptor, Wasi } from "./state";

/** Behind `.` and `..`. */
export const FIRST_STORED_COOKIE: u64 = 2;

@unmanaged
export class Cursor {
  directory!: Ref<Descriptor>;
  /** Of the entry that `readEntry` gives. */
  cookie!: u64;
  /** Of the entry that the system gives next, or 0 before it is asked. */
  storedCookie!: u64;
  entry!: Inline<DirectoryEntry>;
  listing!: Inline<Listing>;
}

/** @inline */
export function startCursor(wasi: Wasi, cursor: Cursor, directory: Descriptor, cookie: u64): Cursor {
  noteListing(wasi, directory);
  cursor.directory = directory;
  cursor.cookie = cookie;
  cursor.storedCookie = 0;
  return cursor;
}

/** Fills in the cursor's entry and gives 1, or 0 at the end. `passEntry` must come before the next call. */
export function readEntry(cursor: Cursor): Result {
  const directory = cursor.directory;
  const entry = cursor.entry;
  if (cursor.cookie < FIRST_STORED_COOKIE) {
    describeDots(directory, cursor.cookie !== 0, entry);
    return 1;
  }
  if (isEmbedded(directory.handle))
    return readEmbeddedEntry(directory.handle, cursor.cookie - FIRST_STORED_COOKIE, entry);
  if (cursor.storedCookie === 0) {
    const goesOn = directory.cookie !== 0 && directory.cookie <= cursor.cookie;
    cursor.storedCookie = goesOn ? directory.cookie : FIRST_STORED_COOKIE;
    const position = beginListing(cursor.listing, directory.handle, goesOn ? directory.position : 0);
    if (position < 0) return position;
  }
  while (true) {
    const result = readNextEntry(cursor.listing, entry);
    if (result <= 0) return result;
    if (dotsIn(entry.name, textLength(entry.name)) !== 0) continue;
    if (cursor.storedCookie === cursor.cookie) break;
    remember(cursor);
  }
  const status = onStack<FileStatus>();
  if (!entry.hasType && statusOfEntry(directory.handle, entry.name, status) >= 0) entry.type = status.type;
  return 1;
}

/** @inline For an entry that the guest has taken whole. */
export function passEntry(cursor: Cursor): void {
  if (cursor.cookie >= FIRST_STORED_COOKIE) remember(cursor);
  cursor.cookie++;
}

function remember(cursor: Cursor): void {
  cursor.storedCookie++;
  cursor.directory.cookie = cursor.storedCookie;
  cursor.directory.position = cursor.entry.nextPosition;
}

/** A granted directory is its own parent, like a root, however it was opened. */
function describeDots(directory: Descriptor, isParent: bool, entry: DirectoryEntry): void {
  entry.name = textOf(isParent ? ".." : ".");
  entry.type = FileType.Directory;
  entry.inode = inodeOfFile(directory.handle);
  if (!isParent || entry.inode === directory.rootInode) return;
  const status = onStack<FileStatus>();
  entry.inode = statusOfEntry(directory.handle, entry.name, status) < 0 ? 0 : status.inode;
}
