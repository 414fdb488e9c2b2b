// The guest's table of descriptors. Its numbers are its own, so it can name no handle that the process inherited or
// that the runtime opened for itself.

import { copyForward, spawnsThreads } from "../intrinsics";
import { closeSocket, SOCKETS_ARE_FILES, setTimes } from "../os/index";
import { ErrorCode, FileStatus, FileType, Handle, NewTimes, OpenMode, Result } from "../os/types";
import { openRoom } from "../store/room";
import { addressOf, onStack, sizeOf } from "../support/records";
import { releaseFile, setModeOfFile, statusOfFile } from "./files";
import {
  descriptorAt,
  lockDescriptor,
  lockTable,
  pinDescriptor,
  replaceNumber,
  reserveNumber,
  unlockDescriptor,
  unlockTable,
} from "./pins";
import { Descriptor, Kind, Wasi } from "./state";

/** The standard streams come before it. */
export const FIRST_GRANT: u32 = 3;
/** Far above the usual limit on open files. Unused entries cost only address space. */
export const MOST_DESCRIPTORS: u32 = 1 << 16;

/** What a `Wasi` takes with so many. */
export function bytesForDescriptors(count: u32): u64 {
  return sizeOf<Wasi>() + (count as u64) * sizeOf<Descriptor>();
}

/** The one with a number, if it is of one of the `kinds`. */
export function findDescriptor(wasi: Wasi, number: u32, kinds: Kind): Descriptor | null {
  if (spawnsThreads()) return pinDescriptor(wasi, number, kinds);
  if (number > wasi.highestNumber) return null;
  const descriptor = wasi.descriptors[number];
  return descriptor.kind & kinds ? descriptor : null;
}

/** @inline A stream or file that the guest may read, or write. */
export function findTransferable(wasi: Wasi, number: u32, isWrite: bool): Descriptor | null {
  const descriptor = findDescriptor(wasi, number, Kind.Stream | Kind.File);
  return descriptor !== null && descriptor.mode & (isWrite ? OpenMode.Write : OpenMode.Read) ? descriptor : null;
}

/** The lowest free number, or `MOST_DESCRIPTORS`. */
export function freeNumber(wasi: Wasi): u32 {
  let number = wasi.firstCandidate;
  while (number <= wasi.highestNumber && descriptorAt(wasi, number).kind !== Kind.Closed) number++;
  wasi.firstCandidate = number;
  if (number <= wasi.highestNumber || number === MOST_DESCRIPTORS) return number;
  if (!openRoom(addressOf(wasi), bytesForDescriptors(number), bytesForDescriptors(number + 1))) return MOST_DESCRIPTORS;
  wasi.highestNumber = number;
  return number;
}

/** @inline Like `freeNumber`, for a descriptor that the guest opens. `reveal` must follow `takeNumber`. */
export function claimNumber(wasi: Wasi): u32 {
  if (spawnsThreads()) lockTable();
  const number = freeNumber(wasi);
  if (spawnsThreads() && number !== MOST_DESCRIPTORS) reserveNumber(wasi, number);
  if (spawnsThreads()) unlockTable();
  return number;
}

export function takeNumber(wasi: Wasi, number: u32, kind: Kind, handle: Handle, mode: OpenMode): Descriptor {
  const descriptor = descriptorAt(wasi, number);
  descriptor.kind = kind;
  descriptor.handle = handle;
  descriptor.mode = mode;
  descriptor.isReadOnly = false;
  descriptor.rootInode = 0;
  descriptor.grant = null;
  descriptor.cookie = 0;
  descriptor.position = 0;
  return descriptor;
}

/** @inline Only `Append` and `NonBlocking` can change, so the mode may have no others but those that it had. */
export function changeMode(descriptor: Descriptor, mode: OpenMode): Result {
  const changeable = OpenMode.Append | OpenMode.NonBlocking;
  if (mode & ~(changeable | descriptor.mode)) return -ErrorCode.Invalid;
  lockDescriptor(descriptor);
  const result = descriptor.kind === Kind.File ? setModeOfFile(descriptor.handle, mode) : 0;
  if (result >= 0) descriptor.mode = mode | (descriptor.mode & ~changeable);
  unlockDescriptor(descriptor);
  return result;
}

export function closeDescriptor(wasi: Wasi, number: u32): Result {
  if (spawnsThreads()) return replaceNumber(wasi, number, number);
  const descriptor = findDescriptor(wasi, number, Kind.Any);
  if (descriptor === null) return -ErrorCode.BadDescriptor;
  const result = closeHandle(descriptor);
  releaseNumber(wasi, number);
  return result;
}

/** Closes the descriptor that had the new number. */
export function moveDescriptor(wasi: Wasi, oldNumber: u32, newNumber: u32): Result {
  const source = findDescriptor(wasi, oldNumber, Kind.Any);
  const target = findDescriptor(wasi, newNumber, Kind.Any);
  if (source === null || target === null) return -ErrorCode.BadDescriptor;
  if (oldNumber === newNumber) return 0;
  if (spawnsThreads())
    return replaceNumber(wasi, oldNumber, newNumber) === -ErrorCode.BadDescriptor ? -ErrorCode.BadDescriptor : 0;
  closeHandle(target);
  copyForward(addressOf(target), addressOf(source), sizeOf<Descriptor>());
  releaseNumber(wasi, oldNumber);
  return 0;
}

export function closeAll(wasi: Wasi): void {
  for (let number: u32 = 0; number <= wasi.highestNumber; number++) closeDescriptor(wasi, number);
}

function releaseNumber(wasi: Wasi, number: u32): void {
  wasi.descriptors[number].kind = Kind.Closed;
  wasi.firstCandidate = min(wasi.firstCandidate, number);
}

/** The standard streams stay open, so that a trap's report has its way out and no file can take their place. */
function closeHandle(descriptor: Descriptor): Result {
  if (!SOCKETS_ARE_FILES && descriptor.kind === Kind.Socket) return closeSocket(descriptor.handle);
  return descriptor.kind === Kind.Stream ? 0 : releaseFile(descriptor.handle);
}

export function typeOfFile(handle: Handle): FileType {
  const status = onStack<FileStatus>();
  return statusOfFile(handle, status) < 0 ? FileType.Unknown : status.type;
}

export function inodeOfFile(handle: Handle): u64 {
  const status = onStack<FileStatus>();
  return statusOfFile(handle, status) < 0 ? 0 : status.inode;
}

/** @inline */
export function setFileTimes(descriptor: Descriptor, times: NewTimes): Result {
  return descriptor.isReadOnly ? -ErrorCode.ReadOnly : setTimes(descriptor.handle, 0, times);
}
