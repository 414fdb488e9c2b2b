// What the threads that use a shared memory have in common.

import { MemoryRecord } from "../../model/abi/instance";
import { Bytes, Flag, Inline, Items, OptionalRef } from "../../model/abi/record";
import { Address } from "../intrinsics";

/** Addresses share these by a hash. More make a `notify` pass fewer strangers, and take more memory. */
export const QUEUE_COUNT: u32 = 64;

/** A thread in `memory.atomic.wait`. The record lies on that thread's stack. */
@unmanaged
export class Waiter {
  next!: OptionalRef<Waiter>;
  previous!: OptionalRef<Waiter>;
  address!: Address;
  /** The 64 bits on whose lower half it sleeps. */
  signal!: Address;
  isQueued!: Flag;
}

/** The longest waiter comes first. The lock covers the waiters' records too. */
@unmanaged
export class WaitQueue {
  first!: OptionalRef<Waiter>;
  last!: OptionalRef<Waiter>;
  lock!: u32;
  /** Keeps the next one out of this cache line. */
  protected padding!: Bytes<44>;
}

@unmanaged
export class SharedMemory extends MemoryRecord {
  /** The limit on memory of the store that made it. */
  mostBytes!: u64;
  /** In a library: how many `Mapping`s stand for it. */
  holders!: u32;
  growthLock!: u32;
  queues!: Inline<Items<WaitQueue>, typeof QUEUE_COUNT>;
}
