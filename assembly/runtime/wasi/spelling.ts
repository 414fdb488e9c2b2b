// Decides whether a guest wrote `/a/x` or `a/x`, where its C library has dropped the difference and `/a` is a grant's
// name. Only one reading can usually reach a file. Where the working directory has an `a` too, the *twin*, the program's
// arguments tell. If they do not, the guest is stopped, since either guess could be the wrong file.

import { Trap } from "../../model/abi/trap";
import { addName, addText, fail, leaveWithFailure } from "../failure";
import { contextOf, wasiState } from "../instance";
import { Address, copyForward, isLibrary, load8, load64, stackAllocate, store8, store64 } from "../intrinsics";
import { exitUnableToRun, printError, printPath } from "../print";
import { behindPrefix, EQUALS_SIGN, SLASH, textLength, textOf } from "../text";
import { hostOf, rootInodeOf } from "./descriptors";
import { PATH_MAX, statusAt } from "./kernel";
import { closeLocation, descriptorOf } from "./location";
import {
  behindComponents,
  Doubt,
  descriptorOfMount,
  doubtOf,
  firstMount,
  Naming,
  nameOfMount,
  namingOf,
  nextMount,
  raiseDoubt,
} from "./mounts";
import { argumentList, environmentList } from "./process";
import { State } from "./state";
import { inodeOfFile, isSameFile, STATUS_BYTES } from "./status";

// How well the arguments vouch for a spelling: not at all; one lies in the same directory; or, by more than that, the
// length of the longest that names the path itself, a directory around it or something in it.
const NO_ARGUMENT: u64 = 0;
const NEIGHBOUR: u64 = 1;

/** `path` starts with the mount's name, less its slash. `home` is the working directory's descriptor. */
export function meansAbsolute(instance: Address, home: Address, mount: Address, path: Address): bool {
  const twin = nameOfMount(mount) + 1;
  const absolute = weighArguments(instance, twin, path, true);
  const relative = weighArguments(instance, twin, path, false);
  const isTwinItself = load8(behindComponents(path, twin)) === 0;
  const isRelativeGrant = namingOf(mount) === Naming.Relative;
  // A guest can only spell the absolute name of a relative grant if it was told that.
  const isLikelyRelative = isRelativeGrant && absolute === NO_ARGUMENT && !isInVariables(instance, twin);
  if (statusAt(hostOf(home), twin, stackAllocate(STATUS_BYTES)) < 0) {
    if (relative > max(absolute, NEIGHBOUR)) return false;
    if (isTwinItself && absolute === NO_ARGUMENT && !isRelativeGrant) raiseDoubt(mount, Doubt.None);
    return !(isLikelyRelative && isTwinItself && hasParent(home, twin));
  }
  // An argument that is just a grant's name says nothing of a path below the twin.
  const least = isTwinItself || isRelativeGrant ? NEIGHBOUR : NEIGHBOUR + textLength(twin);
  if (absolute > max(relative, least)) return true;
  if (relative > max(absolute, NEIGHBOUR) || isLikelyRelative) return false;
  const own = textOf(".");
  if (!isSameFile(hostOf(home), twin, hostOf(descriptorOfMount(instance, mount)), own)) refuse(instance, twin);
  return true;
}

/** Whether the arguments spell a path with a slash in front, and never without. */
export function isSpelledAbsolute(instance: Address, path: Address): bool {
  const state = wasiState(instance);
  if (load64(state + offsetof<State>("lacksAbsoluteArguments")) !== 0) return false;
  const absolute = weighArguments(instance, textOf(""), path, true);
  store64(state + offsetof<State>("lacksAbsoluteArguments"), u64(absolute === NO_ARGUMENT));
  return absolute > NEIGHBOUR + textLength(path) - 1 && weighArguments(instance, textOf(""), path, false) <= NEIGHBOUR;
}

/** A guest that clears out a `tmp` which it does not have must not clear out the grant `/tmp`. So listings are noted. */
export function noteListing(instance: Address, descriptor: Address): void {
  const mount = mountInDoubt(instance, descriptor, Doubt.Named);
  if (mount !== 0 && inodeOfFile(hostOf(descriptor)) === rootInodeOf(descriptor)) raiseDoubt(mount, Doubt.Named);
}

/** Stops a guest that is about to remove what it may have listed by mistake. */
export function checkRemoval(instance: Address, location: Address): void {
  const mount = mountInDoubt(instance, descriptorOf(location), Doubt.Listed);
  if (mount === 0) return;
  closeLocation(location);
  refuse(instance, nameOfMount(mount) + 1);
}

function mountInDoubt(instance: Address, descriptor: Address, doubt: Doubt): Address {
  for (let mount = firstMount(instance); mount !== 0; mount = nextMount(mount)) {
    const root = doubtOf(mount) === doubt ? descriptorOfMount(instance, mount) : 0;
    if (root !== 0 && rootInodeOf(root) === rootInodeOf(descriptor)) return mount;
  }
  return 0;
}

function isInVariables(instance: Address, twin: Address): bool {
  for (let item = environmentList(instance); load64(item) !== 0; item += 8) {
    let value = load64(item);
    while (load8(value) !== 0 && load8(value++) !== EQUALS_SIGN);
    if (load8(value) === SLASH && behindComponents(value, twin) !== 0) return true;
  }
  return false;
}

function weighArguments(instance: Address, twin: Address, path: Address, isAbsolute: bool): u64 {
  const list = argumentList(instance);
  let best = NO_ARGUMENT;
  for (let item = list + 8; load64(list) !== 0 && load64(item) !== 0; item += 8) {
    const given = pathIn(load64(item));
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
function hasParent(home: Address, twin: Address): bool {
  let length = textLength(twin);
  while (length > 0 && load8(twin + --length) !== SLASH);
  if (length === 0) return true;
  const parent = stackAllocate(PATH_MAX);
  copyForward(parent, twin, length);
  store8(parent + length, 0);
  return statusAt(hostOf(home), parent, stackAllocate(STATUS_BYTES)) >= 0;
}

const ADVICE: string =
  " in the working directory or in the root; rename one of the two, or make them one by granting .::/ in place of .";

function refuse(instance: Address, twin: Address): void {
  const problem = "the guest's C library spells /x and x alike, so a path could mean ";
  if (isLibrary()) {
    const store = contextOf(instance);
    fail(store, Trap.BadArgument, problem);
    addName(store, twin, textLength(twin));
    addText(store, ADVICE);
    leaveWithFailure(store, Trap.BadArgument);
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
