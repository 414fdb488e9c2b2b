// path_open.

import { Address, store32 } from "../intrinsics";
import { hostFlags } from "./descriptor-calls";
import {
  DescriptorFlag,
  descriptorAt,
  freeNumber,
  isReadOnly,
  Kind,
  MOST_DESCRIPTORS,
  RIGHT_TO_READ,
  RIGHT_TO_WRITE,
  rootInodeOf,
  setDescriptor,
  setOrigin,
} from "./descriptors";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import { directoryFlag, O_CREAT, O_EXCL, O_NOCTTY, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } from "./kernel";
import { lastFor, openPath } from "./resolve";
import { FileType, typeOfFile } from "./status";

/** WASI's `oflags`. */
const enum OpenFlag {
  Create = 1,
  Directory = 2,
  Exclusive = 4,
  Truncate = 8,
  All = 15,
}

function hostOpenFlags(openFlags: u32, access: u32): u64 {
  let flags = access === RIGHT_TO_READ ? O_RDONLY : access === RIGHT_TO_WRITE ? O_WRONLY : O_RDWR;
  if (openFlags & OpenFlag.Create) flags |= openFlags & OpenFlag.Exclusive ? O_CREAT | O_EXCL : O_CREAT;
  if (openFlags & OpenFlag.Directory) flags |= directoryFlag();
  if (openFlags & OpenFlag.Truncate) flags |= O_TRUNC;
  return flags | O_NOCTTY;
}

export function wasi_path_open(
  instance: Address,
  directory: u32,
  lookupFlags: u32,
  path: Pointer,
  length: u32,
  openFlags: u32,
  rights: u64,
  _inheritedRights: u64,
  flags: u32,
  numberOut: Pointer,
): Errno {
  if (openFlags & ~OpenFlag.All || flags & ~DescriptorFlag.All) return Errno.Invalid;
  if (openFlags & OpenFlag.Directory && openFlags !== OpenFlag.Directory) return Errno.Invalid;
  const out = guestBytes(instance, numberOut, 4);
  const number = freeNumber(instance);
  if (number === MOST_DESCRIPTORS) return Errno.TooManyFiles;

  // Linux has no way to open a file for neither reading nor writing.
  const access = rights & RIGHT_TO_WRITE ? (rights as u32) & (RIGHT_TO_READ | RIGHT_TO_WRITE) : RIGHT_TO_READ;
  const writes = access !== RIGHT_TO_READ || (openFlags & (OpenFlag.Create | OpenFlag.Truncate)) !== 0;
  if (writes && isReadOnly(instance, directory)) return Errno.ReadOnly;
  const host = openPath(
    instance,
    directory,
    path,
    length,
    lastFor(lookupFlags),
    hostOpenFlags(openFlags, access) | hostFlags(flags),
  );
  if (host < 0) return errnoOf(host);
  const isDirectory = access === RIGHT_TO_READ && typeOfFile(host as i32) === FileType.Directory;
  setDescriptor(descriptorAt(instance, number), isDirectory ? Kind.Directory : Kind.File, host as i32, access, flags);
  setOrigin(
    descriptorAt(instance, number),
    rootInodeOf(descriptorAt(instance, directory)),
    isReadOnly(instance, directory),
  );
  store32(out, number);
  return Errno.Success;
}
