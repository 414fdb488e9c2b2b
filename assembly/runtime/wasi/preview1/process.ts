// The calls that concern the process as a whole.

import { HalfWords, Words } from "../../../model/abi/record";
import { copyForward, store32, store64 } from "../../intrinsics";
import { clockResolution, fillRandom, readClock, yieldProcessor } from "../../os/index";
import { Clock, ErrorCode } from "../../os/types";
import { recordAt } from "../../support/records";
import { countTexts, textLength } from "../../support/text";
import { endGuest } from "../exit";
import { Errno, errorOf, Guest, guestBytes, Pointer, wasiOf } from "./guest";

function countBytes(list: Words): u64 {
  let bytes: u64 = 0;
  for (let i: u64 = 0; list[i] !== 0; i++) bytes += textLength(list[i]) + 1;
  return bytes;
}

function giveSizes(guest: Guest, list: Words, countOut: Pointer, bytesOut: Pointer): Errno {
  store32(guestBytes(guest, countOut, 4), countTexts(list) as u32);
  store32(guestBytes(guest, bytesOut, 4), countBytes(list) as u32);
  return ErrorCode.None;
}

function giveStrings(guest: Guest, list: Words, pointersOut: Pointer, bytesOut: Pointer): Errno {
  const pointers = recordAt<HalfWords>(guestBytes(guest, pointersOut, countTexts(list) * 4));
  const bytes = guestBytes(guest, bytesOut, countBytes(list));
  for (let i: u64 = 0, used: u64 = 0; list[i] !== 0; i++) {
    const size = textLength(list[i]) + 1;
    pointers[i] = bytesOut + (used as u32);
    copyForward(bytes + used, list[i], size);
    used += size;
  }
  return ErrorCode.None;
}

export function wasi_args_sizes_get(guest: Guest, countOut: Pointer, bytesOut: Pointer): Errno {
  return giveSizes(guest, wasiOf(guest).argumentList, countOut, bytesOut);
}

export function wasi_args_get(guest: Guest, pointersOut: Pointer, bytesOut: Pointer): Errno {
  return giveStrings(guest, wasiOf(guest).argumentList, pointersOut, bytesOut);
}

export function wasi_environ_sizes_get(guest: Guest, countOut: Pointer, bytesOut: Pointer): Errno {
  return giveSizes(guest, wasiOf(guest).environmentList, countOut, bytesOut);
}

export function wasi_environ_get(guest: Guest, pointersOut: Pointer, bytesOut: Pointer): Errno {
  return giveStrings(guest, wasiOf(guest).environmentList, pointersOut, bytesOut);
}

export function wasi_clock_time_get(guest: Guest, clock: u32, _precision: u64, timeOut: Pointer): Errno {
  if (clock > (Clock.Thread as u32)) return ErrorCode.Invalid;
  store64(guestBytes(guest, timeOut, 8), readClock(wasiOf(guest).clocks, clock));
  return ErrorCode.None;
}

export function wasi_clock_res_get(guest: Guest, clock: u32, resolutionOut: Pointer): Errno {
  if (clock > (Clock.Thread as u32)) return ErrorCode.Invalid;
  store64(guestBytes(guest, resolutionOut, 8), clockResolution(clock));
  return ErrorCode.None;
}

export function wasi_random_get(guest: Guest, bufferOut: Pointer, count: u32): Errno {
  return errorOf(fillRandom(guestBytes(guest, bufferOut, count), count));
}

export function wasi_sched_yield(_guest: Guest): Errno {
  return errorOf(yieldProcessor());
}

export function wasi_proc_exit(guest: Guest, status: u32): void {
  endGuest(guest.context, status);
}

/** WASI has withdrawn this call, and wasmtime answers the same. */
export function wasi_proc_raise(_guest: Guest, _signal: u32): Errno {
  return ErrorCode.NotSupported;
}
