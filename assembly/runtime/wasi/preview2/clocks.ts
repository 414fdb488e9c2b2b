// wasi:clocks.

import { clockResolution, readClock } from "../../os/index";
import { Clock, FOREVER } from "../../os/types";
import { Datetime, giveDatetime } from "./outcomes";
import { Rep, ResourceKind, Timer } from "./records";
import { addResource, resourceAt } from "./resources";
import { Guest, sessionOf } from "./session";

export function wasi2_monotonic_now(guest: Guest): u64 {
  return readClock(guest.wasiState!.clocks, Clock.Monotonic);
}

export function wasi2_monotonic_resolution(_guest: Guest): u64 {
  return clockResolution(Clock.Monotonic);
}

export function wasi2_subscribe_instant(guest: Guest, deadline: u64): Rep {
  const session = sessionOf(guest);
  const timer = resourceAt<Timer>(session, addResource(session, ResourceKind.Timer, null));
  timer.deadline = deadline;
  return timer.rep;
}

export function wasi2_subscribe_duration(guest: Guest, duration: u64): Rep {
  const now = wasi2_monotonic_now(guest);
  return wasi2_subscribe_instant(guest, now + min(duration, FOREVER - now));
}

export function wasi2_wall_now(guest: Guest, out: Datetime): void {
  giveDatetime(out, readClock(guest.wasiState!.clocks, Clock.RealTime));
}

export function wasi2_wall_resolution(_guest: Guest, out: Datetime): void {
  giveDatetime(out, clockResolution(Clock.RealTime));
}
