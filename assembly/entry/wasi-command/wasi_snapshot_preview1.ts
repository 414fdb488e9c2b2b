// The part of WASI preview 1 that the command uses. This file's name is the module that the imports come from.

export type Descriptor = i32;

export const enum Errno {
  Success = 0,
  Access = 2,
  Again = 6,
  Quota = 19,
  FileTooLarge = 22,
  IsDirectory = 31,
  Loop = 32,
  NameTooLong = 37,
  NoEntry = 44,
  NoSpace = 51,
  NotDirectory = 54,
  NotPermitted = 63,
  Pipe = 64,
  ReadOnly = 69,
  NotCapable = 76,
}

export const enum FileType {
  Directory = 3,
  Regular = 4,
  SymbolicLink = 7,
}

export const STANDARD_INPUT: Descriptor = 0;
export const STANDARD_OUTPUT: Descriptor = 1;
export const STANDARD_ERROR: Descriptor = 2;
export const FIRST_PREOPEN: Descriptor = 3;

export const FOLLOW_LINKS: u32 = 1;
export const OPEN_CREATE: u32 = 1;
export const OPEN_DIRECTORY: u32 = 2;
export const OPEN_EXCLUSIVE: u32 = 4;
export const RIGHT_READ: u64 = 1 << 1;
export const RIGHT_WRITE: u64 = 1 << 6;
export const RIGHT_LIST: u64 = 1 << 14;

@unmanaged
export class IoVector {
  start: usize;
  size: usize;
}

@unmanaged
export class Prestat {
  tag: u32;
  nameSize: usize;
}

@unmanaged
export class FileStatus {
  device: u64;
  inode: u64;
  type: u8;
  linkCount: u64;
  size: u64;
  accessTime: u64;
  modificationTime: u64;
  changeTime: u64;
}

/** Followed by the name. */
@unmanaged
export class DirectoryEntry {
  nextCookie: u64;
  inode: u64;
  nameSize: usize;
  /** One byte, and padding. */
  type: u32;
}

export declare function args_sizes_get(count: usize, bytes: usize): Errno;
export declare function args_get(pointers: usize, bytes: usize): Errno;
export declare function environ_sizes_get(count: usize, bytes: usize): Errno;
export declare function environ_get(pointers: usize, bytes: usize): Errno;
export declare function clock_time_get(clock: u32, precision: u64, nanoseconds: usize): Errno;
export declare function proc_exit(code: i32): void;
export declare function random_get(start: usize, size: usize): Errno;
export declare function sched_yield(): Errno;
export declare function fd_close(file: Descriptor): Errno;
export declare function fd_read(file: Descriptor, vectors: IoVector, count: i32, done: usize): Errno;
export declare function fd_write(file: Descriptor, vectors: IoVector, count: i32, done: usize): Errno;
export declare function fd_readdir(directory: Descriptor, start: usize, room: i32, cookie: u64, used: usize): Errno;
export declare function fd_prestat_get(directory: Descriptor, prestat: Prestat): Errno;
export declare function fd_prestat_dir_name(directory: Descriptor, name: ArrayBuffer, size: usize): Errno;
export declare function path_unlink_file(directory: Descriptor, path: ArrayBuffer, size: i32): Errno;

export declare function path_filestat_get(
  directory: Descriptor,
  lookup: u32,
  path: ArrayBuffer,
  size: i32,
  status: FileStatus,
): Errno;

export declare function path_open(
  directory: Descriptor,
  lookup: u32,
  path: ArrayBuffer,
  size: i32,
  openFlags: u32,
  rights: u64,
  inheritedRights: u64,
  descriptorFlags: u32,
  opened: usize,
): Errno;

export declare function path_readlink(
  directory: Descriptor,
  path: ArrayBuffer,
  size: i32,
  target: usize,
  room: i32,
  used: usize,
): Errno;

export declare function path_rename(
  oldDirectory: Descriptor,
  oldPath: ArrayBuffer,
  oldSize: i32,
  newDirectory: Descriptor,
  newPath: ArrayBuffer,
  newSize: i32,
): Errno;
