// The last failure in an open world, which its host can ask about, and the way out of polite code that has failed.

import { Context } from "../model/abi/context";
import { BacktraceFrame } from "../model/abi/embedding";
import { Trap } from "../model/abi/trap";
import { Address, leave, load8, load32, load64, store8, store32, store64 } from "./intrinsics";
import { textOf } from "./text";

/** With its NUL. A longer one is cut. */
const MOST_MESSAGE_BYTES: u32 = 1024;

/** Enough to find a fault's cause, without burying the trap's kind under a runaway recursion. */
export const MOST_FRAMES: u32 = 32;

/** The message follows it, and then the backtrace. */
@unmanaged
class Failure {
  status!: Trap;
  /** An exit code, or the index of an import. */
  detail!: u32;
  /** It has not reached the outermost caller yet, so a callback that returns its status passes it on. */
  isUnderWay!: u32;
  length!: u32;
  frameCount!: u32;
  protected padding!: u32;
}

export const FAILURE_BYTES: u64 = offsetof<Failure>() + MOST_MESSAGE_BYTES + MOST_FRAMES * offsetof<BacktraceFrame>();

function failureOf(context: Address): Address {
  return load64(context + offsetof<Context>("failure"));
}

export function lastStatus(context: Address): Trap {
  return load32(failureOf(context) + offsetof<Failure>("status"));
}

export function lastDetail(context: Address): u32 {
  return load32(failureOf(context) + offsetof<Failure>("detail"));
}

function lastMessage(context: Address): Address {
  return failureOf(context) + offsetof<Failure>();
}

export function isUnderWay(context: Address, status: Trap): bool {
  return lastStatus(context) === status && load32(failureOf(context) + offsetof<Failure>("isUnderWay")) !== 0;
}

/** Records a failure, and returns its status. The functions below add to its message. */
export function fail(context: Address, status: Trap, message: string, detail: u32 = 0): Trap {
  const failure = failureOf(context);
  store32(failure + offsetof<Failure>("status"), status);
  store32(failure + offsetof<Failure>("detail"), detail);
  store32(failure + offsetof<Failure>("isUnderWay"), u32(load64(context + offsetof<Context>("resume")) !== 0));
  store32(failure + offsetof<Failure>("length"), 0);
  setFrameCountOfFailure(context, 0);
  addText(context, message);
  return status;
}

export function addText(context: Address, text: string): void {
  for (let at = textOf(text); load8(at) !== 0; at++) addByte(context, load8(at));
}

/** Control characters become question marks, so that a name from a module cannot end the line. */
export function addName(context: Address, bytes: Address, length: u64): void {
  addByte(context, 0x22);
  for (let i: u64 = 0; i < length; i++) addByte(context, load8(bytes + i) < 0x20 ? 0x3f : load8(bytes + i));
  addByte(context, 0x22);
}

export function addNumber(context: Address, value: u32): void {
  let unit: u32 = 1;
  while (value / unit >= 10) unit *= 10;
  for (; unit !== 0; unit /= 10) addByte(context, 0x30 + ((value / unit) % 10));
}

export function addByte(context: Address, byte: u32): void {
  const field = failureOf(context) + offsetof<Failure>("length");
  const length = load32(field);
  if (length === MOST_MESSAGE_BYTES - 1) return;
  store8(lastMessage(context) + length, byte);
  store32(field, length + 1);
}

/** The message, ended by NUL. It is not ended sooner, since a host may hand it back as the next one's. */
export function finishMessage(context: Address): Address {
  store8(lastMessage(context) + load32(failureOf(context) + offsetof<Failure>("length")), 0);
  return lastMessage(context);
}

/** Ends the innermost call of the guest with the failure that was recorded last. */
export function leaveWithFailure(context: Address, status: Trap): void {
  if (load64(context + offsetof<Context>("resume")) === load64(context + offsetof<Context>("stackTop"))) {
    store32(failureOf(context) + offsetof<Failure>("isUnderWay"), 0);
    if (status === Trap.Interrupted) store64(context + offsetof<Context>("interruption"), 0);
  }
  leave(status);
}

/** Where the `BacktraceFrame`s lie. */
export function framesOfFailure(context: Address): Address {
  return lastMessage(context) + MOST_MESSAGE_BYTES;
}

export function frameCountOfFailure(context: Address): u32 {
  return load32(failureOf(context) + offsetof<Failure>("frameCount"));
}

export function setFrameCountOfFailure(context: Address, count: u32): void {
  store32(failureOf(context) + offsetof<Failure>("frameCount"), count);
}
