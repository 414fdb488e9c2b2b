// Gives an instance its streams, directories and variables, for an executable and a library alike.

import { DirectoryGrant } from "../../model/abi/grants";
import { contextOf, setWasiState } from "../instance";
import { Address, copyForward, load64, store64 } from "../intrinsics";
import { STANDARD_ERROR, STANDARD_INPUT } from "../linux";
import { giveUp } from "../print";
import { follow } from "../records";
import { openRoom, reserveRoom } from "../room";
import { allocate } from "../store";
import { behindPrefix, textLength } from "../text";
import {
  Descriptor,
  DescriptorFlag,
  descriptorAt,
  FIRST_GRANT,
  freeNumber,
  Kind,
  MOST_DESCRIPTORS,
  offsetOfDescriptor,
  RIGHT_TO_READ,
  RIGHT_TO_WRITE,
  setDescriptor,
  setOrigin,
} from "./descriptors";
import {
  AT_FDCWD,
  controlFile,
  directoryFlag,
  ELOOP,
  EMFILE,
  ENOENT,
  ENOTDIR,
  F_GETFL,
  O_APPEND,
  O_RDONLY,
  openAt,
} from "./kernel";
import { State } from "./state";
import { inodeOfFile } from "./status";
import { isWorkingDirectory, PWD } from "./working-directory";

export function createState(instance: Address): Address {
  const state = reserveRoom(contextOf(instance), offsetOfDescriptor(MOST_DESCRIPTORS));
  if (state === 0 || !openRoom(state, 0, offsetOfDescriptor(FIRST_GRANT)))
    giveUp("out of memory for WASI's descriptors");
  store64(state + offsetof<State>("firstCandidate"), FIRST_GRANT);
  store64(state + offsetof<State>("highestNumber"), STANDARD_ERROR);
  setWasiState(instance, state);
  return state;
}

/** Returns false if the host's descriptor is closed. */
export function grantStream(instance: Address, number: i32, host: i32): bool {
  const hostFlags = controlFile(host, F_GETFL);
  if (hostFlags < 0) return false;
  const access = number === STANDARD_INPUT ? RIGHT_TO_READ : RIGHT_TO_WRITE;
  const flags = (hostFlags as u64) & O_APPEND ? DescriptorFlag.Append : 0;
  setDescriptor(descriptorAt(instance, number), Kind.Stream, host, access, flags);
  return true;
}

/** Which of two rounds a grant is opened in. The working directory comes first, since Zig takes the first for it. */
export function roundOf(grant: Address): i32 {
  return isWorkingDirectory(grant) ? 0 : 1;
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

export function isReadOnlyGrant(grant: Address): bool {
  return load64(grant + offsetof<DirectoryGrant>("isReadOnly")) !== 0;
}

export function describeDirectoryError(result: i64): string {
  if (result === -ENOENT) return "does not exist; create it";
  if (result === -EMFILE) return "is one open file too many; raise the limit with `ulimit -n`";
  if (result === -ELOOP) return "is behind symbolic links that go round in a circle; mend them";
  return result === -ENOTDIR ? "is not a directory; replace it" : "cannot be opened; check its permissions";
}

export function copyText(context: Address, text: Address): Address {
  const copy = allocate(context, textLength(text) + 1);
  copyForward(copy, text, textLength(text));
  return copy;
}

/** The entry of a list of variables that assigns to `PWD`, or else the 0 that ends it. */
export function entryForPwd(variables: Address): Address {
  let item = variables;
  while (load64(item) !== 0 && behindPrefix(load64(item), PWD) === 0) item += 8;
  return item;
}
