// The calls that concern the process as a whole.

import { Trap } from "../../model/abi/trap";
import { fail, leaveWithFailure } from "../failure";
import { contextOf, wasiState } from "../instance";
import { Address, copyForward, isLibrary, load64, store32 } from "../intrinsics";
import { exit } from "../linux";
import { countTexts, textLength } from "../text";
import { Errno, errnoOf } from "./errno";
import { guestBytes, Pointer } from "./guest";
import { randomBytes, yieldProcessor } from "./kernel";
import { State } from "./state";

export function argumentList(instance: Address): Address {
  return load64(wasiState(instance) + offsetof<State>("argumentList"));
}

export function environmentList(instance: Address): Address {
  return load64(wasiState(instance) + offsetof<State>("environmentList"));
}

function countBytes(list: Address): u64 {
  let bytes: u64 = 0;
  for (let item = list; load64(item) !== 0; item += 8) bytes += textLength(load64(item)) + 1;
  return bytes;
}

function giveSizes(instance: Address, list: Address, countOut: Pointer, bytesOut: Pointer): Errno {
  store32(guestBytes(instance, countOut, 4), countTexts(list) as u32);
  store32(guestBytes(instance, bytesOut, 4), countBytes(list) as u32);
  return Errno.Success;
}

function giveStrings(instance: Address, list: Address, pointersOut: Pointer, bytesOut: Pointer): Errno {
  let slot = guestBytes(instance, pointersOut, countTexts(list) * 4);
  const bytes = guestBytes(instance, bytesOut, countBytes(list));
  let used: u64 = 0;
  for (let item = list; load64(item) !== 0; item += 8, slot += 4) {
    const size = textLength(load64(item)) + 1;
    store32(slot, bytesOut + (used as u32));
    copyForward(bytes + used, load64(item), size);
    used += size;
  }
  return Errno.Success;
}

export function wasi_args_sizes_get(instance: Address, countOut: Pointer, bytesOut: Pointer): Errno {
  return giveSizes(instance, argumentList(instance), countOut, bytesOut);
}

export function wasi_args_get(instance: Address, pointersOut: Pointer, bytesOut: Pointer): Errno {
  return giveStrings(instance, argumentList(instance), pointersOut, bytesOut);
}

export function wasi_environ_sizes_get(instance: Address, countOut: Pointer, bytesOut: Pointer): Errno {
  return giveSizes(instance, environmentList(instance), countOut, bytesOut);
}

export function wasi_environ_get(instance: Address, pointersOut: Pointer, bytesOut: Pointer): Errno {
  return giveStrings(instance, environmentList(instance), pointersOut, bytesOut);
}

export function wasi_random_get(instance: Address, bufferOut: Pointer, count: u32): Errno {
  let next = guestBytes(instance, bufferOut, count);
  const end = next + count;
  while (next < end) {
    const result = randomBytes(next, end - next);
    if (result < 0) return errnoOf(result);
    next += result as u64;
  }
  return Errno.Success;
}

export function wasi_sched_yield(_instance: Address): Errno {
  return errnoOf(yieldProcessor());
}

export function wasi_proc_exit(instance: Address, status: u32): void {
  const context = contextOf(instance);
  if (isLibrary()) leaveWithFailure(context, fail(context, Trap.Exited, "the guest has exited", status));
  else exit(status);
}

/** WASI has withdrawn signals, and wasmtime answers the same. */
export function wasi_proc_raise(_instance: Address, _signal: u32): Errno {
  return Errno.NotSupported;
}
