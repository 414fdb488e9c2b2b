// A file's attributes.

import { Bytes, Inline, Items } from "../../../model/abi/record";
import { Address, isArm64, stackAllocate } from "../../intrinsics";
import { addressOf, onStack, recordAt, sizeOf } from "../../support/records";
import { FileStatus, FileType, Handle, NewTimes, Result, TimeSource } from "../types";
import { fileCall } from "./system-calls";
import { nanosecondsOf, Timespec, toTimespec } from "./timespec";

const AT_SYMLINK_NOFOLLOW: u64 = 0x100;
const UTIME_NOW: u64 = (1 << 30) - 1;
const UTIME_OMIT: u64 = (1 << 30) - 2;

/** The top four bits of a mode, and the type in a directory's entry. */
export const enum KernelType {
  Unknown = 0,
  CharacterDevice = 2,
  Directory = 4,
  BlockDevice = 6,
  RegularFile = 8,
  SymbolicLink = 10,
}

/** `struct stat`. The targets differ only in the mode and the number of links. */
@unmanaged
class Stat {
  device!: u64;
  inode!: u64;
  x64LinksOrArm64Mode!: u32;
  arm64Links!: u32;
  x64Mode!: u32;
  protected ownersAndDevice!: Bytes<20>;
  size!: u64;
  protected blocks!: Bytes<16>;
  accessTime!: Inline<Timespec>;
  modificationTime!: Inline<Timespec>;
  changeTime!: Inline<Timespec>;
  protected unused!: Bytes<24>;
}

/** WASI has no type for a pipe, and a socket's entry does not say which of WASI's two it is. */
export function translateType(type: KernelType): FileType {
  if (type === KernelType.RegularFile) return FileType.RegularFile;
  if (type === KernelType.Directory) return FileType.Directory;
  if (type === KernelType.SymbolicLink) return FileType.SymbolicLink;
  if (type === KernelType.CharacterDevice) return FileType.CharacterDevice;
  return type === KernelType.BlockDevice ? FileType.BlockDevice : FileType.Unknown;
}

function translateStatus(result: Result, stat: Stat, status: FileStatus): Result {
  if (result < 0) return result;
  status.device = stat.device;
  status.inode = stat.inode;
  status.type = translateType(((isArm64() ? stat.x64LinksOrArm64Mode : stat.x64Mode) >> 12) & 15);
  status.links = isArm64() ? stat.arm64Links : stat.x64LinksOrArm64Mode;
  status.size = stat.size;
  status.accessTime = nanosecondsOf(stat.accessTime);
  status.modificationTime = nanosecondsOf(stat.modificationTime);
  status.changeTime = nanosecondsOf(stat.changeTime);
  return result;
}

export function readStatus(handle: Handle, status: FileStatus): Result {
  const stat = onStack<Stat>();
  return translateStatus(fileCall(5, 80, handle, addressOf(stat)), stat, status);
}

/** Of the entry itself, even if it is a symbolic link. */
export function readEntryStatus(directory: Handle, name: Address, status: FileStatus): Result {
  const stat = onStack<Stat>();
  return translateStatus(statAt(directory, name, stat, AT_SYMLINK_NOFOLLOW), stat, status);
}

function statAt(directory: Handle, path: Address, stat: Stat, flags: u64): Result {
  return fileCall(262, 79, directory, path, addressOf(stat), flags);
}

/** Whether two paths, each from a directory, lead to one file. */
export function isSameFile(directory: Handle, path: Address, otherDirectory: Handle, otherPath: Address): bool {
  const stat = onStack<Stat>();
  const other = onStack<Stat>();
  if (statAt(directory, path, stat, 0) < 0 || statAt(otherDirectory, otherPath, other, 0) < 0) return false;
  return stat.device === other.device && stat.inode === other.inode;
}

/** Of an entry, even if it is a symbolic link, or with a `name` of 0 of the handle's own file. */
export function setTimes(handle: Handle, name: Address, times: NewTimes): Result {
  const pair = recordAt<Items<Timespec>>(stackAllocate(2 * sizeOf<Timespec>()));
  encodeTime(pair[0], times.accessSource, times.accessTime);
  encodeTime(pair[1], times.modificationSource, times.modificationTime);
  return fileCall(280, 88, handle, name, addressOf(pair), name === 0 ? 0 : AT_SYMLINK_NOFOLLOW);
}

function encodeTime(time: Timespec, source: TimeSource, nanoseconds: u64): void {
  toTimespec(time, nanoseconds);
  if (source !== TimeSource.Given) time.nanoseconds = source === TimeSource.Now ? UTIME_NOW : UTIME_OMIT;
}
