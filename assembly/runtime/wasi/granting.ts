// Gives a guest its streams, directories and variables, for an executable and a library alike.

import { Words } from "../../model/abi/record";
import { Address, copyForward, embedsFiles } from "../intrinsics";
import { describeTooManyFiles, inheritedMode, openHostDirectory } from "../os/index";
import { ErrorCode, Handle, OpenMode, Result, STANDARD_ERROR, STANDARD_INPUT } from "../os/types";
import { giveUp } from "../report/print";
import { allocate, create } from "../store/allocation";
import { Store } from "../store/records";
import { openRoom, reserveRoom } from "../store/room";
import { recordAt, sizeOf } from "../support/records";
import { behindPrefix, textLength, textOf } from "../support/text";
import { bytesForDescriptors, FIRST_GRANT, freeNumber, inodeOfFile, MOST_DESCRIPTORS, takeNumber } from "./descriptors";
import { embeddedFiles, handleOfNode } from "./embedded";
import { isWorkingDirectory, PWD } from "./names/working-directory";
import { Descriptor, Grant, Kind, Wasi } from "./state";

export function createWasi(store: Store): Wasi {
  const start = reserveRoom(store, bytesForDescriptors(MOST_DESCRIPTORS));
  if (start === 0 || !openRoom(start, 0, bytesForDescriptors(FIRST_GRANT)))
    giveUp("out of memory for WASI's descriptors");
  const wasi = recordAt<Wasi>(start);
  wasi.store = store;
  wasi.firstCandidate = FIRST_GRANT;
  wasi.highestNumber = STANDARD_ERROR;
  return wasi;
}

/** Returns false if the handle is closed. */
export function grantStream(wasi: Wasi, number: i32, handle: Handle): bool {
  const mode = inheritedMode(handle);
  if (mode >= 0)
    takeNumber(wasi, number, Kind.Stream, handle, mode | (number === STANDARD_INPUT ? OpenMode.Read : OpenMode.Write));
  return mode >= 0;
}

/** Which of two rounds a grant is opened in. The working directory comes first, since Zig takes the first for it. */
export function roundOf(guestPath: Address): i32 {
  return isWorkingDirectory(guestPath) ? 0 : 1;
}

/** The names must last as long as the store. */
export function grantDirectory(wasi: Wasi, hostPath: Address, guestPath: Address, isReadOnly: bool): Result {
  const descriptor = addGrant(wasi, hostPath, guestPath, isReadOnly);
  const handle = openHostDirectory(hostPath);
  if (handle >= 0) openGrant(descriptor, handle as Handle);
  return min<Result>(handle, 0);
}

/** @inline Gives how many embedded directories belong to the round. */
export function grantEmbedded(wasi: Wasi, round: i32): u32 {
  if (!embedsFiles()) return 0;
  const files = embeddedFiles();
  let count: u32 = 0;
  for (let root: u32 = 0; root < files.rootCount; root++) {
    const name = files.nodes[root].name.start;
    if (roundOf(name) !== round) continue;
    openGrant(addGrant(wasi, textOf(""), name, true), handleOfNode(root));
    count++;
  }
  return count;
}

/** @inline All that can fail comes before the directory is opened. Until then the descriptor stays closed. */
function addGrant(wasi: Wasi, hostPath: Address, guestPath: Address, isReadOnly: bool): Descriptor {
  const number = freeNumber(wasi);
  if (number === MOST_DESCRIPTORS) giveUp("too many directories are granted");
  const grant = create(wasi.store, sizeOf<Grant>());
  grant.hostPath = hostPath;
  grant.guestPath = guestPath;
  const descriptor = takeNumber(wasi, number, Kind.Closed, 0, OpenMode.Read);
  descriptor.grant = grant;
  descriptor.isReadOnly = isReadOnly;
  return descriptor;
}

/** @inline */
function openGrant(descriptor: Descriptor, handle: Handle): void {
  descriptor.kind = Kind.Directory;
  descriptor.handle = handle;
  descriptor.rootInode = inodeOfFile(handle);
}

export function describeDirectoryError(result: Result): string {
  if (result === -ErrorCode.NoEntry) return "does not exist; create it";
  if (result === -ErrorCode.TooManyFiles) return describeTooManyFiles();
  if (result === -ErrorCode.LinkLoop) return "is behind symbolic links that go round in a circle; mend them";
  return result === -ErrorCode.NotDirectory
    ? "is not a directory; replace it"
    : "cannot be opened; check its permissions";
}

export function copyText(store: Store, text: Address): Address {
  const copy = allocate(store, textLength(text) + 1);
  copyForward(copy, text, textLength(text));
  return copy;
}

/** Of the variable `PWD`, or else of the 0 that ends the list. */
export function indexOfPwd(variables: Words): u64 {
  let index: u64 = 0;
  while (variables[index] !== 0 && behindPrefix(variables[index], PWD) === 0) index++;
  return index;
}
