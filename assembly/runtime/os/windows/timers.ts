// The timers of the system's pool of threads.

import { Address, stackAllocate, store64 } from "../../intrinsics";
import { NANOSECONDS_PER_STEP } from "./constants";
import { CreateThreadpoolTimer, SetThreadpoolTimer } from "./dlls/kernel32";

/** Has `callback(_, data)` called after so long, and unless the period is 0 again and again. Gives the timer, or 0. */
export function startTimer(callback: Address, data: Address, nanoseconds: u64, periodMilliseconds: u32): u64 {
  const timer = CreateThreadpoolTimer(callback, data, 0);
  if (timer !== 0) setTimer(timer, nanoseconds, periodMilliseconds);
  return timer;
}

/** Replaces the times that it had. */
export function setTimer(timer: u64, nanoseconds: u64, periodMilliseconds: u32): void {
  const due = stackAllocate(8);
  // A time from now is negative.
  store64(due, -(nanoseconds / NANOSECONDS_PER_STEP + 1));
  SetThreadpoolTimer(timer, due, periodMilliseconds, 0);
}
