// Reading and writing. A transfer may be short, as the guest must expect.
//
// Whether a standard stream blocks is shared with other processes, so that is neither changed nor believed: the
// descriptor's own mode decides whether a call waits.

import { Items } from "../../model/abi/record";
import { Address, spawnsThreads, stackAllocate } from "../intrinsics";
import {
  HANDLES_KEEP_MODE,
  OFFSETS_DISTURB_POSITION,
  prepareWait,
  readVectors,
  readVectorsAt,
  WaitRequest,
  waitForAny,
  writeVectors,
  writeVectorsAt,
} from "../os/index";
import { ErrorCode, FOREVER, Handle, OpenMode, READY_PIPE_BYTES, Result, Vector } from "../os/types";
import { recordAt, sizeOf } from "../support/records";
import { changeMode } from "./descriptors";
import { isEmbedded, readEmbedded, readEmbeddedAt } from "./embedded";
import { lockDescriptor, unlockDescriptor } from "./pins";
import { Descriptor, Kind } from "./state";

export const enum Transfer {
  Read,
  Write,
  ReadAt,
  WriteAt,
}

/** @inline */
export function isWriting(how: Transfer): bool {
  return how === Transfer.Write || how === Transfer.WriteAt;
}

/** @inline */
function mustNotBlock(descriptor: Descriptor): bool {
  return descriptor.kind === Kind.Stream && (descriptor.mode & OpenMode.NonBlocking) !== 0;
}

/** What the vectors of one transfer may hold. */
export function mostTransferBytes(descriptor: Descriptor, how: Transfer): u64 {
  return mustNotBlock(descriptor) && isWriting(how) ? READY_PIPE_BYTES : (u32.MAX_VALUE as u64);
}

/** @inline Gives the number of bytes. */
export function transfer(
  descriptor: Descriptor,
  how: Transfer,
  vectors: Items<Vector>,
  count: u64,
  offset: u64,
): Result {
  const handle = descriptor.handle;
  // It cannot have been opened for writing.
  if (isEmbedded(handle)) {
    if (how !== Transfer.Read) return readEmbeddedAt(handle, vectors, count, offset);
    lockDescriptor(descriptor);
    const result = readEmbedded(descriptor, vectors, count);
    unlockDescriptor(descriptor);
    return result;
  }
  if (spawnsThreads() && mustNotBlock(descriptor) && count !== 0) {
    // Without the lock, two threads could both find the stream ready, and the second would block.
    lockDescriptor(descriptor);
    const isReady = becomesReady(handle, how, 0);
    const result = isReady ? transferOnce(handle, descriptor, how, vectors, count, offset) : -ErrorCode.WouldBlock;
    unlockDescriptor(descriptor);
    return result;
  }
  if (OFFSETS_DISTURB_POSITION && spawnsThreads() && descriptor.kind === Kind.File) {
    lockDescriptor(descriptor);
    const result = transferOnce(handle, descriptor, how, vectors, count, offset);
    unlockDescriptor(descriptor);
    return result;
  }
  if (mustNotBlock(descriptor) && count !== 0 && !becomesReady(handle, how, 0)) return -ErrorCode.WouldBlock;
  while (true) {
    const result = transferOnce(handle, descriptor, how, vectors, count, offset);
    if (result !== -ErrorCode.WouldBlock || descriptor.mode & OpenMode.NonBlocking) return result;
    becomesReady(handle, how, FOREVER);
  }
}

/** @inline */
function transferOnce(
  handle: Handle,
  descriptor: Descriptor,
  how: Transfer,
  vectors: Items<Vector>,
  count: u64,
  offset: u64,
): Result {
  const mode = HANDLES_KEEP_MODE ? OpenMode.Inspect : descriptor.mode;
  if (how === Transfer.Write) return writeVectors(handle, vectors, count, mode);
  if (how === Transfer.Read) return readVectors(handle, vectors, count, mode);
  if (how === Transfer.ReadAt) return readVectorsAt(handle, vectors, count, offset, mode);
  return writeVectorsAt(handle, vectors, count, offset, mode);
}

export function becomesReady(handle: Handle, how: Transfer, nanoseconds: u64): bool {
  const requests = recordAt<Items<WaitRequest>>(stackAllocate(sizeOf<WaitRequest>()));
  prepareWait(requests[0], handle, isWriting(how));
  return waitForAny(requests, 1, nanoseconds) > 0;
}

export function transferBuffer(
  descriptor: Descriptor,
  how: Transfer,
  buffer: Address,
  count: u64,
  offset: u64,
): Result {
  const vectors = recordAt<Items<Vector>>(stackAllocate(sizeOf<Vector>()));
  vectors[0].start = buffer;
  vectors[0].length = count;
  return transfer(descriptor, how, vectors, 1, offset);
}

/** For a file whose writes each say whether they append. One that does follows other writers, whatever its offset. */
export function transferAt(
  file: Descriptor,
  how: Transfer,
  buffer: Address,
  count: u64,
  offset: u64,
  appends: bool,
): Result {
  const mustChange = isWriting(how) && appends !== ((file.mode & OpenMode.Append) !== 0);
  const result = mustChange ? changeMode(file, file.mode ^ OpenMode.Append) : 0;
  return result < 0 ? result : transferBuffer(file, how, buffer, count, offset);
}
