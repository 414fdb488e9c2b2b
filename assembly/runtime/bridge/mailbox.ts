// JavaScript passes numbers through memory, which costs less than asking Node-API for each. The mailbox lies at the
// bottom of the guests' stack, which is aligned to its size, so that a callback finds it with no global state.
// host/native/mailbox.ts has the same layout.

import { Context } from "../../model/abi/context";
import { Flag, Ref } from "../../model/abi/record";
import { Address, load64, stackAllocate } from "../intrinsics";
import { recordAt, sizeOf } from "../support/records";
import { Environment, napi_get_cb_info } from "./napi";

export const STACK_BYTES: u64 = 256 << 20;
/** Behind the stack lie the tickets of buffers, 32 bits each, and the holdings: see teardown.ts. */
export const TICKETS: u64 = STACK_BYTES;
export const HOLDINGS: u64 = TICKETS + (4 << 24);
/** Then comes room for a `Level` for each KiB of stack, which is the least that one takes. */
export const LEVELS: u64 = HOLDINGS + (sizeOf<Holding>() << 20);
export const THREAD_BYTES: u64 = LEVELS + sizeOf<Level>() * (STACK_BYTES >> 10);

@unmanaged
export class Mailbox {
  code!: f64;
  first!: f64;
  second!: f64;
  third!: f64;
  fourth!: f64;
  fifth!: f64;
  sixth!: f64;
  result!: f64;
  /** Of the stack, and of `suspend`. */
  stackAddress!: f64;
  callbackAddress!: f64;
  /** For the next `Level`. */
  context!: f64;
  mayStop!: f64;

  /** The bits of the result, or the status for `resume`. */
  status!: u64;
  /** The offset below which the stack is free. */
  top!: u64;
  /** How many levels are under way. */
  depth!: u64;
  /** What a callback was given. The cells are an offset in the stack. */
  callbackId!: u64;
  callbackCells!: u64;
  /** How many have ever been in use at once. */
  ticketCount!: u64;
  holdingCount!: u64;
  /** For `resume` and `abandon`: how many levels lie around the one that is meant. */
  chosenLevel!: u64;

  // The bridge's own.
  hostFrame!: Address;
  suspensions!: u64;
  /** Or -1. */
  ticker!: i64;
  needsTick!: Flag;
  hasEnded!: Flag;
}

/** Something that a thread must free when it ends. */
@unmanaged
export class Holding {
  address!: f64;
  /** Of a mapping there, or 0. */
  bytes!: f64;
  /** A C function that destroys it, or 0. */
  destructor!: f64;
}

/** A call of a guest that is under way. */
@unmanaged
export class Level {
  /** What Node-API gave the latest `enter` or `resume`. */
  environment!: Environment;
  info!: u64;
  /** Where the guest's part of the stack begins. */
  top!: Address;
  /** Where the guest was last suspended, or 0 once it has returned. */
  frame!: Address;
  context!: Ref<Context>;
  /** What that had for `resume` before. */
  outerEntry!: Address;
  /** Likewise for its exit. */
  outerExitStackPointer!: Address;
  outerExitReturnAddress!: Address;
  /** `mayStop(context, programCounter, isUrgent)`, or 0 if it may stop anywhere. */
  mayStop!: Address;
  /** Not 0 once the engine is known to be ending the script. */
  stopAttempts!: u64;
}

/** @inline */
export function wordOf(number: f64): u64 {
  return number as i64;
}

/** @inline */
export function numberOf(word: i64): f64 {
  return word as f64;
}

/** @inline The one that lies below an address in the stack. */
export function mailboxBelow(address: Address): Mailbox {
  return recordAt<Mailbox>(address & ~(STACK_BYTES - 1));
}

/** @inline */
export function mailboxOf(environment: Environment, call: u64): Mailbox {
  const data = stackAllocate(8);
  napi_get_cb_info(environment, call, 0, 0, 0, data);
  return recordAt<Mailbox>(load64(data));
}
