// JavaScript passes numbers through memory, which costs less than asking Node-API for each. The mailbox lies at the
// bottom of the guests' stack, which is aligned to its size, so that a callback finds it with no global state.
// host/native/mailbox.ts has the same layout.

import { Address, load64, stackAllocate, store64 } from "../intrinsics";
import { Environment, napi_get_cb_info } from "./napi";

export const STACK_BYTES: u64 = 256 << 20;
/** Behind the stack lie the tickets of buffers, 32 bits each, and the holdings: see teardown.ts. */
export const TICKETS: u64 = STACK_BYTES;
export const HOLDINGS: u64 = TICKETS + (4 << 24);
/** Three f64: an address, the size of a mapping there or 0, and a C function that destroys it or 0. */
export const HOLDING_BYTES: u64 = 24;
/** Then comes room for a `Level` for each KiB of stack, which is the least that one takes. */
export const LEVELS: u64 = HOLDINGS + (HOLDING_BYTES << 20);
export const LEVEL_BYTES: u64 = 64;
export const THREAD_BYTES: u64 = LEVELS + LEVEL_BYTES * (STACK_BYTES >> 10);

/** Words. Those before `Status` hold an f64. */
export const enum Slot {
  Code,
  /** Six of them. */
  Argument,
  Result = Argument + 6,
  /** Of the stack, and of `suspend`. */
  StackAddress,
  CallbackAddress,
  /** For the next `Level`. */
  Store,
  MayStop,
  /** The bits of the result, or the status for `resume`. */
  Status,
  /** The offset below which the stack is free. */
  Top,
  /** How many levels are under way. */
  Depth,
  /** What a callback was given. The cells are an offset in the stack. */
  CallbackId,
  CallbackCells,
  /** How many have ever been in use at once. */
  TicketCount,
  HoldingCount,
  /** For `resume` and `abandon`: how many levels lie around the one that is meant. */
  ChosenLevel,
  /** The bridge's own. */
  HostFrame,
  Suspensions,
  Timer,
  HasTimer,
  NeedsTimer,
  HasEnded,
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
  return numberAt(slotOf(mailbox, slot));
}

/** @inline */
export function numberAt(address: Address): u64 {
  return reinterpret<f64>(load64(address)) as i64;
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
