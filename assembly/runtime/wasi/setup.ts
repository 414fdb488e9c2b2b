// Gives an instance what was granted to it: the standard streams, directories, arguments and variables.

import { DirectoryGrant, Grants, VariableGrant } from "../../abi/grants";
import { contextOf, setWasiState } from "../instance";
import { Address, load8, load32, load64, stackAllocate, store64 } from "../intrinsics";
import { PROT_READ_WRITE, STANDARD_ERROR, STANDARD_INPUT } from "../linux";
import { exitUnableToRun, giveUp, printError, writeBytes } from "../print";
import { follow, itemOf, lengthOf, textEquals } from "../records";
import { ignoreSignalsOfWrites } from "../signals";
import { mapForStore } from "../store";
import { encodeText } from "../text";
import {
  Descriptor,
  descriptorAt,
  freeNumber,
  Kind,
  MOST_DESCRIPTORS,
  RIGHT_TO_READ,
  RIGHT_TO_WRITE,
  setDescriptor,
  setOrigin,
} from "./descriptors";
import { AT_FDCWD, directoryFlag, ELOOP, EMFILE, ENOENT, ENOTDIR, isOpen, O_RDONLY, O_RDWR, openAt } from "./kernel";
import { State } from "./state";
import { inodeOfFile } from "./status";

const EQUALS_SIGN: u32 = 0x3d;
const STATE_BYTES: u64 = offsetof<State>() + (MOST_DESCRIPTORS as u64) * offsetof<Descriptor>();

/** At the initial stack pointer lie the number of arguments, then their list, then the environment's. */
export function setUpWasi(instance: Address, initialStackPointer: Address, grants: Address): void {
  const argumentList = initialStackPointer + 8;
  const hostVariables = argumentList + (load64(initialStackPointer) + 1) * 8;
  let variableCount = lengthOf(grants + offsetof<Grants>("variables")) as u64;
  for (let item = hostVariables; load64(item) !== 0; item += 8) variableCount++;

  const state = createState(instance, (variableCount + 1) * 8);
  store64(state + offsetof<State>("argumentList"), argumentList);
  store64(state + offsetof<State>("environmentList"), state + STATE_BYTES);
  listVariables(state + STATE_BYTES, grants, hostVariables);

  for (let host = STANDARD_INPUT; host <= STANDARD_ERROR; host++) openStream(instance, host);
  const directories = grants + offsetof<Grants>("directories");
  for (let i: u32 = 0; i < lengthOf(directories); i++) {
    const grant = itemOf<DirectoryGrant>(directories, i);
    const result = preopen(instance, grant);
    if (result < 0) reportDirectory(grant, result);
  }
  ignoreSignalsOfWrites();
}

/** The `State` and the descriptors, with `extraBytes` behind them. */
export function createState(instance: Address, extraBytes: u64): Address {
  const context = contextOf(instance);
  const state = mapForStore(context, 0, STATE_BYTES + extraBytes, PROT_READ_WRITE);
  if (state === 0) giveUp("out of memory for WASI's descriptors");
  setWasiState(instance, state);
  return state;
}

/** A variable that is granted by name wins over an inherited one. */
function listVariables(list: Address, grants: Address, hostVariables: Address): void {
  const variables = grants + offsetof<Grants>("variables");
  let end = list;
  for (let i: u32 = 0; i < lengthOf(variables); i++) {
    const assignment = itemOf<VariableGrant>(variables, i) + offsetof<VariableGrant>("assignment");
    if (lengthOf(assignment) === 0) continue;
    store64(end, follow(assignment));
    end += 8;
  }
  const inherits = load32(grants + offsetof<Grants>("inheritsEnvironment")) !== 0;
  for (let item = hostVariables; load64(item) !== 0; item += 8) {
    const grant = findGrant(variables, load64(item));
    if (grant === 0 ? !inherits : lengthOf(grant + offsetof<VariableGrant>("assignment")) !== 0) continue;
    store64(end, load64(item));
    end += 8;
  }
}

/** The `VariableGrant` for the name in a `NAME=VALUE`, or 0. */
function findGrant(variables: Address, assignment: Address): Address {
  let length: u32 = 0;
  while (load8(assignment + length) !== EQUALS_SIGN && load8(assignment + length) !== 0) length++;
  for (let i: u32 = 0; i < lengthOf(variables); i++) {
    const grant = itemOf<VariableGrant>(variables, i);
    if (textEquals(grant + offsetof<VariableGrant>("name"), assignment, length)) return grant;
  }
  return 0;
}

function openStream(instance: Address, host: i32): void {
  // Were it left closed, the next file to be opened would get its number, and with it the stream's output.
  if (!isOpen(host) && openAt(AT_FDCWD, encodeText(stackAllocate(16), "/dev/null"), O_RDWR) < 0) {
    giveUp("a standard stream is closed, and /dev/null cannot be opened in its place");
  }
  grantStream(instance, host, host);
}

export function grantStream(instance: Address, number: i32, host: i32): void {
  const access = number === STANDARD_INPUT ? RIGHT_TO_READ : RIGHT_TO_WRITE;
  setDescriptor(descriptorAt(instance, number), Kind.Stream, host, access, 0);
}

/** Returns 0 or a negated errno. */
export function preopen(instance: Address, grant: Address): i64 {
  const path = grant + offsetof<DirectoryGrant>("hostPath");
  const number = freeNumber(instance);
  if (number === MOST_DESCRIPTORS) giveUp("too many directories are granted");
  const host = openAt(AT_FDCWD, follow(path), O_RDONLY | directoryFlag());
  if (host < 0) return host;
  const descriptor = descriptorAt(instance, number);
  setDescriptor(descriptor, Kind.Directory, host as i32, RIGHT_TO_READ, 0);
  store64(descriptor + offsetof<Descriptor>("grant"), grant);
  setOrigin(descriptor, inodeOfFile(host as i32), isReadOnlyGrant(grant));
  return 0;
}

function isReadOnlyGrant(grant: Address): bool {
  return load64(grant + offsetof<DirectoryGrant>("isReadOnly")) !== 0;
}

export function describeDirectoryError(result: i64): string {
  if (result === -ENOENT) return "does not exist; create it";
  if (result === -EMFILE) return "is one open file too many; raise the limit with `ulimit -n`";
  if (result === -ELOOP) return "is behind symbolic links that go round in a circle; mend them";
  return result === -ENOTDIR ? "is not a directory; replace it" : "cannot be opened; check its permissions";
}

function reportDirectory(grant: Address, result: i64): void {
  const path = grant + offsetof<DirectoryGrant>("hostPath");
  printError('error: the directory "');
  writeBytes(STANDARD_ERROR, follow(path), lengthOf(path));
  printError('", granted with ');
  printError(isReadOnlyGrant(grant) ? "--read-only-dir, " : "--dir, ");
  printError(describeDirectoryError(result));
  printError(", or build with another\n");
  exitUnableToRun();
}
