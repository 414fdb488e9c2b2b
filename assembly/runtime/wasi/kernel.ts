// The system calls and constants that only WASI needs. Each call returns the kernel's result, or a negated errno.
// Only `poll` gives EINTR.

import { Address, isArm64, stackAllocate, store16, store32 } from "../intrinsics";
import { EINTR, systemCall } from "../linux";

export const EPERM: i64 = 1;
export const ENOENT: i64 = 2;
export const EBADF: i64 = 9;
export const EXDEV: i64 = 18;
export const ENOTDIR: i64 = 20;
export const EISDIR: i64 = 21;
export const EINVAL: i64 = 22;
export const EMFILE: i64 = 24;
export const EROFS: i64 = 30;
export const ENAMETOOLONG: i64 = 36;
export const ENOSYS: i64 = 38;
export const ELOOP: i64 = 40;

export const O_RDONLY: u64 = 0;
export const O_WRONLY: u64 = 0x1;
export const O_RDWR: u64 = 0x2;
export const O_CREAT: u64 = 0x40;
export const O_EXCL: u64 = 0x80;
export const O_NOCTTY: u64 = 0x100;
export const O_TRUNC: u64 = 0x200;
export const O_APPEND: u64 = 0x400;
export const O_NONBLOCK: u64 = 0x800;
export const O_DSYNC: u64 = 0x1000;
/** A program that a library's host starts must not inherit a guest's files. */
export const O_CLOEXEC: u64 = 0x8_0000;
export const O_SYNC: u64 = 0x10_1000;
export const O_PATH: u64 = 0x20_0000;

/** @inline O_DIRECTORY. */
export function directoryFlag(): u64 {
  return isArm64() ? 0x4000 : 0x1_0000;
}

/** @inline O_NOFOLLOW. */
export function noFollowFlag(): u64 {
  return isArm64() ? 0x8000 : 0x2_0000;
}

export const AT_FDCWD: i32 = -100;
export const AT_SYMLINK_NOFOLLOW: u64 = 0x100;
export const AT_REMOVEDIR: u64 = 0x200;
export const F_GETFL: u64 = 3;
export const F_SETFL: u64 = 4;
export const SEEK_SET: u32 = 0;
export const SEEK_CUR: u32 = 1;
export const SEEK_END: u32 = 2;
export const POLLIN: u32 = 0x1;
export const POLLOUT: u32 = 0x4;
export const POLLERR: u32 = 0x8;
export const POLLHUP: u32 = 0x10;
export const FIONREAD: u64 = 0x541b;

/** With the NUL. */
export const PATH_MAX: u32 = 4096;

/** WASI has no permissions, so the umask alone decides. */
const FILE_MODE: u64 = 0o666;
const DIRECTORY_MODE: u64 = 0o777;
const TCGETS: u64 = 0x5401;
const TERMIOS_BYTES: u32 = 64;

@unmanaged
export class PollRequest {
  descriptor!: i32;
  events!: u16;
  returnedEvents!: u16;
}

/** @inline A guest has no signals, so one that its host handles must not fail its call. */
function restartedCall(x64: u64, arm64: u64, a: u64, b: u64 = 0, c: u64 = 0, d: u64 = 0): i64 {
  let result: i64;
  do result = systemCall(x64, arm64, a, b, c, d);
  while (result === -EINTR);
  return result;
}

/** @inline */
export function creationMode(flags: u64): u64 {
  return flags & O_CREAT ? FILE_MODE : 0;
}

export function openAt(directory: i32, path: Address, flags: u64): i64 {
  return restartedCall(257, 56, directory, path, flags | O_CLOEXEC, creationMode(flags));
}

/** openat2. */
export function openHow(directory: i32, path: Address, how: Address, howBytes: u64): i64 {
  return restartedCall(437, 437, directory, path, how, howBytes);
}

/** Linux frees the descriptor even if the call is interrupted. */
export function close(descriptor: i32): i64 {
  const result = systemCall(3, 57, descriptor);
  return result === -EINTR ? 0 : result;
}

export function readVectors(descriptor: i32, vectors: Address, count: u64): i64 {
  return restartedCall(19, 65, descriptor, vectors, count);
}

export function writeVectors(descriptor: i32, vectors: Address, count: u64): i64 {
  return restartedCall(20, 66, descriptor, vectors, count);
}

export function readVectorsAt(descriptor: i32, vectors: Address, count: u64, offset: u64): i64 {
  return restartedCall(295, 69, descriptor, vectors, count, offset);
}

