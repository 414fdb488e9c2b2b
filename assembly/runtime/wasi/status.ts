// Translates the kernel's `struct stat`.

import { Address, isArm64, load32, load64, stackAllocate, store64 } from "../intrinsics";
import { readTimespec } from "./clocks";
import { statusBehind, statusOf } from "./kernel";

export const STATUS_BYTES: u32 = 144;

// Offsets in it. The targets differ only in the mode and the number of links.
const DEVICE: u64 = 0;
const INODE: u64 = 8;
const X64_LINKS: u64 = 16;
const X64_MODE: u64 = 24;
const ARM64_MODE: u64 = 16;
const ARM64_LINKS: u64 = 20;
const SIZE: u64 = 48;
const ACCESS_TIME: u64 = 72;
const MODIFICATION_TIME: u64 = 88;
const CHANGE_TIME: u64 = 104;

/** The kernel's file types: the top four bits of a mode, and the type in a directory's entry. */
export const enum HostType {
  Unknown = 0,
  CharacterDevice = 2,
  Directory = 4,
  BlockDevice = 6,
  RegularFile = 8,
  SymbolicLink = 10,
}

export const enum FileType {
  Unknown = 0,
  BlockDevice = 1,
  CharacterDevice = 2,
  Directory = 3,
  RegularFile = 4,
  SymbolicLink = 7,
}

@unmanaged
export class Filestat {
  device!: u64;
  inode!: u64;
  /** One byte, and padding. */
  fileType!: u64;
  links!: u64;
  size!: u64;
  accessTime!: u64;
  modificationTime!: u64;
  changeTime!: u64;
}

/** WASI has no type for a pipe, and a socket's entry does not say which of WASI's two it is. */
export function translateType(type: HostType): FileType {
  if (type === HostType.RegularFile) return FileType.RegularFile;
  if (type === HostType.Directory) return FileType.Directory;
  if (type === HostType.SymbolicLink) return FileType.SymbolicLink;
  if (type === HostType.CharacterDevice) return FileType.CharacterDevice;
  return type === HostType.BlockDevice ? FileType.BlockDevice : FileType.Unknown;
}

export function typeInStatus(status: Address): FileType {
  return translateType((load32(status + (isArm64() ? ARM64_MODE : X64_MODE)) >> 12) & 15);
}

export function inodeInStatus(status: Address): u64 {
  return load64(status + INODE);
}

export function typeOfFile(host: i32): FileType {
  const status = stackAllocate(STATUS_BYTES);
  return statusOf(host, status) < 0 ? FileType.Unknown : typeInStatus(status);
}

export function inodeOfFile(host: i32): u64 {
  const status = stackAllocate(STATUS_BYTES);
  return statusOf(host, status) < 0 ? 0 : inodeInStatus(status);
}

/** Whether two paths, each from a directory, lead to one file. */
export function isSameFile(directory: i32, path: Address, otherDirectory: i32, otherPath: Address): bool {
  const status = stackAllocate(STATUS_BYTES);
  const other = stackAllocate(STATUS_BYTES);
  if (statusBehind(directory, path, status) < 0 || statusBehind(otherDirectory, otherPath, other) < 0) return false;
  return load64(status + DEVICE) === load64(other + DEVICE) && inodeInStatus(status) === inodeInStatus(other);
}

/** Fills in the `Filestat` of an open file. */
export function describeFile(host: i32, filestat: Address): i64 {
  const status = stackAllocate(STATUS_BYTES);
  const result = statusOf(host, status);
  if (result < 0) return result;
  store64(filestat + offsetof<Filestat>("device"), load64(status + DEVICE));
  store64(filestat + offsetof<Filestat>("inode"), inodeInStatus(status));
  store64(filestat + offsetof<Filestat>("fileType"), typeInStatus(status));
  store64(filestat + offsetof<Filestat>("links"), load32(status + (isArm64() ? ARM64_LINKS : X64_LINKS)));
  store64(filestat + offsetof<Filestat>("size"), load64(status + SIZE));
  store64(filestat + offsetof<Filestat>("accessTime"), readTimespec(status + ACCESS_TIME));
  store64(filestat + offsetof<Filestat>("modificationTime"), readTimespec(status + MODIFICATION_TIME));
  store64(filestat + offsetof<Filestat>("changeTime"), readTimespec(status + CHANGE_TIME));
  return result;
}
