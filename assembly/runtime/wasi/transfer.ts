// Reading and writing. A transfer may be short, as the guest must expect, but is never reported as interrupted.
//
// A standard stream's O_NONBLOCK is shared with other processes, so it is neither changed nor believed: the guest's
// own flag decides whether a call waits.

import { Address, isLibrary, load32, load64, stackAllocate, store32, store64 } from "../intrinsics";
import { EAGAIN, EPIPE, maskSignals, SIG_BLOCK, SIG_SETMASK, takeSignal } from "../linux";
import { SIGPIPE } from "../signal-records";
import { Timespec, writeTimespec } from "./clocks";
import {
  accessOf,
  DescriptorFlag,
  findDescriptor,
  flagsOf,
  hostOf,
  Kind,
  kindOf,
  RIGHT_TO_READ,
  RIGHT_TO_WRITE,
} from "./descriptors";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import {
  POLLIN,
  POLLOUT,
  PollRequest,
  poll,
  readVectors,
  readVectorsAt,
  setPollRequest,
  writeVectors,
  writeVectorsAt,
} from "./kernel";

/** Buffers past this many are left to the guest's next call. It is Linux's own limit. */
const MOST_VECTORS: u32 = 1024;
/** PIPE_BUF: what a pipe that polls as writable takes without blocking. */
const NON_BLOCKING_WRITE_BYTES: u64 = 4096;

const enum Transfer {
  Read,
  Write,
  ReadAt,
  WriteAt,
}

@unmanaged
class GuestVector {
  start!: Pointer;
  length!: u32;
}

@unmanaged
class HostVector {
  start!: u64;
  length!: u64;
}

/** Checks the guest's buffers and lists the first `mostBytes` of them for the kernel. Returns how many it listed. */
function translateVectors(instance: Address, vectors: Pointer, count: u32, list: Address, mostBytes: u64): u64 {
  const bytes = (count as u64) * offsetof<GuestVector>();
  const first = guestBytes(instance, vectors, bytes);
  let room = mostBytes;
  let listed: u64 = 0;
  for (let vector = first; vector < first + bytes; vector += offsetof<GuestVector>()) {
    const length = load32(vector + offsetof<GuestVector>("length")) as u64;
    if (length === 0) continue;
    const start = guestBytes(instance, load32(vector + offsetof<GuestVector>("start")), length);
    if (room === 0 || listed === MOST_VECTORS) continue;
    const item = list + listed++ * offsetof<HostVector>();
    const taken = min(length, room);
    store64(item + offsetof<HostVector>("start"), start);
    store64(item + offsetof<HostVector>("length"), taken);
    room -= taken;
  }
  return listed;
}

function isReady(host: i32, isWrite: bool, waits: bool): bool {
  const request = stackAllocate(offsetof<PollRequest>() as u32);
  setPollRequest(request, host, isWrite ? POLLOUT : POLLIN);
  return poll(request, 1, waits ? 0 : writeTimespec(stackAllocate(offsetof<Timespec>() as u32), 0)) > 0;
}

/** A library may not have SIGPIPE ignored, so it takes back the one that its write raises. */
function writeUnsignalled(host: i32, list: Address, count: u64): i64 {
  const set = stackAllocate(8);
  const previous = stackAllocate(8);
  store64(set, 1 << (SIGPIPE - 1));
  maskSignals(SIG_BLOCK, set, previous);
  const result = writeVectors(host, list, count);
  if (load64(previous) & load64(set)) return result;
  // A write that was cut short may have raised it too.
  if (result >= 0 || result === -EPIPE) takeSignal(set, writeTimespec(stackAllocate(offsetof<Timespec>() as u32), 0));
  maskSignals(SIG_SETMASK, previous);
  return result;
}

function transferOnce(how: Transfer, host: i32, list: Address, count: u64, offset: u64): i64 {
  if (how === Transfer.Write)
    return isLibrary() ? writeUnsignalled(host, list, count) : writeVectors(host, list, count);
  if (how === Transfer.Read) return readVectors(host, list, count);
  return how === Transfer.ReadAt ? readVectorsAt(host, list, count, offset) : writeVectorsAt(host, list, count, offset);
}

function transfer(
  instance: Address,
  how: Transfer,
  number: u32,
  vectors: Pointer,
  count: u32,
  offset: u64,
  bytesOut: Pointer,
): Errno {
  const isWrite = how === Transfer.Write || how === Transfer.WriteAt;
  const descriptor = findDescriptor(instance, number, Kind.Stream | Kind.File);
  if (descriptor === 0 || !(accessOf(descriptor) & (isWrite ? RIGHT_TO_WRITE : RIGHT_TO_READ)))
    return Errno.BadDescriptor;

  const host = hostOf(descriptor);
  const waits = !(flagsOf(descriptor) & DescriptorFlag.NonBlocking);
  const pollsFirst = kindOf(descriptor) === Kind.Stream && !waits;
  const list = stackAllocate(MOST_VECTORS * (offsetof<HostVector>() as u32));
  const mostBytes = pollsFirst && isWrite ? NON_BLOCKING_WRITE_BYTES : (u32.MAX_VALUE as u64);
  const listed = translateVectors(instance, vectors, count, list, mostBytes);
  const out = guestBytes(instance, bytesOut, 4);
  if (pollsFirst && listed !== 0 && !isReady(host, isWrite, false)) return errnoOf(-EAGAIN);

  let result: i64;
  do {
    result = transferOnce(how, host, list, listed, offset);
    if (result === -EAGAIN && waits) isReady(host, isWrite, true);
  } while (result === -EAGAIN && waits);
  if (result < 0) return errnoOf(result);
  store32(out, result as u32);
  return Errno.Success;
}

export function wasi_fd_read(instance: Address, number: u32, vectors: Pointer, count: u32, bytesOut: Pointer): Errno {
  return transfer(instance, Transfer.Read, number, vectors, count, 0, bytesOut);
}

export function wasi_fd_write(instance: Address, number: u32, vectors: Pointer, count: u32, bytesOut: Pointer): Errno {
  return transfer(instance, Transfer.Write, number, vectors, count, 0, bytesOut);
}

export function wasi_fd_pread(
  instance: Address,
  number: u32,
  vectors: Pointer,
  count: u32,
  offset: u64,
  bytesOut: Pointer,
): Errno {
  return transfer(instance, Transfer.ReadAt, number, vectors, count, offset, bytesOut);
}

export function wasi_fd_pwrite(
  instance: Address,
  number: u32,
  vectors: Pointer,
  count: u32,
  offset: u64,
  bytesOut: Pointer,
): Errno {
  return transfer(instance, Transfer.WriteAt, number, vectors, count, offset, bytesOut);
}
