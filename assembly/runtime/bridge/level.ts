// The calls of guests that are under way, each inside a callback of the one before.

import { Context } from "../../model/abi/context";
import { Address, load32, load64, stackAllocate, store64 } from "../intrinsics";
import { LEVEL_BYTES, LEVELS, readNumber, Slot, slotOf } from "./mailbox";
import { Environment, napi_call_function, napi_get_cb_info } from "./napi";

@unmanaged
export class Level {
  /** What Node-API gave the latest `enter` or `resume`. */
  environment!: u64;
  info!: u64;
  /** Where the guest's part of the stack begins. */
  top!: u64;
  /** Where the guest was last suspended, or 0 once it has returned. */
  frame!: u64;
  /** Its `Context`. */
  store!: u64;
  /** What that had for `resume` before. */
  outerEntry!: u64;
  /** `mayStop(store, programCounter, isUrgent)`, or 0 if it may stop anywhere. */
  mayStop!: u64;
  /** Not 0 once the engine is known to be ending the script. */
  stopAttempts!: u64;
}

/** The JavaScript functions that `enter` takes. */
export const enum Argument {
  DoNothing,
  /** Answers callbacks until the guest returns. */
  Serve,
  Count,
}

/** @inline */
function levelAt(mailbox: Address, depth: u32): Address {
  return mailbox + LEVELS + (depth as u64) * LEVEL_BYTES;
}

/** @inline The innermost. There must be one. */
export function currentLevel(mailbox: Address): Address {
  return levelAt(mailbox, load32(slotOf(mailbox, Slot.Depth)) - 1);
}

/** @inline */
export function beginLevel(mailbox: Address, environment: Environment, info: u64): Address {
  const depth = load32(slotOf(mailbox, Slot.Depth));
  const level = levelAt(mailbox, depth);
  const store = readNumber(mailbox, Slot.Store);
  store64(level + offsetof<Level>("environment"), environment);
  store64(level + offsetof<Level>("info"), info);
  store64(level + offsetof<Level>("top"), mailbox + load32(slotOf(mailbox, Slot.Top)));
  store64(level + offsetof<Level>("store"), store);
  store64(level + offsetof<Level>("outerEntry"), load64(store + offsetof<Context>("resume")));
  store64(level + offsetof<Level>("mayStop"), readNumber(mailbox, Slot.MayStop));
  store64(level + offsetof<Level>("stopAttempts"), 0);
  store64(slotOf(mailbox, Slot.Depth), depth + 1);
  return level;
}

/** @inline Leaves only `count`. A guest that is still suspended is forgotten, and its store is as if it had trapped. */
export function endLevels(mailbox: Address, count: u32): void {
  for (let depth = load32(slotOf(mailbox, Slot.Depth)); depth > count; depth--) {
    const level = levelAt(mailbox, depth - 1);
    const store = load64(level + offsetof<Level>("store"));
    store64(store + offsetof<Context>("resume"), load64(level + offsetof<Level>("outerEntry")));
    store64(slotOf(mailbox, Slot.Top), load64(level + offsetof<Level>("top")) - mailbox);
    store64(slotOf(mailbox, Slot.Depth), depth - 1);
  }
}

/** Whether the function returned as usual. Only on JavaScript's stack. */
export function callArgument(level: Address, which: Argument): bool {
  const environment = load64(level + offsetof<Level>("environment"));
  const word = stackAllocate(8);
  const values = stackAllocate(Argument.Count * 8);
  store64(word, Argument.Count);
  napi_get_cb_info(environment, load64(level + offsetof<Level>("info")), word, values, 0, 0);
  const callee = load64(values + (which as u64) * 8);
  return (napi_call_function(environment, callee, callee, 0, 0, word) as u32) === 0;
}
