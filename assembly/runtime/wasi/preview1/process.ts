// The calls that concern the process as a whole.

import { InstanceHeader } from "../../../model/abi/instance-header";
import { HalfWords, Words } from "../../../model/abi/record";
import { Trap } from "../../../model/abi/trap";
import { copyForward, isLibrary, store32, store64 } from "../../intrinsics";
import { clockResolution, exit, fillRandom, readClock, yieldProcessor } from "../../os/index";
import { Clock, ErrorCode } from "../../os/types";
import { recordAt } from "../../support/records";
import { countTexts, textLength } from "../../support/text";
import { fail, leaveWithFailure } from "../../thread/failure";
import { errorOf, guestBytes, Pointer, wasiOf } from "./guest";

function countBytes(list: Words): u64 {
  let bytes: u64 = 0;
  for (let i: u64 = 0; list[i] !== 0; i++) bytes += textLength(list[i]) + 1;
  return bytes;
}

function giveSizes(instance: InstanceHeader, list: Words, countOut: Pointer, bytesOut: Pointer): ErrorCode {
  store32(guestBytes(instance, countOut, 4), countTexts(list) as u32);
  store32(guestBytes(instance, bytesOut, 4), countBytes(list) as u32);
  return ErrorCode.None;
}

function giveStrings(instance: InstanceHeader, list: Words, pointersOut: Pointer, bytesOut: Pointer): ErrorCode {
  const pointers = recordAt<HalfWords>(guestBytes(instance, pointersOut, countTexts(list) * 4));
  const bytes = guestBytes(instance, bytesOut, countBytes(list));
  for (let i: u64 = 0, used: u64 = 0; list[i] !== 0; i++) {
    const size = textLength(list[i]) + 1;
    pointers[i] = bytesOut + (used as u32);
    copyForward(bytes + used, list[i], size);
    used += size;
  }
  return ErrorCode.None;
}

export function wasi_args_sizes_get(instance: InstanceHeader, countOut: Pointer, bytesOut: Pointer): ErrorCode {
  return giveSizes(instance, wasiOf(instance).argumentList, countOut, bytesOut);
}

export function wasi_args_get(instance: InstanceHeader, pointersOut: Pointer, bytesOut: Pointer): ErrorCode {
  return giveStrings(instance, wasiOf(instance).argumentList, pointersOut, bytesOut);
}

export function wasi_environ_sizes_get(instance: InstanceHeader, countOut: Pointer, bytesOut: Pointer): ErrorCode {
  return giveSizes(instance, wasiOf(instance).environmentList, countOut, bytesOut);
}

export function wasi_environ_get(instance: InstanceHeader, pointersOut: Pointer, bytesOut: Pointer): ErrorCode {
  return giveStrings(instance, wasiOf(instance).environmentList, pointersOut, bytesOut);
}

export function wasi_clock_time_get(
  instance: InstanceHeader,
  clock: u32,
  _precision: u64,
  timeOut: Pointer,
): ErrorCode {
  if (clock > (Clock.Thread as u32)) return ErrorCode.Invalid;
  store64(guestBytes(instance, timeOut, 8), readClock(wasiOf(instance).clocks, clock));
  return ErrorCode.None;
}

export function wasi_clock_res_get(instance: InstanceHeader, clock: u32, resolutionOut: Pointer): ErrorCode {
  if (clock > (Clock.Thread as u32)) return ErrorCode.Invalid;
  store64(guestBytes(instance, resolutionOut, 8), clockResolution(clock));
  return ErrorCode.None;
}

export function wasi_random_get(instance: InstanceHeader, bufferOut: Pointer, count: u32): ErrorCode {
  return errorOf(fillRandom(guestBytes(instance, bufferOut, count), count));
}

export function wasi_sched_yield(_instance: InstanceHeader): ErrorCode {
  return errorOf(yieldProcessor());
}

export function wasi_proc_exit(instance: InstanceHeader, status: u32): void {
  if (isLibrary())
    leaveWithFailure(instance.context, fail(instance.context, Trap.Exited, "the guest has exited", status));
  else exit(status);
}

/** WASI has withdrawn this call, and wasmtime answers the same. */
export function wasi_proc_raise(_instance: InstanceHeader, _signal: u32): ErrorCode {
  return ErrorCode.NotSupported;
}
