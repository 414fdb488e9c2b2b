// Waits until handles can be read or written.

import { Items } from "../../../model/abi/record";
import { addressOf, onStack } from "../../support/records";
import { FOREVER, Handle, Readiness, Result } from "../types";
import { resultOf, systemCall } from "./system-calls";
import { Timespec, toTimespec } from "./timespec";

const POLLIN: u16 = 0x1;
const POLLOUT: u16 = 0x4;
const POLLERR: u16 = 0x8;
const POLLHUP: u16 = 0x10;

/** `pollfd` */
@unmanaged
export class WaitRequest {
  handle!: Handle;
  events!: u16;
  returnedEvents!: u16;
}

/** @inline */
export function prepareWait(request: WaitRequest, handle: Handle, isWrite: bool): void {
  request.handle = handle;
  request.events = isWrite ? POLLOUT : POLLIN;
  request.returnedEvents = 0;
}

/** Gives how many are ready. It may end early, with `ErrorCode.Interrupted`. */
export function waitForAny(requests: Items<WaitRequest>, count: u64, nanoseconds: u64): Result {
  const timeout = nanoseconds === FOREVER ? null : toTimespec(onStack<Timespec>(), nanoseconds);
  return resultOf(systemCall(271, 73, addressOf(requests), count, addressOf(timeout)));
}

export function readinessOf(request: WaitRequest): Readiness {
  if (request.returnedEvents & (POLLHUP | POLLERR)) return Readiness.HungUp;
  return request.returnedEvents !== 0 ? Readiness.Ready : Readiness.Waiting;
}

export function requestedHandle(request: WaitRequest): Handle {
  return request.handle;
}

/** Lets one request wait for both reading and writing. */
export function addInterest(request: WaitRequest, isWrite: bool): void {
  request.events |= isWrite ? POLLOUT : POLLIN;
}

/** Whether the last wait found that such a transfer would not wait, if only because it would fail. */
export function isReadyFor(request: WaitRequest, isWrite: bool): bool {
  return (request.returnedEvents & ~(isWrite ? POLLIN : POLLOUT)) !== 0;
}
