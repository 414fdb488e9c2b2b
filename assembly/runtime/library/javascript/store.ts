// Ways into a store's guests, and out.

import { Context } from "../../../model/abi/context";
import { NOT_A_GUEST_FUNCTION } from "../../../model/abi/program";
import { Trap } from "../../../model/abi/trap";
import { Address, enter } from "../../intrinsics";
import { findCodeRange } from "../../thread/frames";

/** Calls `code(a, b, c, d)` as a guest, so that a lack of resources can end it anywhere. */
export function js_enter(context: Context, code: Address, a: u64, b: u64, c: u64, d: u64): Trap {
  return enter(a, b, c, d, context, code);
}

/**
 * Whether a call may be abandoned at an instruction. The runtime is better left to finish, but a guest can spend all its
 * time there, and the worst that it then loses is a descriptor or some of the limit on memory.
 */
export function js_may_stop(context: Context, programCounter: Address, isUrgent: u64): u64 {
  const range = findCodeRange(context.store, programCounter);
  if (range === null || context.store.isSynchronizing) return 0;
  const heap = context.store.heap;
  return u64(range.functionIndex !== NOT_A_GUEST_FUNCTION || (isUrgent !== 0 && (heap === null || !heap.isBusy)));
}

/** What its memories, tables and objects take. */
export function js_store_bytes(context: Context): u64 {
  return context.store.memoryBytes;
}
