// Waits until handles can be read or written.
//
// The system has no wait for a pipe's bytes that leaves them in it, and none for pipes and sockets at once. So while a pipe
// or a console is among the requests, the wait is cut into slices, between which those are looked at. Sockets end a slice at
// once. A wait for only sockets, or for only the time, is one slice.

import { Items } from "../../../../model/abi/record";
import { callCode, stackAllocate, store64 } from "../../../intrinsics";
import { addressOf } from "../../../support/records";
import { FOREVER, Result } from "../../types";
import { INFINITE, NANOSECONDS_PER_STEP } from "../constants";
import { CloseHandle, CreateWaitableTimerExW, SetWaitableTimer, Sleep, WaitForSingleObject } from "../dlls/kernel32";
import { isSocket } from "../network/handles";
import { millisecondsOf, momentAfter, nanosecondsUntil } from "../process/clocks";
import { processState } from "../state";
import { WaitRequest } from "./requests";
import { lookAtStream } from "./stream-readiness";

/** Slices double from the first to the longest: a busy pipe is answered soon, and a quiet one costs little. */
const FIRST_SLICE_NANOSECONDS: u64 = 100_000;
const LONGEST_SLICE_NANOSECONDS: u64 = 10_000_000;
const CREATE_WAITABLE_TIMER_HIGH_RESOLUTION: u32 = 2;
/** SYNCHRONIZE and TIMER_MODIFY_STATE. */
const TIMER_ACCESS: u32 = 0x10_0002;

/** Gives how many are ready, and 0 only once the time has passed. */
export function waitForAny(requests: Items<WaitRequest>, count: u64, nanoseconds: u64): Result {
  const end = momentAfter(nanoseconds);
  let slice = FIRST_SLICE_NANOSECONDS;
  while (true) {
    let socketCount: u64 = 0;
    let ready: Result = 0;
    for (let i: u64 = 0; i < count; i++) {
      const request = requests[i];
      request.found = isSocket(request.handle) ? 0 : lookAtStream(request.handle, request.wanted);
      if (isSocket(request.handle)) socketCount++;
      if (request.found !== 0) ready++;
    }
    const left = ready !== 0 ? 0 : nanosecondsUntil(end);
    const patience = min(left, socketCount === count ? FOREVER : slice);
    if (socketCount !== 0) {
      const result = callCode(addressOf(requests), count, patience, processState().network.selectSockets) as Result;
      if (result < 0) return result;
      ready += result;
    } else if (patience !== 0) {
      pause(patience);
    }
    if (ready !== 0 || left === 0) return ready;
    slice = min(2 * slice, LONGEST_SLICE_NANOSECONDS);
  }
}

/** It may end early. */
function pause(nanoseconds: u64): void {
  // `Sleep` ends only at a tick of the system's timer, 16 ms apart. Before version 1803, there is nothing finer.
  const timer = CreateWaitableTimerExW(0, 0, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ACCESS);
  const dueTime = stackAllocate(8);
  // A negative time counts from now.
  store64(dueTime, 0 - ((nanoseconds - 1) / NANOSECONDS_PER_STEP + 1));
  if (timer !== 0 && SetWaitableTimer(timer, dueTime, 0, 0, 0, 0) !== 0) WaitForSingleObject(timer, INFINITE);
  else Sleep(millisecondsOf(nanoseconds));
  if (timer !== 0) CloseHandle(timer);
}
