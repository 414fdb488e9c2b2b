// Sends a path to the granted directory that the guest means by it. Each toolchain has its own way to make WASI's pair of
// a directory and a relative path from what a program wrote, and each loses something on the way.

import { PathStyle } from "../../model/abi/grants";
import { wasiState } from "../instance";
import { Address, copyForward, load8, load64, store8 } from "../intrinsics";
import { pathStyle } from "../program";
import { DOT, dotsIn, SLASH, textLength } from "../text";
import { descriptorAt, FIRST_GRANT, grantOf } from "./descriptors";
import { ENAMETOOLONG, ENOENT, EPERM, PATH_MAX } from "./kernel";
import { descriptorOf, endOfPath, nameOf, startLocation } from "./location";
import {
  behindComponents,
  descriptorOfMount,
  findMount,
  firstMount,
  Naming,
  nameOfMount,
  namingOf,
  nextMount,
} from "./mounts";
import { isSpelledAbsolute, meansAbsolute } from "./spelling";
import { State } from "./state";

/** Go is shown a single directory, the root, and so leaves it to this file to find the right one. */
export function standsForRoot(instance: Address, descriptor: Address): bool {
  const isFirstGrant = descriptor === descriptorAt(instance, FIRST_GRANT) && grantOf(descriptor) !== 0;
  return isFirstGrant && pathStyle() === PathStyle.Absolute;
}

/** Leaves the location with a relative path, or fails. */
export function route(instance: Address, location: Address): i64 {
  const descriptor = descriptorOf(location);
  const path = nameOf(location);
  if (standsForRoot(instance, descriptor)) {
    const mount = findMount(instance, path);
    return mount === 0 ? -ENOENT : enterMount(instance, location, mount);
  }
  if (load8(path) === SLASH) {
    // Zig hands every path to the first directory.
    const isFirstGrant = descriptor === descriptorAt(instance, FIRST_GRANT) && grantOf(descriptor) !== 0;
    const mount = isFirstGrant ? findMount(instance, path) : 0;
    const isMadeUpRoot = mount !== 0 && namingOf(mount) === Naming.Renamed && load8(nameOfMount(mount)) === 0;
    return mount === 0 || isMadeUpRoot ? -EPERM : enterMount(instance, location, mount);
  }
  const working = load64(wasiState(instance) + offsetof<State>("workingDirectory"));
  const home = working !== 0 && grantOf(descriptor) !== 0 ? descriptorOfMount(instance, working) : 0;
  if (home === 0 || pathStyle() !== PathStyle.Blurred) return 0;
  return descriptor === home ? routeFromHome(instance, location) : routeFromGrant(instance, location, home);
}

function enterMount(instance: Address, location: Address, mount: Address): i64 {
  let rest = behindComponents(nameOf(location), nameOfMount(mount));
  if (load8(rest) === 0) store8(--rest, DOT);
  startLocation(location, descriptorOfMount(instance, mount), rest);
  return 0;
}

/** wasi-libc sends the working directory all paths that start with no other grant's name, absolute ones included. */
function routeFromHome(instance: Address, location: Address): i64 {
  const path = nameOf(location);
  const mount = findMount(instance, path);
  if (mount === 0) return isSpelledAbsolute(instance, path) ? -ENOENT : 0;
  if (namingOf(mount) !== Naming.Relative || load8(nameOfMount(mount)) === 0) return 0;
  return meansAbsolute(instance, descriptorOf(location), mount, path) ? enterMount(instance, location, mount) : 0;
}

/** And it sends a grant with an absolute name the relative paths that start like that name. */
function routeFromGrant(instance: Address, location: Address, home: Address): i64 {
  let mount = firstMount(instance);
  while (mount !== 0 && descriptorOfMount(instance, mount) !== descriptorOf(location)) mount = nextMount(mount);
  if (mount === 0 || namingOf(mount) === Naming.Relative || load8(nameOfMount(mount)) === 0) return 0;

  const rest = nameOf(location);
  const prefix = nameOfMount(mount) + 1;
  const isGrantItself = dotsIn(rest, endOfPath(location) - rest) === 1;
  const prefixEnd = isGrantItself ? endOfPath(location) : rest - 1;
  if (endOfPath(location) - prefixEnd + textLength(prefix) >= PATH_MAX) return -ENAMETOOLONG;
  const whole = prefixEnd - textLength(prefix);
  copyForward(whole, prefix, textLength(prefix));
  if (!isGrantItself) store8(prefixEnd, SLASH);
  startLocation(location, home, whole);
  return meansAbsolute(instance, home, mount, whole) ? enterMount(instance, location, mount) : 0;
}

/** Whether a path that led nowhere is on the way from the root to a grant. Go inspects these when it resolves links. */
export function leadsToGrant(instance: Address, location: Address): bool {
  if (!standsForRoot(instance, descriptorOf(location))) return false;
  const path = nameOf(location);
  if (dotsIn(path, textLength(path)) === 1) return true;
  for (let mount = firstMount(instance); mount !== 0; mount = nextMount(mount)) {
    if (behindComponents(nameOfMount(mount), path) !== 0) return true;
  }
  return false;
}