export function writeVectorsAt(descriptor: i32, vectors: Address, count: u64, offset: u64): i64 {
  return restartedCall(296, 70, descriptor, vectors, count, offset);
}

export function seek(descriptor: i32, offset: i64, whence: u32): i64 {
  return restartedCall(8, 62, descriptor, offset, whence);
}

export function controlFile(descriptor: i32, command: u64, argument: u64 = 0): i64 {
  return systemCall(72, 25, descriptor, command, argument);
}

export function controlDevice(descriptor: i32, request: u64, argument: Address): i64 {
  return systemCall(16, 29, descriptor, request, argument);
}

export function isTerminal(descriptor: i32): bool {
  return controlDevice(descriptor, TCGETS, stackAllocate(TERMIOS_BYTES)) >= 0;
}

export function setPollRequest(request: Address, descriptor: i32, events: u32): void {
  store32(request + offsetof<PollRequest>("descriptor"), descriptor);
  store16(request + offsetof<PollRequest>("events"), events);
  store16(request + offsetof<PollRequest>("returnedEvents"), 0);
}

/** ppoll. A `timeout` of 0 means none. */
export function poll(requests: Address, count: u64, timeout: Address): i64 {
  return systemCall(271, 73, requests, count, timeout);
}

export function synchronize(descriptor: i32): i64 {
  return restartedCall(74, 82, descriptor);
}

export function synchronizeData(descriptor: i32): i64 {
  return restartedCall(75, 83, descriptor);
}

export function truncate(descriptor: i32, size: u64): i64 {
  return restartedCall(77, 46, descriptor, size);
}

export function allocateSpace(descriptor: i32, offset: u64, length: u64): i64 {
  return restartedCall(285, 47, descriptor, 0, offset, length);
}

export function advise(descriptor: i32, offset: u64, length: u64, advice: u32): i64 {
  return restartedCall(221, 223, descriptor, offset, length, advice);
}

export function statusOf(descriptor: i32, status: Address): i64 {
  return restartedCall(5, 80, descriptor, status);
}

/** Of the entry itself, even if it is a symbolic link. */
export function statusAt(directory: i32, name: Address, status: Address): i64 {
  return restartedCall(262, 79, directory, name, status, AT_SYMLINK_NOFOLLOW);
}

/** Of what a path leads to. */
export function statusBehind(directory: i32, path: Address, status: Address): i64 {
  return restartedCall(262, 79, directory, path, status);
}

export function currentDirectory(buffer: Address, bytes: u64): i64 {
  return systemCall(79, 17, buffer, bytes);
}

/** With a `name` of 0, sets the times of the descriptor's own file. */
export function setTimesAt(descriptor: i32, name: Address, times: Address, flags: u64): i64 {
  return restartedCall(280, 88, descriptor, name, times, flags);
}

/** getdents64. */
export function readEntries(directory: i32, buffer: Address, bytes: u64): i64 {
  return restartedCall(217, 61, directory, buffer, bytes);
}

export function makeDirectoryAt(directory: i32, name: Address): i64 {
  return restartedCall(258, 34, directory, name, DIRECTORY_MODE);
}

export function unlinkAt(directory: i32, name: Address, flags: u64): i64 {
  return restartedCall(263, 35, directory, name, flags);
}

export function renameAt(oldDirectory: i32, oldName: Address, newDirectory: i32, newName: Address): i64 {
  return restartedCall(264, 38, oldDirectory, oldName, newDirectory, newName);
}

export function linkAt(oldDirectory: i32, oldName: Address, newDirectory: i32, newName: Address): i64 {
  return restartedCall(265, 37, oldDirectory, oldName, newDirectory, newName);
}

export function makeSymbolicLinkAt(contents: Address, directory: i32, name: Address): i64 {
  return restartedCall(266, 36, contents, directory, name);
}

export function readLinkAt(directory: i32, name: Address, buffer: Address, bytes: u64): i64 {
  return restartedCall(267, 78, directory, name, buffer, bytes);
}

export function clockTime(clock: u32, time: Address): i64 {
  return systemCall(228, 113, clock, time);
}

export function clockResolution(clock: u32, time: Address): i64 {
  return systemCall(229, 114, clock, time);
}

export function randomBytes(buffer: Address, count: u64): i64 {
  return restartedCall(318, 278, buffer, count);
}

export function yieldProcessor(): i64 {
  return systemCall(24, 124);
}
