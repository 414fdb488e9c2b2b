// WASI preview 1 has no working directory. This gives the grants their names around the process's own, and tells a
// guest that reads `PWD` where it is.

import { PathStyle } from "../../model/abi/grants";
import { contextOf, wasiState } from "../instance";
import { Address, copyForward, load8, load64, stackAllocate, store64 } from "../intrinsics";
import { pathStyle } from "../program";
import { allocate } from "../store";
import { behindPrefix, DOT, SLASH, textLength, textOf } from "../text";
import { descriptorAt, FIRST_GRANT, grantOf } from "./descriptors";
import { AT_FDCWD, currentDirectory, PATH_MAX } from "./kernel";
import {
  addMount,
  behindComponents,
  endOfComponent,
  findMount,
  firstMount,
  guestPathOf,
  Naming,
  namingOf,
  nextMount,
  skipSlashes,
} from "./mounts";
import { State } from "./state";
import { isSameFile } from "./status";

export const PWD: string = "PWD=";

export function isWorkingDirectory(grant: Address): bool {
  const name = guestPathOf(grant);
  return load8(name) === DOT && endOfComponent(name) === name + 1 && load8(skipSlashes(name + 1)) === 0;
}

/**
 * Names the `count` directories that have just been opened. `variables` may hold the shell's name for the working
 * directory. Returns an assignment to `PWD` for the guest, or 0.
 */
export function mountGrants(instance: Address, count: u32, variables: Address): Address {
  if (count === 0) return 0;
  const buffer = stackAllocate(PATH_MAX);
  // A directory that was removed, or whose name is too long, can still be the root of relative paths.
  const physical = currentDirectory(buffer, PATH_MAX) >= 0 && load8(buffer) === SLASH ? buffer : textOf("/");
  const logical = logicalName(variables, physical);
  for (let number = FIRST_GRANT; number < FIRST_GRANT + count; number++) {
    const grant = grantOf(descriptorAt(instance, number));
    const mount = addMount(instance, number, grant, physical);
    if (isWorkingDirectory(grant)) store64(wasiState(instance) + offsetof<State>("workingDirectory"), mount);
    // Behind a link, `..` leads elsewhere than the name suggests.
    if (logical !== 0 && namingOf(mount) === Naming.Relative && !goesUp(guestPathOf(grant)))
      addMount(instance, number, grant, logical);
  }
  return pathStyle() >= PathStyle.Exact ? assignmentOf(instance, directoryToTell(instance, physical, logical)) : 0;
}

/** The value of `PWD`, if that is another name of the working directory, through symbolic links. Else 0. */
function logicalName(variables: Address, physical: Address): Address {
  for (let item = variables; load64(item) !== 0; item += 8) {
    const name = behindPrefix(load64(item), PWD);
    if (name === 0) continue;
    const isOther = behindComponents(name, physical) !== name + textLength(name);
    return isOther && load8(name) === SLASH && !goesUp(name) && isSameFile(AT_FDCWD, name, AT_FDCWD, physical)
      ? name
      : 0;
  }
  return 0;
}

function goesUp(path: Address): bool {
  for (let part = skipSlashes(path); load8(part) !== 0; part = skipSlashes(endOfComponent(part))) {
    if (behindPrefix(part, "..") === endOfComponent(part)) return true;
  }
  return false;
}

/** The real one, unless the guest lives among names that were made up for it: then the first of those. */
function directoryToTell(instance: Address, physical: Address, logical: Address): Address {
  const first = guestPathOf(grantOf(descriptorAt(instance, FIRST_GRANT)));
  if (isGrantedAsItIs(instance, physical)) return physical;
  if (logical !== 0 && isGrantedAsItIs(instance, logical)) return logical;
  for (let mount = firstMount(instance); mount !== 0; mount = nextMount(mount)) {
    if (namingOf(mount) === Naming.Relative) return physical;
  }
  return isGrantedAsItIs(instance, first) ? physical : first;
}

function isGrantedAsItIs(instance: Address, path: Address): bool {
  const mount = findMount(instance, path);
  return mount !== 0 && namingOf(mount) !== Naming.Renamed;
}

function assignmentOf(instance: Address, directory: Address): Address {
  const nameLength = textLength(textOf(PWD));
  const assignment = allocate(contextOf(instance), nameLength + textLength(directory) + 1);
  copyForward(assignment, textOf(PWD), nameLength);
  copyForward(assignment + nameLength, directory, textLength(directory));
  return assignment;
}
