// Sends a path to the granted directory that the guest means by it. Each toolchain has its own way to make WASI's pair of
// a directory and a relative path from what a program wrote, and each loses something on the way.

import { PathStyle } from "../../../model/abi/grants";
import { Address, copyForward, load8, store8 } from "../../intrinsics";
import { ErrorCode, MOST_PATH_BYTES, Result } from "../../os/types";
import { thisProgram } from "../../program";
import { DOT, dotsIn, SLASH, textLength, textOf } from "../../support/text";
import { FIRST_GRANT, findDescriptor } from "../descriptors";
import { endOfPath, Location, rebaseLocation } from "../location";
import { descriptorAt } from "../pins";
import { Descriptor, Kind, Mount, Naming, Wasi } from "../state";
import { behindComponents, descriptorOfMount, findMount } from "./mounts";
import { isSpelledAbsolute, meansAbsolute } from "./spelling";

/** Go is shown a single directory, the root, and so leaves it to this file to find the right one. */
function standsForRoot(wasi: Wasi, descriptor: Descriptor): bool {
  return isFirstGrant(wasi, descriptor) && thisProgram().pathStyle === PathStyle.Absolute;
}

function isFirstGrant(wasi: Wasi, descriptor: Descriptor): bool {
  return descriptor === descriptorAt(wasi, FIRST_GRANT) && descriptor.grant !== null;
}

/** The name by which the guest knows a preopened directory, or 0. */
export function preopenedName(wasi: Wasi, number: u32): Address {
  const descriptor = findDescriptor(wasi, number, Kind.Directory);
  if (descriptor === null || descriptor.grant === null) return 0;
  if (thisProgram().pathStyle !== PathStyle.Absolute) return descriptor.grant.guestPath;
  return standsForRoot(wasi, descriptor) ? textOf("/") : 0;
}

/** Leaves the location with a relative path, or fails. */
export function route(wasi: Wasi, location: Location): Result {
  const descriptor = location.base;
  const path = location.name;
  if (standsForRoot(wasi, descriptor)) {
    const mount = findMount(wasi, path);
    return mount === null ? -ErrorCode.NoEntry : enterMount(wasi, location, mount);
  }
  if (load8(path) === SLASH) {
    // Zig hands every path to the first directory.
    const mount = isFirstGrant(wasi, descriptor) ? findMount(wasi, path) : null;
    const isMadeUpRoot = mount !== null && mount.naming === Naming.Renamed && load8(mount.name) === 0;
    return mount === null || isMadeUpRoot ? -ErrorCode.NotPermitted : enterMount(wasi, location, mount);
  }
  const working = wasi.workingDirectory;
  const home = working !== null && descriptor.grant !== null ? descriptorOfMount(wasi, working) : null;
  if (home === null || thisProgram().pathStyle !== PathStyle.Blurred) return 0;
  return descriptor === home ? routeFromHome(wasi, location) : routeFromGrant(wasi, location, home);
}

function enterMount(wasi: Wasi, location: Location, mount: Mount): Result {
  let rest = behindComponents(location.name, mount.name);
  if (load8(rest) === 0) store8(--rest, DOT);
  const root = descriptorOfMount(wasi, mount);
  // Another thread may have closed it since it was found.
  if (root === null) return -ErrorCode.NoEntry;
  rebaseLocation(location, root, rest);
  return 0;
}

/** wasi-libc sends the working directory all paths that start with no other grant's name, absolute ones included. */
function routeFromHome(wasi: Wasi, location: Location): Result {
  const path = location.name;
  const mount = findMount(wasi, path);
  if (mount === null) return isSpelledAbsolute(wasi, path) ? -ErrorCode.NoEntry : 0;
  if (mount.naming !== Naming.Relative || load8(mount.name) === 0) return 0;
  return meansAbsolute(wasi, location.base, mount, path) ? enterMount(wasi, location, mount) : 0;
}

/** And it sends a grant with an absolute name the relative paths that start like that name. */
function routeFromGrant(wasi: Wasi, location: Location, home: Descriptor): Result {
  let mount = wasi.mounts;
  while (mount !== null && descriptorOfMount(wasi, mount) !== location.base) mount = mount.next;
  if (mount === null || mount.naming === Naming.Relative || load8(mount.name) === 0) return 0;

  const rest = location.name;
  const prefix = mount.name + 1;
  const isGrantItself = dotsIn(rest, endOfPath(location) - rest) === 1;
  const prefixEnd = isGrantItself ? endOfPath(location) : rest - 1;
  if (endOfPath(location) - prefixEnd + textLength(prefix) >= MOST_PATH_BYTES) return -ErrorCode.NameTooLong;
  const whole = prefixEnd - textLength(prefix);
  copyForward(whole, prefix, textLength(prefix));
  if (!isGrantItself) store8(prefixEnd, SLASH);
  rebaseLocation(location, home, whole);
  return meansAbsolute(wasi, home, mount, whole) ? enterMount(wasi, location, mount) : 0;
}

/** @inline Whether a path that led nowhere is on the way from the root to a grant. Go inspects these for links. */
export function leadsToGrant(wasi: Wasi, location: Location): bool {
  if (!standsForRoot(wasi, location.base)) return false;
  const path = location.name;
  if (dotsIn(path, textLength(path)) === 1) return true;
  for (let mount = wasi.mounts; mount !== null; mount = mount.next) {
    if (behindComponents(mount.name, path) !== 0) return true;
  }
  return false;
}
