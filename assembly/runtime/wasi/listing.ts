// fd_readdir. A cookie counts entries, with `.` and `..` first, because C's `telldir` has 32 bits and the kernel's
// offsets need 64. The descriptor remembers the offset for the cookie at which it stopped, so a listing that goes
// straight on takes linear time and misses nothing when entries are removed on the way.

import { Address, copyForward, load8, load16, load64, stackAllocate, store32, store64 } from "../intrinsics";
import { dotsIn, textLength, textOf } from "../text";
import { Descriptor, findDescriptor, hostOf, Kind, rootInodeOf } from "./descriptors";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import { readEntries, SEEK_SET, seek, statusAt } from "./kernel";
import { noteListing } from "./spelling";
import { FileType, HostType, inodeInStatus, inodeOfFile, STATUS_BYTES, translateType, typeInStatus } from "./status";

/** Guests ask for 4 or 8 KB at a time, and what is read beyond that is read again. */
const BATCH_BYTES: u32 = 8192;
const FIRST_STORED_COOKIE: u64 = 2;

/** Followed by the name. */
@unmanaged
class Dirent {
  nextCookie!: u64;
  inode!: u64;
  nameLength!: u32;
  /** One byte, and padding. */
  fileType!: u32;
}

/** The kernel's linux_dirent64, followed by the name and a NUL. */
@unmanaged
class HostEntry {
  inode!: u64;
  nextOffset!: u64;
  bytes!: u16;
  type!: u8;
}

/** Writes as much of an entry as fits before `end`, and returns where the whole of it would end. */
function writeEntry(at: Address, end: Address, cookie: u64, inode: u64, type: FileType, name: Address): Address {
  const header = stackAllocate(offsetof<Dirent>() as u32);
  const length = textLength(name);
  store64(header + offsetof<Dirent>("nextCookie"), cookie + 1);
  store64(header + offsetof<Dirent>("inode"), inode);
  store32(header + offsetof<Dirent>("nameLength"), length as u32);
  store32(header + offsetof<Dirent>("fileType"), type);
  const nameAt = at + offsetof<Dirent>();
  copyForward(at, header, min(nameAt, end) - at);
  if (nameAt < end) copyForward(nameAt, name, min(length, end - nameAt));
  return nameAt + length;
}

/** A granted directory is its own parent, like a root, however it was opened. */
function writeDots(descriptor: Address, at: Address, end: Address, cookie: u64): Address {
  const status = stackAllocate(STATUS_BYTES);
  const name = textOf(cookie === 0 ? "." : "..");
  let inode = inodeOfFile(hostOf(descriptor));
  if (cookie !== 0 && inode !== rootInodeOf(descriptor)) {
    inode = statusAt(hostOf(descriptor), name, status) < 0 ? 0 : inodeInStatus(status);
  }
  return writeEntry(at, end, cookie, inode, FileType.Directory, name);
}

/** Some file systems leave the type out of their entries. */
function typeOfEntry(directory: i32, entry: Address): FileType {
  const type = load8(entry + offsetof<HostEntry>("type"));
  if (type !== HostType.Unknown) return translateType(type);
  const status = stackAllocate(STATUS_BYTES);
  return statusAt(directory, entry + offsetof<HostEntry>(), status) < 0 ? FileType.Unknown : typeInStatus(status);
}

/** Writes the entries from the `wanted` cookie on. Returns how many bytes they take, which may reach past `end`. */
function writeStoredEntries(descriptor: Address, start: Address, end: Address, wanted: u64): i64 {
  const host = hostOf(descriptor);
  const batch = stackAllocate(BATCH_BYTES);
  const remembered = load64(descriptor + offsetof<Descriptor>("cookie"));
  const goesOn = remembered !== 0 && remembered <= wanted;
  let cookie = goesOn ? remembered : FIRST_STORED_COOKIE;
  const position = seek(host, goesOn ? load64(descriptor + offsetof<Descriptor>("cookieOffset")) : 0, SEEK_SET);
  if (position < 0) return position;

  let at = start;
  while (at < end) {
    const size = readEntries(host, batch, BATCH_BYTES);
    if (size < 0) return size;
    if (size === 0) break;
    const batchEnd = batch + (size as u64);
    for (let entry = batch; entry < batchEnd && at < end; entry += load16(entry + offsetof<HostEntry>("bytes"))) {
      const name = entry + offsetof<HostEntry>();
      if (dotsIn(name, textLength(name)) !== 0) continue;
      if (cookie >= wanted) {
        at = writeEntry(at, end, cookie, load64(entry + offsetof<HostEntry>("inode")), typeOfEntry(host, entry), name);
      }
      if (at > end) break;
      store64(descriptor + offsetof<Descriptor>("cookie"), ++cookie);
      store64(descriptor + offsetof<Descriptor>("cookieOffset"), load64(entry + offsetof<HostEntry>("nextOffset")));
    }
  }
  return at - start;
}

export function wasi_fd_readdir(
  instance: Address,
  number: u32,
  bufferOut: Pointer,
  room: u32,
  cookie: u64,
  usedOut: Pointer,
): Errno {
  const descriptor = findDescriptor(instance, number, Kind.Directory);
  if (descriptor === 0) return Errno.BadDescriptor;
  const start = guestBytes(instance, bufferOut, room);
  const out = guestBytes(instance, usedOut, 4);
  const end = start + room;
  noteListing(instance, descriptor);
  let at = start;
  for (let dots = cookie; dots < FIRST_STORED_COOKIE && at < end; dots++) at = writeDots(descriptor, at, end, dots);
  const result = at < end ? writeStoredEntries(descriptor, at, end, cookie) : 0;
  if (result >= 0) store32(out, (min(at + (result as u64), end) - start) as u32);
  return errnoOf(result);
}
