// Clocks, in nanoseconds. The kernel numbers them as `Clock` does.

import { OptionalRef } from "../../../model/abi/record";
import { Address, callC, isLibrary } from "../../intrinsics";
import { addressOf, onStack } from "../../support/records";
import { Clock, NANOSECONDS_PER_SECOND } from "../types";
import { auxiliaryVectorOf, Launch } from "./process";
import { systemCall } from "./system-calls";
import { nanosecondsOf, Timespec } from "./timespec";
import { findClockCode, findClockCodeInProc, NO_VDSO } from "./vdso";

/** What makes reading a clock fast. It starts zeroed, but for an executable's `launch`. */
@unmanaged
export class ClockSource {
  launch!: OptionalRef<Launch>;
  /** `clock_gettime` in the vDSO, `NO_VDSO`, or 0 until the first clock is read. */
  code!: Address;
}

export function readClock(source: ClockSource, clock: Clock): u64 {
  const time = onStack<Timespec>();
  if (source.code === 0)
    source.code = isLibrary() ? findClockCodeInProc() : findClockCode(auxiliaryVectorOf(source.launch!));
  if (source.code === NO_VDSO) askForTime(clock, time);
  else callC(clock, addressOf(time), 0, source.code);
  return nanosecondsOf(time);
}

export function askForTime(clock: Clock, time: Timespec): void {
  systemCall(228, 113, clock, addressOf(time));
}

/** Fills in and gives the moment that lies so far ahead on the monotonic clock. */
export function timeAfter(nanoseconds: u64, time: Timespec): Timespec {
  askForTime(Clock.Monotonic, time);
  const fraction = time.nanoseconds + (nanoseconds % NANOSECONDS_PER_SECOND);
  time.seconds += nanoseconds / NANOSECONDS_PER_SECOND + fraction / NANOSECONDS_PER_SECOND;
  time.nanoseconds = fraction % NANOSECONDS_PER_SECOND;
  return time;
}

/** @inline */
export function clockResolution(clock: Clock): u64 {
  const time = onStack<Timespec>();
  systemCall(229, 114, clock, addressOf(time));
  return nanosecondsOf(time);
}
