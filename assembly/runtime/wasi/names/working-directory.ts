// WASI preview 1 has no working directory. This gives the grants their names around the process's own, and tells a
// guest that reads `PWD` where it is.

import { PathStyle } from "../../../model/abi/grants";
import { Words } from "../../../model/abi/record";
import { Address, copyForward, load8, stackAllocate } from "../../intrinsics";
import { currentDirectory, isSameFile, WORKING_DIRECTORY } from "../../os/index";
import { MOST_PATH_BYTES } from "../../os/types";
import { thisProgram } from "../../program";
import { allocate } from "../../store/allocation";
import { behindPrefix, DOT, SLASH, textLength, textOf } from "../../support/text";
import { FIRST_GRANT } from "../descriptors";
import { Naming, Wasi } from "../state";
import { addMount, behindComponents, endOfComponent, findMount, skipSlashes } from "./mounts";

export const PWD: string = "PWD=";

export function isWorkingDirectory(name: Address): bool {
  return load8(name) === DOT && endOfComponent(name) === name + 1 && load8(skipSlashes(name + 1)) === 0;
}

/**
 * Names the `count` directories that have just been opened. `variables` may hold the shell's name for the working
 * directory. Returns an assignment to `PWD` for the guest, or 0.
 */
export function mountGrants(wasi: Wasi, count: u32, variables: Words): Address {
  if (count === 0) return 0;
  const buffer = stackAllocate(MOST_PATH_BYTES);
  // A directory that was removed, or whose name is too long, can still be the root of relative paths.
  const physical = currentDirectory(buffer) ? buffer : textOf("/");
  const logical = logicalName(variables, physical);
  for (let number = FIRST_GRANT; number < FIRST_GRANT + count; number++) {
    const grant = wasi.descriptors[number].grant!;
    const mount = addMount(wasi, number, grant, physical);
    if (isWorkingDirectory(grant.guestPath)) wasi.workingDirectory = mount;
    // Behind a link, `..` leads elsewhere than the name suggests.
    if (logical !== 0 && mount.naming === Naming.Relative && !goesUp(grant.guestPath))
      addMount(wasi, number, grant, logical);
  }
  const assignment = assignmentOf(wasi, directoryToTell(wasi, physical, logical));
  wasi.workingDirectoryName = behindPrefix(assignment, PWD);
  return thisProgram().pathStyle >= PathStyle.Exact ? assignment : 0;
}

/** The value of `PWD`, if that is another name of the working directory, through symbolic links. Else 0. */
function logicalName(variables: Words, physical: Address): Address {
  for (let i: u64 = 0; variables[i] !== 0; i++) {
    const name = behindPrefix(variables[i], PWD);
    if (name === 0) continue;
    const isOther = behindComponents(name, physical) !== name + textLength(name);
    return isOther &&
      load8(name) === SLASH &&
      !goesUp(name) &&
      isSameFile(WORKING_DIRECTORY, name, WORKING_DIRECTORY, physical)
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
function directoryToTell(wasi: Wasi, physical: Address, logical: Address): Address {
  const first = wasi.descriptors[FIRST_GRANT].grant!.guestPath;
  if (isGrantedAsItIs(wasi, physical)) return physical;
  if (logical !== 0 && isGrantedAsItIs(wasi, logical)) return logical;
  for (let mount = wasi.mounts; mount !== null; mount = mount.next) {
    if (mount.naming === Naming.Relative) return physical;
  }
  return isGrantedAsItIs(wasi, first) ? physical : first;
}

function isGrantedAsItIs(wasi: Wasi, path: Address): bool {
  const mount = findMount(wasi, path);
  return mount !== null && mount.naming !== Naming.Renamed;
}

function assignmentOf(wasi: Wasi, directory: Address): Address {
  const nameLength = textLength(textOf(PWD));
  const assignment = allocate(wasi.store, nameLength + textLength(directory) + 1);
  copyForward(assignment, textOf(PWD), nameLength);
  copyForward(assignment + nameLength, directory, textLength(directory));
  return assignment;
}
