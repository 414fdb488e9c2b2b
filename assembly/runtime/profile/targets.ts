// Finds the two commonest targets of an indirect call in two counters, by the summary of Misra and Gries. A target's
// count is never too high, and too low by at most a third of all calls.

import {
  COUNTER_BYTES,
  MOST_TARGET_CALLS,
  MOST_TARGET_INDEX,
  TARGET_MARK,
  TARGET_SHIFT,
} from "../../model/abi/profile";
import { Address, load64, store64 } from "../intrinsics";

/** The commoner one is kept first, so that the same counters of different runs mostly have the same target. */
export function countTarget(counters: Address, index: u64): void {
  if (index > MOST_TARGET_INDEX) return;
  const target = TARGET_MARK | (index << TARGET_SHIFT);
  let first = load64(counters);
  let second = load64(counters + COUNTER_BYTES);
  if ((first & ~MOST_TARGET_CALLS) === target) {
    first = withOneMore(first);
  } else if ((second & ~MOST_TARGET_CALLS) === target) {
    second = withOneMore(second);
  } else if ((second & MOST_TARGET_CALLS) === 0) {
    second = target + 1;
  } else {
    second--;
    // Another thread may have left them out of order.
    if (first & MOST_TARGET_CALLS) first--;
  }
  const swaps = (second & MOST_TARGET_CALLS) > (first & MOST_TARGET_CALLS);
  store64(counters, swaps ? second : first);
  store64(counters + COUNTER_BYTES, swaps ? first : second);
}

function withOneMore(counter: u64): u64 {
  return counter + u64((counter & MOST_TARGET_CALLS) !== MOST_TARGET_CALLS);
}
