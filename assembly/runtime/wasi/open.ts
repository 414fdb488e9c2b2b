// path_open.

import { Address, stackAllocate, store32 } from "../intrinsics";
import { hostFlags } from "./descriptor-calls";
import {
  DescriptorFlag,
  descriptorAt,
  freeNumber,
  isReadOnly,
  Kind,
  MOST_DESCRIPTORS,
  RIGHT_TO_ALLOCATE,
  RIGHT_TO_READ,
  RIGHT_TO_WRITE,
  rootInodeOf,
  setDescriptor,
  setOrigin,
} from "./descriptors";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import { directoryFlag, O_CREAT, O_EXCL, O_NOCTTY, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } from "./kernel";
import { descriptorOf, LOCATION_BYTES } from "./location";
import { lastFor, openLocation, routePath } from "./resolve";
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
  const location = stackAllocate(LOCATION_BYTES);
  const routing = routePath(instance, location, directory, path, length);
  if (routing < 0) return errnoOf(routing);
  const origin = descriptorOf(location);
  const changes = (openFlags & (OpenFlag.Create | OpenFlag.Truncate)) !== 0 || access !== RIGHT_TO_READ;
  const meansToWrite = (rights & RIGHT_TO_ALLOCATE) !== 0 && openFlags !== OpenFlag.Directory;
  if ((changes || meansToWrite) && isReadOnly(origin)) return Errno.ReadOnly;
  const host = openLocation(location, lastFor(lookupFlags), hostOpenFlags(openFlags, access) | hostFlags(flags));
  if (host < 0) return errnoOf(host);
  const isDirectory = access === RIGHT_TO_READ && typeOfFile(host as i32) === FileType.Directory;
  setDescriptor(descriptorAt(instance, number), isDirectory ? Kind.Directory : Kind.File, host as i32, access, flags);
  setOrigin(descriptorAt(instance, number), rootInodeOf(origin), isReadOnly(origin));
  store32(out, number);
  return Errno.Success;
}
