// Ways into a store's guests, and out.

import { Context } from "../../../model/abi/context";
import { NOT_A_GUEST_FUNCTION } from "../../../model/abi/program";
import { Trap } from "../../../model/abi/trap";
import { isExceptionHeapBusy } from "../../exception-heap";
import { findCodeRange, functionIndexOf } from "../../frames";
import { Address, enter, load64 } from "../../intrinsics";

/** Calls `code(a, b, c, d)` as a guest, so that a lack of resources can end it anywhere. */
export function js_enter(store: Address, code: Address, a: u64, b: u64, c: u64, d: u64): Trap {
  return enter(a, b, c, d, store, code);
}

/**
 * Whether a call may be abandoned at an instruction. The runtime is better left to finish, but a guest can spend all its
 * time there, and the worst that it then loses is a descriptor or some of the limit on memory.
 */
export function js_may_stop(store: Address, programCounter: Address, isUrgent: u64): u64 {
  const range = findCodeRange(store, programCounter);
  if (range === 0) return 0;
  return u64(functionIndexOf(range) !== NOT_A_GUEST_FUNCTION || (isUrgent !== 0 && !isExceptionHeapBusy(store)));
}

/** What its memories, tables and exceptions take. */
export function js_store_bytes(store: Address): u64 {
  return load64(store + offsetof<Context>("memoryBytes"));
}
