// The absolute names of the granted directories. A grant with a relative name has one below the working directory.
// A name has no `.`, no `..` and no slash at its end, so the root's is empty.

import { Address, copyForward, load8, store8 } from "../../intrinsics";
import { create } from "../../store/allocation";
import { sizeOf } from "../../support/records";
import { dotsIn, isSameText, SLASH, textLength } from "../../support/text";
import { findDescriptor } from "../descriptors";
import { Descriptor, Grant, Kind, Mount, Naming, Wasi } from "../state";

/** Null once the guest has closed it. */
export function descriptorOfMount(wasi: Wasi, mount: Mount): Descriptor | null {
  const descriptor = findDescriptor(wasi, mount.number, Kind.Directory);
  return descriptor !== null && descriptor.grant === mount.grant ? descriptor : null;
}

/** `base`: the working directory, for a grant with a relative name. */
export function addMount(wasi: Wasi, number: u32, grant: Grant, base: Address): Mount {
  const given = grant.guestPath;
  const isRelative = load8(given) !== SLASH;
  const mount = create(wasi.store, sizeOf<Mount>(), (isRelative ? textLength(base) : 0) + textLength(given) + 2);
  const name = mount.name;
  store8(appendPath(name, isRelative ? appendPath(name, name, base) : name, given), 0);
  mount.grant = grant;
  mount.number = number;
  mount.naming = isRelative ? Naming.Relative : isSameText(grant.hostPath, given) ? Naming.Real : Naming.Renamed;
  mount.next = wasi.mounts;
  wasi.mounts = mount;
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

/** The innermost that holds an absolute path. Of two with one name, the later wins. */
export function findMount(wasi: Wasi, path: Address): Mount | null {
  let found: Mount | null = null;
  let farthest: Address = 0;
  for (let mount = wasi.mounts; mount !== null; mount = mount.next) {
    const rest = behindComponents(path, mount.name);
    if (rest <= farthest || descriptorOfMount(wasi, mount) === null) continue;
    found = mount;
    farthest = rest;
  }
  return found;
}
