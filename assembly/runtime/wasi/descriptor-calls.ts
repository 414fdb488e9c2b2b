// The calls that describe, change and close descriptors themselves.

import { PathStyle } from "../../model/abi/grants";
import { Address, copyForward, store16, store32, store64 } from "../intrinsics";
import { pathStyle } from "../program";
import { textLength, textOf } from "../text";
import {
  accessOf,
  closeHost,
  Descriptor,
  DescriptorFlag,
  findDescriptor,
  flagsOf,
  grantOf,
  hostOf,
  isReadOnly,
  Kind,
  kindOf,
  releaseNumber,
} from "./descriptors";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import { controlFile, F_SETFL, isTerminal, O_APPEND, O_DSYNC, O_NONBLOCK, O_SYNC } from "./kernel";
import { guestPathOf } from "./mounts";
import { standsForRoot } from "./routing";
import { FileType, typeOfFile } from "./status";

/** Bits 0 to 29. */
const ALL_RIGHTS: u64 = (1 << 30) - 1;
/** fd_seek and fd_tell. A C library takes a character device without them for a terminal. */
const POSITION_RIGHTS: u64 = (1 << 2) | (1 << 5);
/** fd_datasync, fd_fdstat_set_flags, fd_sync, fd_advise, fd_allocate, the three fd_filestat, poll_fd_readwrite. */
const FILE_RIGHTS: u64 = (1 << 0) | (3 << 3) | (3 << 7) | (7 << 21) | (1 << 27);
/** All that start with path_ but path_filestat_set_size, then fd_readdir, fd_filestat_get, fd_filestat_set_times. */
const DIRECTORY_RIGHTS: u64 = (0x3ff << 9) | (3 << 20) | (15 << 23);
/** fd_datasync, fd_fdstat_set_flags, fd_sync, fd_advise, fd_filestat_get, poll_fd_readwrite. */
const STREAM_RIGHTS: u64 = (1 << 0) | (3 << 3) | (1 << 7) | (1 << 21) | (1 << 27);
/** fd_write, and all that create, link, rename, resize, date or remove. */
const CHANGING_RIGHTS: u64 = (1 << 6) | (15 << 9) | (3 << 16) | (3 << 19) | (31 << 22);
const PREOPENED_DIRECTORY: u32 = 0;

@unmanaged
class Fdstat {
  fileType!: u8;
  flags!: u16;
  rights!: u64;
  inheritedRights!: u64;
}

@unmanaged
class Prestat {
  tag!: u32;
  nameLength!: u32;
}

function canSeek(descriptor: Address, type: FileType): bool {
  return type === FileType.CharacterDevice ? !isTerminal(hostOf(descriptor)) : type !== FileType.Unknown;
}

/** The flags of `open` for WASI's. */
export function hostFlags(flags: u32): u64 {
  let result: u64 = 0;
  if (flags & DescriptorFlag.Append) result |= O_APPEND;
  if (flags & DescriptorFlag.NonBlocking) result |= O_NONBLOCK;
  if (flags & DescriptorFlag.DataSync) result |= O_DSYNC;
  if (flags & (DescriptorFlag.ReadSync | DescriptorFlag.Sync)) result |= O_SYNC;
  return result;
}

export function wasi_fd_fdstat_get(instance: Address, number: u32, fdstatOut: Pointer): Errno {
  const descriptor = findDescriptor(instance, number, Kind.Any);
  if (descriptor === 0) return Errno.BadDescriptor;
  const out = guestBytes(instance, fdstatOut, offsetof<Fdstat>());
  const kind = kindOf(descriptor);
  let type = FileType.Directory;
  let rights = DIRECTORY_RIGHTS;
  let inheritedRights = ALL_RIGHTS;
  if (kind !== Kind.Directory) {
    type = typeOfFile(hostOf(descriptor));
    rights = (kind === Kind.Stream ? STREAM_RIGHTS : FILE_RIGHTS) | accessOf(descriptor);
    if (canSeek(descriptor, type)) rights |= POSITION_RIGHTS;
    inheritedRights = rights;
  }
  const withheld = isReadOnly(descriptor) ? CHANGING_RIGHTS : 0;
  store64(out + offsetof<Fdstat>("fileType"), type);
  store16(out + offsetof<Fdstat>("flags"), flagsOf(descriptor));
  store64(out + offsetof<Fdstat>("rights"), rights & ~withheld);
  store64(out + offsetof<Fdstat>("inheritedRights"), inheritedRights & ~withheld);
  return Errno.Success;
}

