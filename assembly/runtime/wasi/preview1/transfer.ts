// The calls that read and write.

import { Items } from "../../../model/abi/record";
import { stackAllocate } from "../../intrinsics";
import { ErrorCode, MOST_VECTORS, Vector } from "../../os/types";
import { recordAt, sizeOf } from "../../support/records";
import { findTransferable } from "../descriptors";
import { isWriting, mostTransferBytes, Transfer, transfer } from "../transfer";
import { Errno, Guest, giveCount, guestBytes, Pointer, wasiOf } from "./guest";

@unmanaged
class GuestVector {
  start!: Pointer;
  length!: u32;
}

/**
 * Checks the guest's buffers and lists the first `mostBytes` of them. Returns how many it listed. Those past
 * `MOST_VECTORS` are left to the guest's next call.
 */
function translateVectors(guest: Guest, vectors: Pointer, count: u32, list: Items<Vector>, mostBytes: u64): u64 {
  const given = recordAt<Items<GuestVector>>(guestBytes(guest, vectors, (count as u64) * sizeOf<GuestVector>()));
  let room = mostBytes;
  let listed: u64 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const length = given[i].length as u64;
    if (length === 0) continue;
    const start = guestBytes(guest, given[i].start, length);
    if (room === 0 || listed === MOST_VECTORS) continue;
    const vector = list[listed++];
    vector.start = start;
    vector.length = min(length, room);
    room -= vector.length;
  }
  return listed;
}

function transferVectors(
  guest: Guest,
  how: Transfer,
  number: u32,
  vectors: Pointer,
  count: u32,
  offset: u64,
  bytesOut: Pointer,
): Errno {
  const descriptor = findTransferable(wasiOf(guest), number, isWriting(how));
  if (descriptor === null) return ErrorCode.BadDescriptor;
  const list = recordAt<Items<Vector>>(stackAllocate(MOST_VECTORS * sizeOf<Vector>()));
  const listed = translateVectors(guest, vectors, count, list, mostTransferBytes(descriptor, how));
  const out = guestBytes(guest, bytesOut, 4);
  return giveCount(transfer(descriptor, how, list, listed, offset), out);
}

export function wasi_fd_read(guest: Guest, number: u32, vectors: Pointer, count: u32, bytesOut: Pointer): Errno {
  return transferVectors(guest, Transfer.Read, number, vectors, count, 0, bytesOut);
}

export function wasi_fd_write(guest: Guest, number: u32, vectors: Pointer, count: u32, bytesOut: Pointer): Errno {
  return transferVectors(guest, Transfer.Write, number, vectors, count, 0, bytesOut);
}

export function wasi_fd_pread(
  guest: Guest,
  number: u32,
  vectors: Pointer,
  count: u32,
  offset: u64,
  bytesOut: Pointer,
): Errno {
  return transferVectors(guest, Transfer.ReadAt, number, vectors, count, offset, bytesOut);
}

export function wasi_fd_pwrite(
  guest: Guest,
  number: u32,
  vectors: Pointer,
  count: u32,
  offset: u64,
  bytesOut: Pointer,
): Errno {
  return transferVectors(guest, Transfer.WriteAt, number, vectors, count, offset, bytesOut);
}
