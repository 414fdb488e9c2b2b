// Waits for sockets, with `select`. `WSAPoll` will not do: before Windows 10, version 2004, it misses a failed attempt to
// connect, and it keeps reporting a peer that has merely finished sending to one who waits to write.

import { Inline, Items, Words } from "../../../../model/abi/record";
import { Address, stackAllocate } from "../../../intrinsics";
import { addressOf, onStack, recordAt, sizeOf } from "../../../support/records";
import { ErrorCode, NANOSECONDS_PER_SECOND, Result } from "../../types";
import * as winsock from "../dlls/ws2_32";
import { isSocket, socketOf } from "../network/handles";
import { socketResult } from "../network/socket-errors";
import { mapPages, releasePages } from "../pages";
import { HUNG_UP, READABLE, WaitRequest, WRITABLE } from "./requests";

/** More requests than this are worth a mapping of their own. */
const REQUESTS_ON_STACK: u32 = 256;
const SET_COUNT: u32 = 3;
const MSG_OOB: u32 = 1;
/** The caller repeats a longer wait, so that no count of the system's overflows. */
const LONGEST_WAIT_NANOSECONDS: u64 = 86400 * NANOSECONDS_PER_SECOND;
const MICROSECONDS_PER_SECOND: u64 = 1_000_000;

/** `fd_set`, which may have any length. */
@unmanaged
class SocketSet {
  count!: u32;
  sockets!: Inline<Words>;
}

/** TIMEVAL */
@unmanaged
class Timeout {
  seconds!: u32;
  microseconds!: u32;
}

/** Skips the other requests, and gives how many sockets are ready. It may end early. Reached only through `NetworkState`. */
export function selectSockets(requests: Items<WaitRequest>, count: u64, nanoseconds: u64): Result {
  const setBytes = 8 * count + sizeOf<SocketSet>();
  const isFew = count <= REQUESTS_ON_STACK;
  const room = isFew ? stackAllocate(SET_COUNT * 8 * (REQUESTS_ON_STACK + 1)) : mapPages(0, SET_COUNT * setBytes);
  if (room === 0) return -ErrorCode.NoMemory;
  const reading = gather(room, requests, count, READABLE);
  const writing = gather(room + setBytes, requests, count, WRITABLE);
  // A failed attempt to connect shows only here.
  const failing = gather(room + 2 * setBytes, requests, count, WRITABLE);
  const timeout = toTimeout(onStack<Timeout>(), min(nanoseconds, LONGEST_WAIT_NANOSECONDS));
  let result = socketResult(winsock.select(0, addressOf(reading), addressOf(writing), addressOf(failing), timeout));
  if (result > 0) {
    result = note(reading, requests, count, READABLE) + note(writing, requests, count, WRITABLE);
    result += note(failing, requests, count, HUNG_UP);
  }
  if (!isFew) releasePages(room, SET_COUNT * setBytes);
  return result;
}

/** The system takes no empty set. */
function gather(room: Address, requests: Items<WaitRequest>, count: u64, wanted: u16): SocketSet | null {
  const set = recordAt<SocketSet>(room);
  let size: u32 = 0;
  for (let i: u64 = 0; i < count; i++) {
    if (isSocket(requests[i].handle) && requests[i].wanted & wanted) set.sockets[size++] = socketOf(requests[i].handle);
  }
  set.count = size;
  return size === 0 ? null : set;
}

/** Rounds up. */
function toTimeout(timeout: Timeout, nanoseconds: u64): Address {
  const microseconds = (nanoseconds + 999) / 1000;
  timeout.seconds = (microseconds / MICROSECONDS_PER_SECOND) as u32;
  timeout.microseconds = (microseconds % MICROSECONDS_PER_SECOND) as u32;
  return addressOf(timeout);
}

/** Marks the requests of the sockets that are left in a set. Gives how many of them had no mark before. */
function note(set: SocketSet | null, requests: Items<WaitRequest>, count: u64, finding: u16): Result {
  if (set === null) return 0;
  let added: Result = 0;
  // Each search goes on from the last, which makes one round in all if the set has kept its order.
  for (let i: u32 = 0, at: u64 = 0; i < set.count; i++) {
    const socket = set.sockets[i];
    if (finding === HUNG_UP && dropsUrgentByte(socket)) continue;
    while (socketOf(requests[at].handle) !== socket) at = (at + 1) % count;
    if (requests[at].found === 0) added++;
    requests[at].found |= finding;
  }
  return added;
}

/** TCP's urgent data puts a socket among the failing too, until it is read. No guest can see it, on any system. */
function dropsUrgentByte(socket: u64): bool {
  return winsock.recv(socket, stackAllocate(1), 1, MSG_OOB) > 0;
}
