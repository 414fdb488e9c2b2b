// The one mapping behind a `gyre_store`. From the bottom up: a guard region, a stack, and the store's first chunk.

import { Context } from "../../model/abi/context";
import { Inline } from "../../model/abi/record";
import { Address } from "../intrinsics";
import { Deadline, MAPS_STACKS } from "../os/index";
import { CHUNK_BYTES } from "../store/allocation";
import { Store } from "../store/records";
import { addressOf, recordAt, sizeOf } from "../support/records";
import { Failure } from "../thread/failure";

/** What a guest may use by default, as in wasmtime. */
export const GUEST_STACK_BYTES: u64 = 512 << 10;
/**
 * A thread's own stack may have any size, so guests get this one. Deeply nested callbacks run there too, and get as
 * much as a main thread usually has. A system that has no such stacks says where a thread's ends instead.
 */
export const OWN_STACK_BYTES: u64 = MAPS_STACKS ? GUEST_STACK_BYTES + (8 << 20) : 0;
/** With a guard region as wide as a main thread's, so that a callback's large frame cannot step over it. */
export const BELOW_CONTEXT_BYTES: u64 = MAPS_STACKS ? OWN_STACK_BYTES + (1 << 20) : 0;
export const MAPPING_BYTES: u64 = BELOW_CONTEXT_BYTES + CHUNK_BYTES;

/** The start of the first chunk. Small records follow it, and the `Deadline` ends the chunk. */
@unmanaged
export class ChunkHead {
  context!: Inline<Context>;
  store!: Inline<Store>;
  failure!: Inline<Failure>;
}

export function mappingOf(context: Context): Address {
  return addressOf(context) - BELOW_CONTEXT_BYTES;
}

export function deadlineOf(context: Context): Deadline {
  return recordAt<Deadline>(addressOf(context) + CHUNK_BYTES - sizeOf<Deadline>());
}
