// JavaScript passes numbers through memory, which costs less than asking Node-API for each. The mailbox lies at the
// bottom of the guests' stack, which is aligned to its size, so that a callback finds it with no global state.
// host/native/bridge.ts has the same layout.

import { Address, load64, stackAllocate, store64 } from "../runtime/intrinsics";
import { Environment, napi_get_cb_info } from "./napi";

export const STACK_BYTES: u64 = 256 << 20;

/** Words. Those before `Status` hold an f64. */
export const enum Slot {
  Code,
  /** Six of them. */
  Argument,
  Result = Argument + 6,
  /** Of the stack, and of `suspend`. */
  StackAddress,
  CallbackAddress,
  /** The bits of the result, or the status for `resume`. */
  Status,
  /** Offsets in the stack: where the next guest starts, or the frame to resume; 0 when a guest has returned. */
  Frame,
  /** What a callback was given. */
  CallbackId,
  CallbackCells,
  /** The bridge's own. */
  HostFrame,
  Suspensions,
}

/** @inline */
export function slotOf(mailbox: Address, slot: Slot): Address {
  return mailbox + (slot as u64) * 8;
}

/** @inline */
export function argument(mailbox: Address, index: i32): u64 {
  return readNumber(mailbox, Slot.Argument + index);
}

/** @inline */
export function readNumber(mailbox: Address, slot: Slot): u64 {
  return reinterpret<f64>(load64(slotOf(mailbox, slot))) as i64;
}

/** @inline */
export function writeNumber(mailbox: Address, slot: Slot, value: i64): void {
  store64(slotOf(mailbox, slot), reinterpret<u64>(value as f64));
}

/** @inline */
export function mailboxOf(environment: Environment, call: u64): Address {
  const data = stackAllocate(8);
  napi_get_cb_info(environment, call, 0, 0, 0, data);
  return load64(data);
}
