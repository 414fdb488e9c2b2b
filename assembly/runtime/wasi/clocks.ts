// Time. WASI counts nanoseconds in 64 bits, and numbers its clocks as Linux does.

import { wasiState } from "../instance";
import { Address, callCode, isLibrary, load64, stackAllocate, store64 } from "../intrinsics";
import { Errno } from "./errno";
import { guestBytes, Pointer } from "./guest";
import { clockResolution, clockTime } from "./kernel";
import { State } from "./state";
import { findClockCode, findClockCodeInProc, NO_VDSO } from "./vdso";

export const MONOTONIC_CLOCK: u32 = 1;
/** Real time, monotonic time, and the processor time of the process and of the thread. */
const CLOCK_COUNT: u32 = 4;
const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

@unmanaged
export class Timespec {
  seconds!: i64;
  nanoseconds!: u64;
}

/** WASI cannot express a time before 1970, which comes out as 0. */
export function readTimespec(time: Address): u64 {
  const seconds = load64(time + offsetof<Timespec>("seconds"));
  return (seconds as i64) < 0 ? 0 : seconds * NANOSECONDS_PER_SECOND + load64(time + offsetof<Timespec>("nanoseconds"));
}

export function writeTimespec(time: Address, nanoseconds: u64): Address {
  store64(time + offsetof<Timespec>("seconds"), nanoseconds / NANOSECONDS_PER_SECOND);
  store64(time + offsetof<Timespec>("nanoseconds"), nanoseconds % NANOSECONDS_PER_SECOND);
  return time;
}

export function now(instance: Address, clock: u32): u64 {
  const time = stackAllocate(offsetof<Timespec>() as u32);
  const code = wasiState(instance) + offsetof<State>("clockCode");
  if (load64(code) === 0) {
    const vector = load64(wasiState(instance) + offsetof<State>("auxiliaryVector"));
    store64(code, isLibrary() ? findClockCodeInProc() : findClockCode(vector));
  }
  if (load64(code) === NO_VDSO) clockTime(clock, time);
  else callCode(clock, time, 0, load64(code));
  return readTimespec(time);
}

export function wasi_clock_time_get(instance: Address, clock: u32, _precision: u64, timeOut: Pointer): Errno {
  if (clock >= CLOCK_COUNT) return Errno.Invalid;
  store64(guestBytes(instance, timeOut, 8), now(instance, clock));
  return Errno.Success;
}

export function wasi_clock_res_get(instance: Address, clock: u32, resolutionOut: Pointer): Errno {
  if (clock >= CLOCK_COUNT) return Errno.Invalid;
  const resolution = stackAllocate(offsetof<Timespec>() as u32);
  clockResolution(clock, resolution);
  store64(guestBytes(instance, resolutionOut, 8), readTimespec(resolution));
  return Errno.Success;
}
