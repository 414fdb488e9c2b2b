// Preview 1's rights. Two of them choose how a file is opened. The others are reported but, as in wasmtime, bind nobody.

import { isTerminal } from "../../os/index";
import { FileType, OpenMode } from "../../os/types";
import { Descriptor, Kind } from "../state";

const RIGHT_TO_READ: u64 = 1 << 1;
const RIGHT_TO_WRITE: u64 = 1 << 6;
/** A read-only directory passes this one on, so that a guest which asks only for what it can get still shows its intent. */
export const RIGHT_TO_ALLOCATE: u64 = 1 << 8;

/** Bits 0 to 29. */
export const ALL_RIGHTS: u64 = (1 << 30) - 1;
/** fd_seek and fd_tell. A C library takes a character device without them for a terminal. */
const POSITION_RIGHTS: u64 = (1 << 2) | (1 << 5);
/** fd_datasync, fd_fdstat_set_flags, fd_sync, fd_advise, fd_allocate, the three fd_filestat, poll_fd_readwrite. */
const FILE_RIGHTS: u64 = (1 << 0) | (3 << 3) | (3 << 7) | (7 << 21) | (1 << 27);
/** All that start with path_ but path_filestat_set_size, then fd_readdir, fd_filestat_get, fd_filestat_set_times. */
const DIRECTORY_RIGHTS: u64 = (0x3ff << 9) | (3 << 20) | (15 << 23);
/** fd_datasync, fd_fdstat_set_flags, fd_sync, fd_advise, fd_filestat_get, poll_fd_readwrite. */
const STREAM_RIGHTS: u64 = (1 << 0) | (3 << 3) | (1 << 7) | (1 << 21) | (1 << 27);
/** fd_write, and all that create, link, rename, resize, date or remove. */
export const CHANGING_RIGHTS: u64 = (1 << 6) | (15 << 9) | (3 << 16) | (3 << 19) | (31 << 22);

export function rightsOf(descriptor: Descriptor, type: FileType): u64 {
  if (descriptor.kind === Kind.Directory) return DIRECTORY_RIGHTS;
  let rights = descriptor.kind === Kind.Stream ? STREAM_RIGHTS : FILE_RIGHTS;
  if (descriptor.mode & OpenMode.Read) rights |= RIGHT_TO_READ;
  if (descriptor.mode & OpenMode.Write) rights |= RIGHT_TO_WRITE;
  const canSeek = type === FileType.CharacterDevice ? !isTerminal(descriptor.handle) : type !== FileType.Unknown;
  return canSeek ? rights | POSITION_RIGHTS : rights;
}

/** A file cannot be opened for neither reading nor writing, so with neither right it is opened for reading. */
export function accessFor(rights: u64): OpenMode {
  if (!(rights & RIGHT_TO_WRITE)) return OpenMode.Read;
  return rights & RIGHT_TO_READ ? OpenMode.Read | OpenMode.Write : OpenMode.Write;
}
