// Opens files, with the kernel's flags for an `OpenMode`.

import { Address, isArm64 } from "../../intrinsics";
import { Handle, OpenMode, Result } from "../types";
import { fileCall } from "./system-calls";

export const AT_FDCWD: i32 = -100;
export const O_RDONLY: u64 = 0;
const O_WRONLY: u64 = 0x1;
export const O_RDWR: u64 = 0x2;
const O_CREAT: u64 = 0x40;
const O_EXCL: u64 = 0x80;
const O_NOCTTY: u64 = 0x100;
const O_TRUNC: u64 = 0x200;
export const O_APPEND: u64 = 0x400;
const O_NONBLOCK: u64 = 0x800;
const O_DSYNC: u64 = 0x1000;
/** A program that a library's host starts must not inherit a guest's files. */
export const O_CLOEXEC: u64 = 0x8_0000;
const O_SYNC: u64 = 0x10_1000;
const O_PATH: u64 = 0x20_0000;
const X64_O_DIRECTORY: u64 = 0x1_0000;
const X64_O_NOFOLLOW: u64 = 0x2_0000;
const ARM64_O_DIRECTORY: u64 = 0x4000;
const ARM64_O_NOFOLLOW: u64 = 0x8000;

/** WASI has no permissions, so the umask alone decides. */
const FILE_PERMISSIONS: u64 = 0o666;

export function flagsFor(mode: OpenMode): u64 {
  let flags = O_PATH;
  if (mode & OpenMode.Write) flags = O_NOCTTY | (mode & OpenMode.Read ? O_RDWR : O_WRONLY);
  else if (mode & OpenMode.Read) flags = O_NOCTTY | O_RDONLY;
  if (mode & OpenMode.Append) flags |= O_APPEND;
  if (mode & OpenMode.NonBlocking) flags |= O_NONBLOCK;
  if (mode & OpenMode.DataSync) flags |= O_DSYNC;
  if (mode & (OpenMode.ReadSync | OpenMode.Sync)) flags |= O_SYNC;
  if (mode & OpenMode.Create) flags |= mode & OpenMode.Exclusive ? O_CREAT | O_EXCL : O_CREAT;
  if (mode & OpenMode.Truncate) flags |= O_TRUNC;
  if (mode & OpenMode.Directory) flags |= isArm64() ? ARM64_O_DIRECTORY : X64_O_DIRECTORY;
  if (mode & OpenMode.NoFollow) flags |= isArm64() ? ARM64_O_NOFOLLOW : X64_O_NOFOLLOW;
  return flags;
}

/** @inline */
export function permissionsFor(flags: u64): u64 {
  return flags & O_CREAT ? FILE_PERMISSIONS : 0;
}

export function openAt(directory: Handle, path: Address, flags: u64): Result {
  return fileCall(257, 56, directory, path, flags | O_CLOEXEC, permissionsFor(flags));
}
