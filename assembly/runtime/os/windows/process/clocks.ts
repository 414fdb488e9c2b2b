// Clocks, in nanoseconds.

import { OptionalRef } from "../../../../model/abi/record";
import { load32, load64, stackAllocate } from "../../../intrinsics";
import { Clock, FOREVER, NANOSECONDS_PER_SECOND } from "../../types";
import { INFINITE, NANOSECONDS_PER_STEP, STEPS_FROM_1601_TO_1970 } from "../constants";
import {
  GetCurrentProcess,
  GetCurrentThread,
  GetProcessTimes,
  GetSystemTimeAdjustment,
  GetSystemTimePreciseAsFileTime,
  GetThreadTimes,
  QueryPerformanceCounter,
  QueryPerformanceFrequency,
} from "../dlls/kernel32";
import { Launch } from "./launch";

const NANOSECONDS_PER_MILLISECOND: u64 = 1_000_000;

/** The interface's place for what makes reading a clock fast. These clocks need nothing of it. */
@unmanaged
export class ClockSource {
  launch!: OptionalRef<Launch>;
}

/** A moment on the monotonic clock. */
@unmanaged
export class Timespec {
  nanoseconds!: u64;
}

export function readClock(_source: ClockSource, clock: Clock): u64 {
  if (clock === Clock.Monotonic) return monotonicTime();
  return clock === Clock.RealTime ? realTime() : processorTime(clock);
}

export function monotonicTime(): u64 {
  const word = stackAllocate(8);
  QueryPerformanceCounter(word);
  const count = load64(word);
  const frequency = countsPerSecond();
  // In two parts, since the whole product would overflow within an hour.
  return (count / frequency) * NANOSECONDS_PER_SECOND + ((count % frequency) * NANOSECONDS_PER_SECOND) / frequency;
}

function countsPerSecond(): u64 {
  const word = stackAllocate(8);
  QueryPerformanceFrequency(word);
  return load64(word);
}

/** A time before 1970 comes out as 0. */
function realTime(): u64 {
  const word = stackAllocate(8);
  GetSystemTimePreciseAsFileTime(word);
  return (max(load64(word), STEPS_FROM_1601_TO_1970) - STEPS_FROM_1601_TO_1970) * NANOSECONDS_PER_STEP;
}

function processorTime(clock: Clock): u64 {
  const unused = stackAllocate(8);
  const inKernel = stackAllocate(8);
  const inProgram = stackAllocate(8);
  if (clock === Clock.Process) GetProcessTimes(GetCurrentProcess(), unused, unused, inKernel, inProgram);
  else GetThreadTimes(GetCurrentThread(), unused, unused, inKernel, inProgram);
  return (load64(inKernel) + load64(inProgram)) * NANOSECONDS_PER_STEP;
}

export function clockResolution(clock: Clock): u64 {
  if (clock === Clock.RealTime) return NANOSECONDS_PER_STEP;
  if (clock === Clock.Monotonic) return (NANOSECONDS_PER_SECOND - 1) / countsPerSecond() + 1;
  // Processor time is booked at each tick of the system's timer.
  const unused = stackAllocate(4);
  const tick = stackAllocate(4);
  GetSystemTimeAdjustment(unused, tick, unused);
  return (load32(tick) as u64) * NANOSECONDS_PER_STEP;
}

/** The monotonic time that lies so far ahead, or `FOREVER` if the clock never gets there. */
export function momentAfter(nanoseconds: u64): u64 {
  const now = monotonicTime();
  return now + min(nanoseconds, FOREVER - now);
}

export function nanosecondsUntil(moment: u64): u64 {
  return moment - min(moment, monotonicTime());
}

/** Fills in and gives the moment that lies so far ahead. */
export function timeAfter(nanoseconds: u64, time: Timespec): Timespec {
  time.nanoseconds = momentAfter(nanoseconds);
  return time;
}

/** Rounds up, to at most the longest timeout that is not `INFINITE`. */
export function millisecondsOf(nanoseconds: u64): u32 {
  return nanoseconds === 0 ? 0 : (min<u64>((nanoseconds - 1) / NANOSECONDS_PER_MILLISECOND + 1, INFINITE - 1) as u32);
}
