// The vocabulary of the interface in index.ts. None of these numbers is a system's own.

import { Bytes, Flag, Inline, Items } from "../../model/abi/record";
import { Address } from "../intrinsics";

/** An open file, directory or stream. */
export type Handle = i32;
/** No system gives a handle from here on. To it, such a one is closed: a call fails, and a wait ends at once. */
export const NO_SYSTEM_HANDLE: Handle = 1 << 30;
/** A count or a `Handle`, or else a negated `ErrorCode`. */
export type Result = i64;

// The standard streams, which `streamHandle` turns into handles.
export const STANDARD_INPUT: i32 = 0;
export const STANDARD_OUTPUT: i32 = 1;
export const STANDARD_ERROR: i32 = 2;

/** The largest page of any target: a multiple of it is aligned everywhere. */
export const LARGEST_PAGE_BYTES: u64 = 65536;
export const SMALLEST_PAGE_BYTES: u64 = 4096;
/** With the NUL. */
export const MOST_PATH_BYTES: u32 = 4096;
/** The most buffers in one transfer. */
export const MOST_VECTORS: u32 = 1024;
/** What a pipe that is ready for writing takes without a wait. */
export const READY_PIPE_BYTES: u64 = 4096;
export const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;
/** A time to wait, in nanoseconds. */
export const FOREVER: u64 = u64.MAX_VALUE;

/** Errors have the numbers that WASI preview 1 gives them. These are the ones that the runtime tells apart. */
export const enum ErrorCode {
  None = 0,
  Access = 2,
  AddressInUse = 3,
  AddressNotAvailable = 4,
  FamilyNotSupported = 5,
  WouldBlock = 6,
  Already = 7,
  BadDescriptor = 8,
  Busy = 10,
  ConnectionAborted = 13,
  ConnectionRefused = 14,
  ConnectionReset = 15,
  Quota = 19,
  Exists = 20,
  FileTooLarge = 22,
  HostUnreachable = 23,
  IllegalBytes = 25,
  InProgress = 26,
  Interrupted = 27,
  Invalid = 28,
  InputOutput = 29,
  IsDirectory = 31,
  LinkLoop = 32,
  TooManyFiles = 33,
  TooManyLinks = 34,
  MessageSize = 35,
  NameTooLong = 37,
  NetworkDown = 38,
  NetworkUnreachable = 40,
  TooManyFilesInSystem = 41,
  NoBuffers = 42,
  NoEntry = 44,
  NoMemory = 48,
  NoSpace = 51,
  NotImplemented = 52,
  NotConnected = 53,
  NotDirectory = 54,
  NotEmpty = 55,
  NotSocket = 57,
  NotSupported = 58,
  Overflow = 61,
  NotPermitted = 63,
  BrokenPipe = 64,
  ReadOnly = 69,
  InvalidSeek = 70,
  TimedOut = 73,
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
  /** From here on, bits are a system's own: `inheritedMode` may set them, and each transfer hands them back. */
  FirstOfSystem = 0x1000,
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

/** An IP address and a port. */
@unmanaged
export class Endpoint {
  /** The address as a number of 128 bits. One of IPv4 is kept as IPv6 maps it, so that it has only one spelling here. */
  high!: u64;
  low!: u64;
  /** The family that it was given in. */
  isV6!: Flag;
  port!: u32;
  flow!: u32;
  scope!: u32;
}

/** Bits. */
export const enum Direction {
  Receive = 1,
  Send = 2,
}

/** Times are in seconds. A system takes the nearest value that it can have. */
export const enum SocketOption {
  KeepAlive,
  KeepAliveIdleTime,
  KeepAliveInterval,
  KeepAliveCount,
  HopLimit,
  ReceiveBufferBytes,
  SendBufferBytes,
  /** A port can be bound again while its last connections linger. */
  ReuseAddress,
}

/** With the NUL. */
export const MOST_NAME_BYTES: u32 = 256;
export const MOST_NAME_SERVERS: u32 = 3;
export const MOST_SEARCH_DOMAINS: u32 = 6;
/** Of one name. */
export const MOST_ADDRESSES: u32 = 64;

/** In lower case, and ended by NUL. */
@unmanaged
export class DomainName {
  text!: Bytes<typeof MOST_NAME_BYTES>;
}

@unmanaged
export class AddressList {
  count!: u32;
  items!: Inline<Items<Endpoint>, typeof MOST_ADDRESSES>;
}

/** How the system wants names to be looked up. */
@unmanaged
export class ResolverSettings {
  serverCount!: u32;
  domainCount!: u32;
  /** A name with fewer dots is tried in the search domains first. */
  leastDots!: u32;
  /** For one server's answer. */
  timeoutSeconds!: u32;
  /** How often each server is asked. */
  attempts!: u32;
  servers!: Inline<Items<Endpoint>, typeof MOST_NAME_SERVERS>;
  domains!: Inline<Items<DomainName>, typeof MOST_SEARCH_DOMAINS>;
}
