// The vocabulary of the interface in index.ts. None of these numbers is a system's own.

import { Flag } from "../../model/abi/record";
import { Address } from "../intrinsics";

/** An open file, directory or stream. */
export type Handle = i32;
/** A count or a `Handle`, or else a negated `ErrorCode`. */
export type Result = i64;

// The standard streams, which `streamHandle` turns into handles.
export const STANDARD_INPUT: i32 = 0;
export const STANDARD_OUTPUT: i32 = 1;
export const STANDARD_ERROR: i32 = 2;

/** The largest page of any target: a multiple of it is aligned everywhere. */
export const LARGEST_PAGE_BYTES: u64 = 65536;
/** With the NUL. */
export const MOST_PATH_BYTES: u32 = 4096;
/** The most buffers in one transfer. */
export const MOST_VECTORS: u32 = 1024;
/** What a pipe that is ready for writing takes without a wait. */
export const READY_PIPE_BYTES: u64 = 4096;
/** A time to wait, in nanoseconds. */
export const FOREVER: u64 = u64.MAX_VALUE;

/** Errors have the numbers that WASI preview 1 gives them. These are the ones that the runtime tells apart. */
export const enum ErrorCode {
  None = 0,
  WouldBlock = 6,
  BadDescriptor = 8,
  Interrupted = 27,
  Invalid = 28,
  InputOutput = 29,
  IsDirectory = 31,
  LinkLoop = 32,
  TooManyFiles = 33,
  NameTooLong = 37,
  NoEntry = 44,
  NoMemory = 48,
  NotImplemented = 52,
  NotDirectory = 54,
  NotSocket = 57,
  NotSupported = 58,
  NotPermitted = 63,
  BrokenPipe = 64,
  ReadOnly = 69,
  CrossDevice = 75,
}

/** Bits for reading, writing and executing. */
export const enum Protection {
  None = 0,
  ReadWrite = 3,
  ReadExecute = 5,
}

export const enum FaultCause {
  /** The processor raised nothing: another process has sent the event. */
  Sent,
  Instruction,
  Access,
  Arithmetic,
}

export const enum Clock {
  RealTime,
  Monotonic,
  /** Processor time. */
  Process,
  Thread,
}

/** Bits. */
export const enum OpenMode {
  /** With neither `Read` nor `Write`, a handle serves only to read a status or to open what lies beneath it. */
  Inspect = 0,
  // How transfers behave.
  Append = 1,
  DataSync = 2,
  NonBlocking = 4,
  ReadSync = 8,
  Sync = 16,
  // What opening does.
  Create = 0x20,
  Directory = 0x40,
  Exclusive = 0x80,
  Truncate = 0x100,
  /** A symbolic link in the last component is the file that is meant. */
  NoFollow = 0x200,
  // What the handle allows.
  Read = 0x400,
  Write = 0x800,
}

export const enum FileType {
  Unknown = 0,
  BlockDevice = 1,
  CharacterDevice = 2,
  Directory = 3,
  RegularFile = 4,
  SymbolicLink = 7,
}

/** Times are nanoseconds since 1970, and 0 for any before. */
@unmanaged
export class FileStatus {
  device!: u64;
  inode!: u64;
  type!: FileType;
  links!: u64;
  size!: u64;
  accessTime!: u64;
  modificationTime!: u64;
  changeTime!: u64;
}

export const enum TimeSource {
  Unchanged,
  Given,
  Now,
}

@unmanaged
export class NewTimes {
  accessSource!: TimeSource;
  modificationSource!: TimeSource;
  accessTime!: u64;
  modificationTime!: u64;
}

@unmanaged
export class DirectoryEntry {
  /** Ended by NUL. */
  name!: Address;
  inode!: u64;
  /** Some file systems leave it out. */
  hasType!: Flag;
  type!: FileType;
  /** Where a listing that is to go on behind this entry begins. */
  nextPosition!: u64;
}

/** One buffer of a transfer. */
@unmanaged
export class Vector {
  start!: Address;
  length!: u64;
}

export const enum Whence {
  Start,
  Current,
  End,
}

export const enum Advice {
  Normal,
  Sequential,
  Random,
  WillNeed,
  DontNeed,
  NoReuse,
}

export const enum Readiness {
  Waiting,
  Ready,
  /** Ready, but the other end has gone. */
  HungUp,
}
