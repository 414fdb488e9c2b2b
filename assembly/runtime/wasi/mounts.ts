// The absolute names of the granted directories. A grant with a relative name has one below the working directory.
// A name has no `.`, no `..` and no slash at its end, so the root's is empty.

import { DirectoryGrant } from "../../model/abi/grants";
import { contextOf, wasiState } from "../instance";
import { Address, copyForward, load8, load32, load64, store8, store32, store64 } from "../intrinsics";
import { follow, lengthOf, textEquals } from "../records";
import { allocate, prepend } from "../store";
import { dotsIn, SLASH, textLength } from "../text";
import { findDescriptor, grantOf, Kind } from "./descriptors";
import { State } from "./state";

export const enum Naming {
  /** It was granted under a relative name. */
  Relative,
  /** Under the host's own absolute path. */
  Real,
  /** Under another absolute name. */
  Renamed,
}

/** How far a guest has gone with a grant that it may have taken for a directory in its working directory. */
export const enum Doubt {
  None,
  /** It has used the grant's bare name, which no argument spells. */
  Named,
  /** It has then listed the grant. */
  Listed,
}

/** Its name follows it, ended by NUL. */
@unmanaged
class Mount {
  next!: u64;
  grant!: u64;
  number!: u32;
  naming!: Naming;
  doubt!: Doubt;
}

export function firstMount(instance: Address): Address {
  return load64(wasiState(instance) + offsetof<State>("mounts"));
}

export function nextMount(mount: Address): Address {
  return load64(mount + offsetof<Mount>("next"));
}

export function nameOfMount(mount: Address): Address {
  return mount + offsetof<Mount>();
}

export function namingOf(mount: Address): Naming {
  return load32(mount + offsetof<Mount>("naming"));
}

export function doubtOf(mount: Address): Doubt {
  return load32(mount + offsetof<Mount>("doubt"));
}

/** Goes one step on, if it stands at `from`. */
export function raiseDoubt(mount: Address, from: Doubt): void {
  if (doubtOf(mount) === from) store32(mount + offsetof<Mount>("doubt"), from + 1);
}

/** Or 0, once the guest has closed it. */
export function descriptorOfMount(instance: Address, mount: Address): Address {
  const descriptor = findDescriptor(instance, load32(mount + offsetof<Mount>("number")), Kind.Directory);
  return descriptor !== 0 && grantOf(descriptor) === load64(mount + offsetof<Mount>("grant")) ? descriptor : 0;
}

export function guestPathOf(grant: Address): Address {
  return follow(grant + offsetof<DirectoryGrant>("guestPath"));
}

/** `base`: the working directory, for a grant with a relative name. */
export function addMount(instance: Address, number: u32, grant: Address, base: Address): Address {
  const given = guestPathOf(grant);
  const isRelative = load8(given) !== SLASH;
  const baseLength = isRelative ? textLength(base) : 0;
  const mount = allocate(contextOf(instance), offsetof<Mount>() + baseLength + textLength(given) + 2);
  const name = nameOfMount(mount);
  store8(appendPath(name, isRelative ? appendPath(name, name, base) : name, given), 0);
  const guestLength = lengthOf(grant + offsetof<DirectoryGrant>("guestPath"));
  const isReal = textEquals(grant + offsetof<DirectoryGrant>("hostPath"), given, guestLength);
  store64(mount + offsetof<Mount>("grant"), grant);
  store32(mount + offsetof<Mount>("number"), number);
  store32(mount + offsetof<Mount>("naming"), isRelative ? Naming.Relative : isReal ? Naming.Real : Naming.Renamed);
  prepend(wasiState(instance) + offsetof<State>("mounts"), mount);
  return mount;
}

/** Follows a path from the name between `start` and `end`, and returns the new end. */
function appendPath(start: Address, end: Address, path: Address): Address {
  let at = end;
  for (let part = skipSlashes(path); load8(part) !== 0; part = skipSlashes(endOfComponent(part))) {
    const length = endOfComponent(part) - part;
    const dots = dotsIn(part, length);
    while (dots === 2 && at > start && load8(--at) !== SLASH);
    if (dots !== 0) continue;
    store8(at, SLASH);
    copyForward(at + 1, part, length);
    at += length + 1;
  }
  return at;
}

export function skipSlashes(path: Address): Address {
  let at = path;
  while (load8(at) === SLASH) at++;
  return at;
}

export function endOfComponent(path: Address): Address {
  let at = path;
  while (load8(at) !== 0 && load8(at) !== SLASH) at++;
  return at;
}

/** What is left of a path behind the components of `prefix`, or 0 if it has others. Leading slashes do not count. */
export function behindComponents(path: Address, prefix: Address): Address {
  let rest = skipSlashes(path);
  for (let part = skipSlashes(prefix); load8(part) !== 0; part = skipSlashes(part)) {
    for (const end = endOfComponent(part); part < end; part++) if (load8(rest++) !== load8(part)) return 0;
    if (endOfComponent(rest) !== rest) return 0;
    rest = skipSlashes(rest);
  }
  return rest;
}

/** The innermost that holds an absolute path, or 0. Of two with one name, the later wins. */
export function findMount(instance: Address, path: Address): Address {
  let found: Address = 0;
  let farthest: Address = 0;
  for (let mount = firstMount(instance); mount !== 0; mount = nextMount(mount)) {
    const rest = behindComponents(path, nameOfMount(mount));
    if (rest <= farthest || descriptorOfMount(instance, mount) === 0) continue;
    found = mount;
    farthest = rest;
  }
  return found;
}
