// The calls that describe, change and close descriptors themselves.

import { copyForward } from "../../intrinsics";
import { ErrorCode, FileType } from "../../os/types";
import { sizeOf } from "../../support/records";
import { textLength } from "../../support/text";
import { changeMode, closeDescriptor, findDescriptor, moveDescriptor, typeOfFile } from "../descriptors";
import { preopenedName } from "../names/routing";
import { Kind } from "../state";
import { Errno, errorOf, Guest, guestBytes, guestRecord, Pointer, wasiOf } from "./guest";
import { ALL_RIGHTS, CHANGING_RIGHTS, rightsOf } from "./rights";

/** `fdflags` are the lowest bits of an `OpenMode`. */
export const DESCRIPTOR_FLAGS: u32 = 31;
const PREOPENED_DIRECTORY: u32 = 0;

@unmanaged
class Fdstat {
  /** A `FileType` in one byte, and padding. */
  fileType!: u16;
  flags!: u16;
  padding!: u32;
  rights!: u64;
  inheritedRights!: u64;
}

@unmanaged
class Prestat {
  tag!: u32;
  nameLength!: u32;
}

export function wasi_fd_fdstat_get(guest: Guest, number: u32, fdstatOut: Pointer): Errno {
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.Any);
  if (descriptor === null) return ErrorCode.BadDescriptor;
  const out = guestRecord(guest, fdstatOut, sizeOf<Fdstat>());
  const isDirectory = descriptor.kind === Kind.Directory;
  const type = isDirectory ? FileType.Directory : typeOfFile(descriptor.handle);
  const rights = rightsOf(descriptor, type);
  const withheld = descriptor.isReadOnly ? CHANGING_RIGHTS : 0;
  out.fileType = type as u16;
  out.flags = (descriptor.mode & DESCRIPTOR_FLAGS) as u16;
  out.padding = 0;
  out.rights = rights & ~withheld;
  out.inheritedRights = (isDirectory ? ALL_RIGHTS : rights) & ~withheld;
  return ErrorCode.None;
}

export function wasi_fd_fdstat_set_flags(guest: Guest, number: u32, flags: u32): Errno {
  const descriptor = findDescriptor(wasiOf(guest), number, Kind.Stream | Kind.File);
  if (descriptor === null) return ErrorCode.BadDescriptor;
  return flags & ~DESCRIPTOR_FLAGS ? ErrorCode.Invalid : errorOf(changeMode(descriptor, flags));
}

/** Rights bind nobody, so to accept fewer would promise what does not hold. */
export function wasi_fd_fdstat_set_rights(guest: Guest, number: u32, _rights: u64, _inherited: u64): Errno {
  return refuseCall(guest, number, ErrorCode.NotSupported);
}

/** A closed descriptor is the first thing to be wrong. */
export function refuseCall(guest: Guest, number: u32, error: ErrorCode): Errno {
  return findDescriptor(wasiOf(guest), number, Kind.Any) === null ? ErrorCode.BadDescriptor : error;
}

export function wasi_fd_prestat_get(guest: Guest, number: u32, prestatOut: Pointer): Errno {
  const name = preopenedName(wasiOf(guest), number);
  if (name === 0) return ErrorCode.BadDescriptor;
  const out = guestRecord(guest, prestatOut, sizeOf<Prestat>());
  out.tag = PREOPENED_DIRECTORY;
  out.nameLength = textLength(name) as u32;
  return ErrorCode.None;
}

export function wasi_fd_prestat_dir_name(guest: Guest, number: u32, nameOut: Pointer, room: u32): Errno {
  const name = preopenedName(wasiOf(guest), number);
  if (name === 0) return refuseCall(guest, number, ErrorCode.NotDirectory);
  if ((room as u64) < textLength(name)) return ErrorCode.NameTooLong;
  copyForward(guestBytes(guest, nameOut, room), name, textLength(name));
  return ErrorCode.None;
}

export function wasi_fd_close(guest: Guest, number: u32): Errno {
  return errorOf(closeDescriptor(wasiOf(guest), number));
}

export function wasi_fd_renumber(guest: Guest, oldNumber: u32, newNumber: u32): Errno {
  return errorOf(moveDescriptor(wasiOf(guest), oldNumber, newNumber));
}
