// What the threads of an executable have in common, and what each has for itself.

import { Context } from "../../model/abi/context";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Bytes, Flag, Inline, OptionalRef, Words } from "../../model/abi/record";
import { Address, currentInstance, staticInstance } from "../intrinsics";
import { SystemThread } from "../os/index";
import { thisProgram } from "../program";
import { Store } from "../store/records";
import { addressOf, recordAt, sizeOf } from "../support/records";

/** A thread takes three mappings, of the 65,530 that a process usually may have. */
export const MOST_THREADS: u32 = 16384;
const ID_WORDS: u32 = 256;
/** More than a trap's report takes, but for very long names. */
export const REPORT_BYTES: u32 = 28672;
const PIN_WORDS: u32 = 1024;
const CACHE_LINE_BYTES: u64 = 64;

/** It starts zeroed, and must fit in `THREAD_GROUP_BYTES`, less a cache line. */
@unmanaged
export class ThreadGroup {
  /** What all stores have charged. */
  memoryBytes!: u64;
  /** The instance of the thread that ends the process, or 0. */
  ender!: Address;
  /** A thread cannot unmap its own stack, so the next one to end does that. */
  lastEnded!: OptionalRef<GuestThread>;
  /** For WASI's table of descriptors. */
  descriptorLock!: u32;
  /** For the two behind it. */
  idLock!: u32;
  /** A bit for each thread that lives. */
  takenIds!: Inline<Words, typeof ID_WORDS>;
  lastId!: u32;
  reportLength!: u32;
  report!: Bytes<typeof REPORT_BYTES>;
}

/** What every executable's thread has at the bottom of its mapping. Above lie the fault handler's stack, a guard region and the guest's stack. */
@unmanaged
export class ThreadHead {
  context!: Inline<Context>;
  store!: Inline<Store>;
}

/** Follows the head, where threads are spawned. The first thread uses only its pins. */
@unmanaged
export class GuestThread {
  system!: Inline<SystemThread>;
  id!: u32;
  argument!: u32;
  /** Its spawner is still making its instance. */
  isPreparing!: Flag;
  /** Not 0 once its spawner is about to return. */
  mayRun!: u32;
  /** The code of `wasi_thread_start`. */
  start!: Address;
  mappedBytes!: u64;
  /** A bit for each descriptor that its present call of WASI uses. Only the words in this range may have any. */
  firstPinWord!: u32;
  pinWordCount!: u32;
  pins!: Inline<Words, typeof PIN_WORDS>;
}

/** It lies behind the static instance. */
export function threadGroup(): ThreadGroup {
  const end = staticInstance() + thisProgram().modules[0].instanceBytes;
  return recordAt<ThreadGroup>((end + CACHE_LINE_BYTES - 1) & -CACHE_LINE_BYTES);
}

export function isFirstThread(): bool {
  return currentInstance() === staticInstance();
}

export function runningContext(): Context {
  return recordAt<InstanceHeader>(currentInstance()).context;
}

export function threadOf(context: Context): GuestThread {
  return recordAt<GuestThread>(addressOf(context) + sizeOf<ThreadHead>());
}

export function headOf(thread: GuestThread): ThreadHead {
  return recordAt<ThreadHead>(addressOf(thread) - sizeOf<ThreadHead>());
}
