// The calls that read and write.

import { InstanceHeader } from "../../../model/abi/instance-header";
import { Items } from "../../../model/abi/record";
import { stackAllocate } from "../../intrinsics";
import { ErrorCode, MOST_VECTORS, Vector } from "../../os/types";
import { recordAt, sizeOf } from "../../support/records";
import { findTransferable } from "../descriptors";
import { isWriting, mostTransferBytes, Transfer, transfer } from "../transfer";
import { giveCount, guestBytes, Pointer, wasiOf } from "./guest";

@unmanaged
class GuestVector {
  start!: Pointer;
  length!: u32;
}

/**
 * Checks the guest's buffers and lists the first `mostBytes` of them. Returns how many it listed. Those past
 * `MOST_VECTORS` are left to the guest's next call.
 */
function translateVectors(
  instance: InstanceHeader,
  vectors: Pointer,
  count: u32,
  list: Items<Vector>,
  mostBytes: u64,
): u64 {
  const given = recordAt<Items<GuestVector>>(guestBytes(instance, vectors, (count as u64) * sizeOf<GuestVector>()));
  let room = mostBytes;
  let listed: u64 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const length = given[i].length as u64;
    if (length === 0) continue;
    const start = guestBytes(instance, given[i].start, length);
    if (room === 0 || listed === MOST_VECTORS) continue;
    const vector = list[listed++];
    vector.start = start;
    vector.length = min(length, room);
    room -= vector.length;
  }
  return listed;
}

function transferVectors(
  instance: InstanceHeader,
  how: Transfer,
  number: u32,
  vectors: Pointer,
  count: u32,
  offset: u64,
  bytesOut: Pointer,
): ErrorCode {
  const descriptor = findTransferable(wasiOf(instance), number, isWriting(how));
  if (descriptor === null) return ErrorCode.BadDescriptor;
  const list = recordAt<Items<Vector>>(stackAllocate(MOST_VECTORS * sizeOf<Vector>()));
  const listed = translateVectors(instance, vectors, count, list, mostTransferBytes(descriptor, how));
  const out = guestBytes(instance, bytesOut, 4);
  return giveCount(transfer(descriptor, how, list, listed, offset), out);
}

export function wasi_fd_read(
  instance: InstanceHeader,
  number: u32,
  vectors: Pointer,
  count: u32,
  bytesOut: Pointer,
): ErrorCode {
  return transferVectors(instance, Transfer.Read, number, vectors, count, 0, bytesOut);
}

export function wasi_fd_write(
  instance: InstanceHeader,
  number: u32,
  vectors: Pointer,
  count: u32,
  bytesOut: Pointer,
): ErrorCode {
  return transferVectors(instance, Transfer.Write, number, vectors, count, 0, bytesOut);
}

export function wasi_fd_pread(
  instance: InstanceHeader,
  number: u32,
  vectors: Pointer,
  count: u32,
  offset: u64,
  bytesOut: Pointer,
): ErrorCode {
  return transferVectors(instance, Transfer.ReadAt, number, vectors, count, offset, bytesOut);
}

export function wasi_fd_pwrite(
  instance: InstanceHeader,
  number: u32,
  vectors: Pointer,
  count: u32,
  offset: u64,
  bytesOut: Pointer,
): ErrorCode {
  return transferVectors(instance, Transfer.WriteAt, number, vectors, count, offset, bytesOut);
}
