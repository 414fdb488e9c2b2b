// Calls from JavaScript, and back. A guest runs on a stack of its own. To call JavaScript it is suspended there, and
// `resume` continues it. So no JavaScript frame ever lies under a guest's, the engine's stack limit and the guest's are
// independent, and a callback costs one call into the bridge.
//
// The engine may end a script anywhere, and then runs no `finally`. So all that says which guests are under way is kept
// here, and JavaScript answers callbacks from below `enter`, whose frame is sure to be returned to.

import { Address, callOnStack, load32, load64, stackAllocate, store64, unwind } from "../intrinsics";
import * as addresses from "./addresses";
import { Argument, beginLevel, callArgument, currentLevel, endLevels, Level } from "./level";
import { callAddress } from "./machine";
import { argument, mailboxOf, readNumber, Slot, STACK_BYTES, slotOf, writeNumber } from "./mailbox";
import { Environment, UNDEFINED, Value } from "./napi";
import { keepWatch } from "./watch";

/** What `suspend` and the registers that it saves may take below its frame. */
const SUSPENSION_BYTES: u64 = 512;
/**
 * A call from `enter` to JavaScript takes much of the engine's stack. Past this depth `enter` returns instead, and
 * what a script abandons is ended with the level around it.
 */
const MOST_GUARDED_LEVELS: u32 = 8;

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

/** Takes the functions that `Argument` names. */
export function enter(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  const depth = load32(slotOf(mailbox, Slot.Depth));
  const level = beginLevel(mailbox, environment, info);
  keepWatch(mailbox);
  const top = load64(level + offsetof<Level>("top"));
  callOnStack(addresses.runGuest(), mailbox, 0, top, slotOf(mailbox, Slot.HostFrame));
  if (load64(level + offsetof<Level>("frame")) !== 0) {
    if (depth >= MOST_GUARDED_LEVELS) return UNDEFINED;
    callArgument(level, Argument.Serve);
  }
  endLevels(mailbox, depth);
  return UNDEFINED;
}

export function runGuest(mailbox: Address): void {
  const suspensions = load64(slotOf(mailbox, Slot.Suspensions));
  callFromMailbox(mailbox);
  store64(currentLevel(mailbox) + offsetof<Level>("frame"), 0);
  // The `callOnStack` that began this has returned if the guest was ever suspended.
  if (load64(slotOf(mailbox, Slot.Suspensions)) !== suspensions) unwind(slotOf(mailbox, Slot.HostFrame), 0);
}

/** The C function that guests call for JavaScript. Gives the status that it is resumed with. */
export function suspend(id: u64, _instance: Address, cells: Address): u64 {
  const frame = stackAllocate(16);
  const mailbox = frame & ~(STACK_BYTES - 1);
  store64(currentLevel(mailbox) + offsetof<Level>("frame"), frame);
  store64(slotOf(mailbox, Slot.Top), frame - 2 * SUSPENSION_BYTES - mailbox);
  store64(slotOf(mailbox, Slot.CallbackId), id);
  store64(slotOf(mailbox, Slot.CallbackCells), cells - mailbox);
  store64(slotOf(mailbox, Slot.Suspensions), load64(slotOf(mailbox, Slot.Suspensions)) + 1);
  return callOnStack(addresses.switchTo(), slotOf(mailbox, Slot.HostFrame), 0, frame - SUSPENSION_BYTES, frame);
}

/** Takes `Argument.DoNothing`. */
export function resume(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  const depth = load32(slotOf(mailbox, Slot.ChosenLevel));
  endLevels(mailbox, depth + 1);
  const level = currentLevel(mailbox);
  const frame = load64(level + offsetof<Level>("frame"));
  const status = load32(slotOf(mailbox, Slot.Status));
  store64(level + offsetof<Level>("info"), info);
  callOnStack(addresses.switchTo(), frame, status, frame - SUSPENSION_BYTES, slotOf(mailbox, Slot.HostFrame));
  if (load64(level + offsetof<Level>("frame")) === 0) endLevels(mailbox, depth);
  return UNDEFINED;
}

/** Gives up the chosen level's guest, which is suspended. */
export function abandon(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  endLevels(mailbox, load32(slotOf(mailbox, Slot.ChosenLevel)));
  return UNDEFINED;
}

export function switchTo(frame: Address, result: u64): void {
  unwind(frame, result);
}
