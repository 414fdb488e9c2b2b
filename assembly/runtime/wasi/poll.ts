// Waits until a descriptor is ready or a time has come, and tells of all that are by then.

import { Flag, Items, OptionalRef } from "../../model/abi/record";
import { prepareWait, readClock, readinessOf, WaitRequest, waitForAny } from "../os/index";
import { Clock, ErrorCode, FOREVER, Readiness, Result } from "../os/types";
import { addressOf, recordAt, sizeOf } from "../support/records";
import { Descriptor, Wasi } from "./state";

@unmanaged
export class Pollable {
  /** The caller's own. */
  userData!: u64;
  /** Null for a time. */
  descriptor!: OptionalRef<Descriptor>;
  isWrite!: Flag;
  /** A time is either on this clock, or counted from the start of the wait. */
  isAbsolute!: Flag;
  clock!: Clock;
  /** What the wait has found. */
  readiness!: Readiness;
  time!: u64;
}

/** With what `awaitAny` needs behind the pollables. */
export const BYTES_PER_POLLABLE: u32 = sizeOf<Pollable>() + sizeOf<WaitRequest>();

export function awaitAny(wasi: Wasi, pollables: Items<Pollable>, count: u32): Result {
  const requests = recordAt<Items<WaitRequest>>(addressOf(pollables[count]));
  let requestCount: u64 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const descriptor = pollables[i].descriptor;
    if (descriptor !== null) prepareWait(requests[requestCount++], descriptor.handle, pollables[i].isWrite);
  }
  const began = readClock(wasi.clocks, Clock.Monotonic);
  // A wait may end early: by an interruption, or because the real-time clock was set back.
  while (true) {
    let patience = FOREVER;
    for (let i: u32 = 0; i < count; i++) {
      if (pollables[i].descriptor === null) patience = min(patience, timeLeft(wasi, pollables[i], began));
    }
    const result = waitForAny(requests, requestCount, patience);
    if (result >= 0 ? noteReadiness(wasi, pollables, count, requests, began) : result !== -ErrorCode.Interrupted)
      return result;
  }
}

/** In nanoseconds. `began`: when the wait did, in monotonic time. */
function timeLeft(wasi: Wasi, pollable: Pollable, began: u64): u64 {
  const passed = pollable.isAbsolute
    ? readClock(wasi.clocks, pollable.clock)
    : readClock(wasi.clocks, Clock.Monotonic) - began;
  return pollable.time - min(pollable.time, passed);
}

/** Returns whether any is ready. */
function noteReadiness(
  wasi: Wasi,
  pollables: Items<Pollable>,
  count: u32,
  requests: Items<WaitRequest>,
  began: u64,
): bool {
  let isAnyReady = false;
  for (let i: u32 = 0, request: u32 = 0; i < count; i++) {
    const pollable = pollables[i];
    if (pollable.descriptor !== null) pollable.readiness = readinessOf(requests[request++]);
    else pollable.readiness = timeLeft(wasi, pollable, began) === 0 ? Readiness.Ready : Readiness.Waiting;
    if (pollable.readiness !== Readiness.Waiting) isAnyReady = true;
  }
  return isAnyReady;
}
