// The kernel's form of a time.

import { NANOSECONDS_PER_SECOND } from "../types";

@unmanaged
export class Timespec {
  seconds!: u64;
  nanoseconds!: u64;
}

/** A time before 1970 comes out as 0. */
export function nanosecondsOf(time: Timespec): u64 {
  return (time.seconds as i64) < 0 ? 0 : time.seconds * NANOSECONDS_PER_SECOND + time.nanoseconds;
}

/** @inline */
export function toTimespec(time: Timespec, nanoseconds: u64): Timespec {
  time.seconds = nanoseconds / NANOSECONDS_PER_SECOND;
  time.nanoseconds = nanoseconds % NANOSECONDS_PER_SECOND;
  return time;
}
