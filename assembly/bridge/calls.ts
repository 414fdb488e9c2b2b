// Calls from JavaScript, and back. A guest runs on a stack of its own. To call JavaScript it is suspended there and
// `enter` returns; `resume` continues it. So no JavaScript frame ever lies under a guest's, the engine's stack limit and
// the guest's are independent, and a callback costs one call into the bridge.

import { Address, callOnStack, load32, load64, stackAllocate, store64, unwind } from "../runtime/intrinsics";
import * as addresses from "./addresses";
import { callAddress } from "./machine";
import { argument, mailboxOf, readNumber, Slot, STACK_BYTES, slotOf, writeNumber } from "./mailbox";
import { Environment, UNDEFINED, Value } from "./napi";

/** What `suspend` and the registers that it saves may take below its frame. */
const SUSPENSION_BYTES: u64 = 512;

/** @inline */
function callFromMailbox(mailbox: Address): void {
  const result = callAddress(
    argument(mailbox, 0),
    argument(mailbox, 1),
    argument(mailbox, 2),
    argument(mailbox, 3),
    argument(mailbox, 4),
    argument(mailbox, 5),
    readNumber(mailbox, Slot.Code),
  );
  writeNumber(mailbox, Slot.Result, result);
  store64(slotOf(mailbox, Slot.Status), result);
}

/** For a function that never calls back. */
export function call(environment: Environment, info: u64): Value {
  callFromMailbox(mailboxOf(environment, info));
  return UNDEFINED;
}

export function enter(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  const top = mailbox + load32(slotOf(mailbox, Slot.Frame));
  callOnStack(addresses.runGuest(), mailbox, 0, top, slotOf(mailbox, Slot.HostFrame));
  return UNDEFINED;
}

export function runGuest(mailbox: Address): void {
  const suspensions = load64(slotOf(mailbox, Slot.Suspensions));
  callFromMailbox(mailbox);
  store64(slotOf(mailbox, Slot.Frame), 0);
  // The `enter` that began this has returned if the guest was ever suspended.
  if (load64(slotOf(mailbox, Slot.Suspensions)) !== suspensions) unwind(slotOf(mailbox, Slot.HostFrame), 0);
}

/** The C function that guests call for JavaScript. Gives the status that it is resumed with. */
export function suspend(id: u64, _instance: Address, cells: Address): u64 {
  const frame = stackAllocate(16);
  const mailbox = frame & ~(STACK_BYTES - 1);
  store64(slotOf(mailbox, Slot.Frame), frame - mailbox);
  store64(slotOf(mailbox, Slot.CallbackId), id);
  store64(slotOf(mailbox, Slot.CallbackCells), cells - mailbox);
  store64(slotOf(mailbox, Slot.Suspensions), load64(slotOf(mailbox, Slot.Suspensions)) + 1);
  return callOnStack(addresses.switchTo(), slotOf(mailbox, Slot.HostFrame), 0, frame - SUSPENSION_BYTES, frame);
}

export function resume(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  const frame = mailbox + load32(slotOf(mailbox, Slot.Frame));
  const status = load32(slotOf(mailbox, Slot.Status));
  callOnStack(addresses.switchTo(), frame, status, frame - SUSPENSION_BYTES, slotOf(mailbox, Slot.HostFrame));
  return UNDEFINED;
}

export function switchTo(frame: Address, result: u64): void {
  unwind(frame, result);
}
