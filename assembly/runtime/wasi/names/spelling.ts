// Decides whether a guest wrote `/a/x` or `a/x`, where its C library has dropped the difference and `/a` is a grant's
// name. Only one reading can usually reach a file. Where the working directory has an `a` too, the *twin*, the program's
// arguments tell. If they do not, the guest is stopped, since either guess could be the wrong file.

import { Trap } from "../../../model/abi/trap";
import { Address, copyForward, currentContext, isLibrary, load8, stackAllocate, store8 } from "../../intrinsics";
import { isSameFile } from "../../os/index";
import { FileStatus, MOST_PATH_BYTES } from "../../os/types";
import { thisProgram } from "../../program";
import { exitUnableToRun, printError, printPath } from "../../report/print";
import { onStack } from "../../support/records";
import { behindPrefix, EQUALS_SIGN, SLASH, textLength, textOf } from "../../support/text";
import { addName, addText, fail, leaveWithFailure } from "../../thread/failure";
import { inodeOfFile } from "../descriptors";
import { statusOfEntry } from "../files";
import { closeLocation, Location } from "../location";
import { Descriptor, Doubt, Mount, Naming, Wasi } from "../state";
import { behindComponents, descriptorOfMount } from "./mounts";

// How well the arguments vouch for a spelling: not at all; one lies in the same directory; or, by more than that, the
// length of the longest that names the path itself, a directory around it or something in it.
const NO_ARGUMENT: u64 = 0;
const NEIGHBOUR: u64 = 1;

/** `path` starts with the mount's name, less its slash. `home` is the working directory's descriptor. */
export function meansAbsolute(wasi: Wasi, home: Descriptor, mount: Mount, path: Address): bool {
  const twin = mount.name + 1;
  const absolute = weighArguments(wasi, twin, path, true);
  const relative = weighArguments(wasi, twin, path, false);
  const isTwinItself = load8(behindComponents(path, twin)) === 0;
  const isRelativeGrant = mount.naming === Naming.Relative;
  // A guest can only spell the absolute name of a relative grant if it was told that.
  const isLikelyRelative = isRelativeGrant && absolute === NO_ARGUMENT && !hasBeenTold(wasi, twin);
  if (statusOfEntry(home.handle, twin, onStack<FileStatus>()) < 0) {
    if (relative > max(absolute, NEIGHBOUR)) return false;
    if (isTwinItself && absolute === NO_ARGUMENT && !isRelativeGrant && mount.doubt === Doubt.None)
      mount.doubt = Doubt.Named;
    return !(isLikelyRelative && isTwinItself && hasParent(home, twin));
  }
  // An argument that is just a grant's name says nothing of a path below the twin.
  const least = isTwinItself || isRelativeGrant ? NEIGHBOUR : NEIGHBOUR + textLength(twin);
  if (absolute > max(relative, least)) return true;
  if (relative > max(absolute, NEIGHBOUR) || isLikelyRelative) return false;
  const root = descriptorOfMount(wasi, mount);
  if (root !== null && !isSameFile(home.handle, twin, root.handle, textOf("."))) refuse(twin);
  return true;
}

/** Whether the arguments spell a path with a slash in front, and never without. */
export function isSpelledAbsolute(wasi: Wasi, path: Address): bool {
  if (wasi.lacksAbsoluteArguments) return false;
  const absolute = weighArguments(wasi, textOf(""), path, true);
  wasi.lacksAbsoluteArguments = absolute === NO_ARGUMENT;
  return absolute > NEIGHBOUR + textLength(path) - 1 && weighArguments(wasi, textOf(""), path, false) <= NEIGHBOUR;
}

/** @inline A guest that clears out a `tmp` which it does not have must not clear out the grant `/tmp`. */
export function noteListing(wasi: Wasi, directory: Descriptor): void {
  const mount = mountInDoubt(wasi, directory, Doubt.Named);
  if (mount !== null && inodeOfFile(directory.handle) === directory.rootInode) mount.doubt = Doubt.Listed;
}

/** Stops a guest that is about to remove what it may have listed by mistake. */
export function checkRemoval(wasi: Wasi, location: Location): void {
  const mount = mountInDoubt(wasi, location.base, Doubt.Listed);
  if (mount === null) return;
  closeLocation(location, 0);
  refuse(mount.name + 1);
}

function mountInDoubt(wasi: Wasi, descriptor: Descriptor, doubt: Doubt): Mount | null {
  for (let mount = wasi.mounts; mount !== null; mount = mount.next) {
    const root = mount.doubt === doubt ? descriptorOfMount(wasi, mount) : null;
    if (root !== null && root.rootInode === descriptor.rootInode) return mount;
  }
  return null;
}

function hasBeenTold(wasi: Wasi, twin: Address): bool {
  if (wasi.knowsWorkingDirectory) return true;
  for (let i: u64 = 0; wasi.environmentList[i] !== 0; i++) {
    let value = wasi.environmentList[i];
    while (load8(value) !== 0 && load8(value++) !== EQUALS_SIGN);
    if (load8(value) === SLASH && behindComponents(value, twin) !== 0) return true;
  }
  return false;
}

function weighArguments(wasi: Wasi, twin: Address, path: Address, isAbsolute: bool): u64 {
  const list = wasi.argumentList;
  let best = NO_ARGUMENT;
  for (let i: u64 = 1; list[0] !== 0 && list[i] !== 0; i++) {
    const given = pathIn(list[i]);
    if ((load8(given) === SLASH) !== isAbsolute || behindComponents(given, twin) === 0) continue;
    const isRelated = behindComponents(path, given) !== 0 || behindComponents(given, path) !== 0;
    best = max(best, isRelated ? NEIGHBOUR + textLength(given) - u64(isAbsolute) : NEIGHBOUR);
  }
  return best;
}

/** An argument without any `--flag=` and `./` in front. */
function pathIn(argument: Address): Address {
  let path = argument;
  if (behindPrefix(argument, "-") !== 0) while (load8(path) !== 0 && load8(path++) !== EQUALS_SIGN);
  while (behindPrefix(path, "./") !== 0) path += 2;
  return path;
}

/** Whether the twin could be created. */
function hasParent(home: Descriptor, twin: Address): bool {
  let length = textLength(twin);
  while (length > 0 && load8(twin + --length) !== SLASH);
  if (length === 0) return true;
  const parent = stackAllocate(MOST_PATH_BYTES);
  copyForward(parent, twin, length);
  store8(parent + length, 0);
  return statusOfEntry(home.handle, parent, onStack<FileStatus>()) >= 0;
}

const ADVICE: string =
  " in the working directory or in the root; rename one of the two, or make them one by granting .::/ in place of .";

function refuse(twin: Address): void {
  const problem = "the guest's C library spells /x and x alike, so a path could mean ";
  if (isLibrary()) {
    const context = currentContext();
    // From a component, `BadArgument` says that a call has done nothing.
    const status = fail(context, thisProgram().component.isLinked ? Trap.HostError : Trap.BadArgument, problem);
    addName(context, twin, textLength(twin));
    addText(context, ADVICE);
    leaveWithFailure(context, status);
  } else {
    printError("error: ");
    printError(problem);
    printError('"');
    printPath(twin, textLength(twin));
    printError('"');
    printError(ADVICE);
    printError("\n");
    exitUnableToRun();
  }
}
