// What a component's library keeps for each instance.

import { CallState } from "../../model/abi/embedder";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Inline, Items, Ref } from "../../model/abi/record";
import { Address } from "../intrinsics";
import { recordAt } from "../support/records";
import { Blocks } from "./blocks";

/** A resource that has crossed the border: a handle that the host holds, or an object of the host's that a guest does. */
@unmanaged
export class Slot {
  /** The representation behind a handle, or the object's address. */
  value!: u64;
  /** What the host knows it by. 0 for an object, and if it is free. */
  handle!: u64;
  /** Of a handle: twice the number of the last call that had it among its arguments, plus 1 if that takes it. */
  lastUse!: u64;
  /** Of an owned object, or 0. */
  destructor!: Address;
  resourceType!: u32;
  /** In the one list that it may be in. */
  next!: u32;
}

@unmanaged
export class Embedding extends CallState {
  /** Index 0 is never used, and ends a list. */
  slots!: Ref<Items<Slot>>;
  capacity!: u32;
  highestIndex!: u32;
  firstFree!: u32;
  /** The objects that the running call has borrowed. */
  firstLent!: u32;
  /** Those on their way back to the host. If they never arrive, they are destroyed with the store. */
  firstReturning!: u32;
  protected padding!: u32;
  callNumber!: u64;
  /** What set the last handle apart from others with its index. */
  stamp!: u64;
  /** Zeros, to which every empty list and string points. */
  nothing!: u64;
  blocks!: Inline<Blocks>;
}

/** @inline */
export function embeddingOf(instance: InstanceHeader): Embedding {
  return recordAt<Embedding>(instance.embedding);
}