export function wasi_fd_fdstat_set_flags(instance: Address, number: u32, flags: u32): Errno {
  const descriptor = findDescriptor(instance, number, Kind.Stream | Kind.File);
  if (descriptor === 0) return Errno.BadDescriptor;
  // Linux fixes the others when a file is opened.
  const changeable: u32 = DescriptorFlag.Append | DescriptorFlag.NonBlocking;
  if (flags & ~(changeable | flagsOf(descriptor))) return Errno.Invalid;
  const result = kindOf(descriptor) === Kind.File ? controlFile(hostOf(descriptor), F_SETFL, hostFlags(flags)) : 0;
  if (result >= 0) store32(descriptor + offsetof<Descriptor>("flags"), flags | (flagsOf(descriptor) & ~changeable));
  return errnoOf(result);
}

/** Rights bind nobody, so to accept fewer would promise what does not hold. */
export function wasi_fd_fdstat_set_rights(instance: Address, number: u32, _rights: u64, _inherited: u64): Errno {
  return findDescriptor(instance, number, Kind.Any) === 0 ? Errno.BadDescriptor : Errno.NotSupported;
}

/** The name by which the guest knows a preopened directory, or 0. */
function preopenedName(instance: Address, number: u32): Address {
  const descriptor = findDescriptor(instance, number, Kind.Directory);
  if (descriptor === 0 || grantOf(descriptor) === 0) return 0;
  if (pathStyle() !== PathStyle.Absolute) return guestPathOf(grantOf(descriptor));
  return standsForRoot(instance, descriptor) ? textOf("/") : 0;
}

export function wasi_fd_prestat_get(instance: Address, number: u32, prestatOut: Pointer): Errno {
  const name = preopenedName(instance, number);
  if (name === 0) return Errno.BadDescriptor;
  const out = guestBytes(instance, prestatOut, offsetof<Prestat>());
  store32(out + offsetof<Prestat>("tag"), PREOPENED_DIRECTORY);
  store32(out + offsetof<Prestat>("nameLength"), textLength(name) as u32);
  return Errno.Success;
}

export function wasi_fd_prestat_dir_name(instance: Address, number: u32, nameOut: Pointer, room: u32): Errno {
  const name = preopenedName(instance, number);
  if (name === 0) return findDescriptor(instance, number, Kind.Any) === 0 ? Errno.BadDescriptor : Errno.NotDirectory;
  if ((room as u64) < textLength(name)) return Errno.NameTooLong;
  copyForward(guestBytes(instance, nameOut, room), name, textLength(name));
  return Errno.Success;
}

export function wasi_fd_close(instance: Address, number: u32): Errno {
  const descriptor = findDescriptor(instance, number, Kind.Any);
  if (descriptor === 0) return Errno.BadDescriptor;
  const result = closeHost(descriptor);
  releaseNumber(instance, number);
  return errnoOf(result);
}

export function wasi_fd_renumber(instance: Address, oldNumber: u32, newNumber: u32): Errno {
  const source = findDescriptor(instance, oldNumber, Kind.Any);
  const target = findDescriptor(instance, newNumber, Kind.Any);
  if (source === 0 || target === 0) return Errno.BadDescriptor;
  if (source === target) return Errno.Success;
  closeHost(target);
  copyForward(target, source, offsetof<Descriptor>());
  releaseNumber(instance, oldNumber);
  return Errno.Success;
}
