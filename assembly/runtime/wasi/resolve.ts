// Keeps paths beneath the directory that they start from. One that would leave it, by `..`, by being absolute or by a
// symbolic link, fails with EPERM. The kernel does the work where it has openat2, and `walk` where it has not.

import { Address, load8, stackAllocate, store8, store64 } from "../intrinsics";
import { EAGAIN } from "../linux";
import { dotsIn, SLASH, textLength } from "../text";
import { isReadOnly } from "./descriptors";
import { Pointer } from "./guest";
import {
  creationMode,
  directoryFlag,
  EISDIR,
  ENOSYS,
  EPERM,
  EROFS,
  EXDEV,
  noFollowFlag,
  O_CLOEXEC,
  O_CREAT,
  O_EXCL,
  O_PATH,
  openAt,
  openHow,
} from "./kernel";
import {
  beginLocation,
  closeLocation,
  descriptorOf,
  directoryOf,
  endOfPath,
  endsWithSlash,
  Last,
  moveLocation,
  nameOf,
} from "./location";
import { route } from "./routing";
import { walk } from "./walk";

const RESOLVE_NO_MAGICLINKS: u64 = 0x2;
const RESOLVE_BENEATH: u64 = 0x8;
/** The one bit of WASI's `lookupflags`. */
const FOLLOW_LINKS: u32 = 1;

@unmanaged
class OpenHow {
  flags!: u64;
  mode!: u64;
  resolve!: u64;
}

export function lastFor(lookupFlags: u32): Last {
  return lookupFlags & FOLLOW_LINKS ? Last.Follow : Last.NoFollow;
}

/** Gives ENOSYS if the path must be walked instead. */
function openBeneath(directory: i32, path: Address, flags: u64): i64 {
  const how = stackAllocate(offsetof<OpenHow>() as u32);
  store64(how + offsetof<OpenHow>("flags"), flags | O_CLOEXEC);
  store64(how + offsetof<OpenHow>("mode"), creationMode(flags));
  store64(how + offsetof<OpenHow>("resolve"), RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS);
  const result = openHow(directory, path, how, offsetof<OpenHow>());
  // Containers refuse calls that they do not know with EPERM, and the kernel gives up if a rename races with `..`.
  if (result === -EPERM || result === -EAGAIN) return -ENOSYS;
  return result === -EXDEV ? -EPERM : result;
}

/** Sets `location` to the directory that the guest means, and a relative path. There is nothing to close yet. */
export function routePath(instance: Address, location: Address, number: u32, path: Pointer, length: u32): i64 {
  const result = beginLocation(instance, location, number, path, length);
  return result < 0 ? result : route(instance, location);
}

/** Opens a routed path with the kernel's `flags`, and returns the host's descriptor. */
export function openLocation(location: Address, last: Last, flags: u64): i64 {
  const follows = last === Last.Follow && !(flags & O_EXCL);
  let result = openBeneath(directoryOf(location), nameOf(location), follows ? flags : flags | noFollowFlag());
  if (result !== -ENOSYS) return result;

  if (flags & O_CREAT) result = walk(location, follows ? Last.FollowOrCreate : Last.Entry);
  else result = walk(location, follows ? Last.Follow : Last.NoFollow);
  if (result < 0) return result;
  const name = nameOf(location);
  const createsDirectory = load8(name + textLength(name) - 1) === SLASH;
  result = createsDirectory ? -EISDIR : openAt(directoryOf(location), name, flags | noFollowFlag());
  closeLocation(location);
  return result;
}

/** Sets `location` as `walk` leaves it. After a success the caller closes it. */
export function locatePath(
  instance: Address,
  location: Address,
  number: u32,
  path: Pointer,
  length: u32,
  last: Last,
): i64 {
  const result = routePath(instance, location, number, path, length);
  return result < 0 ? result : confine(location, last);
}

function confine(location: Address, last: Last): i64 {
  if (last === Last.Entry || (last === Last.NoFollow && !endsWithSlash(location))) {
    const result = openParent(location);
    if (result !== -ENOSYS) return result;
  }
  return walk(location, last);
}

/** Has the kernel resolve all but the last component. Gives ENOSYS if the path must be walked instead. */
function openParent(location: Address): i64 {
  const path = nameOf(location);
  let end = endOfPath(location);
  while (load8(end - 1) === SLASH) end--;
  let name = end;
  while (name > path && load8(name - 1) !== SLASH) name--;
  if (dotsIn(name, end - name) !== 0) return -ENOSYS;
  if (name === path) return 0;
  store8(name - 1, 0);
  const parent = openBeneath(directoryOf(location), path, O_PATH | directoryFlag());
  store8(name - 1, SLASH);
  if (parent >= 0) moveLocation(location, parent as i32, name);
  return parent;
}

/** Like `locatePath`, for a call that a read-only grant refuses. */
export function locateToChange(
  instance: Address,
  location: Address,
  number: u32,
  path: Pointer,
  length: u32,
  last: Last,
): i64 {
  const result = routePath(instance, location, number, path, length);
  if (result < 0) return result;
  return isReadOnly(descriptorOf(location)) ? -EROFS : confine(location, last);
}
