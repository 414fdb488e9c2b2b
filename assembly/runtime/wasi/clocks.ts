// Time. WASI counts nanoseconds in 64 bits, and numbers its clocks as Linux does.

import { Address, load64, stackAllocate, store64 } from "../intrinsics";
import { Errno } from "./errno";
import { guestBytes, Pointer } from "./guest";
import { clockResolution, clockTime } from "./kernel";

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

export function now(clock: u32): u64 {
  const time = stackAllocate(offsetof<Timespec>() as u32);
  clockTime(clock, time);
  return readTimespec(time);
}

export function wasi_clock_time_get(instance: Address, clock: u32, _precision: u64, timeOut: Pointer): Errno {
  if (clock >= CLOCK_COUNT) return Errno.Invalid;
  store64(guestBytes(instance, timeOut, 8), now(clock));
  return Errno.Success;
}

export function wasi_clock_res_get(instance: Address, clock: u32, resolutionOut: Pointer): Errno {
  if (clock >= CLOCK_COUNT) return Errno.Invalid;
  const resolution = stackAllocate(offsetof<Timespec>() as u32);
  clockResolution(clock, resolution);
  store64(guestBytes(instance, resolutionOut, 8), readTimespec(resolution));
  return Errno.Success;
}
