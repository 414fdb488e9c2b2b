// Calls from JavaScript, and back. A guest runs on a stack of its own. To call JavaScript it is suspended there, and
// `resume` continues it. So no JavaScript frame ever lies under a guest's, the engine's stack limit and the guest's are
// independent, and a callback costs one call into the bridge.
//
// The engine may end a script anywhere, and then runs no `finally`. So all that says which guests are under way is kept
// here, and JavaScript answers callbacks from below `enter`, whose frame is sure to be returned to.

import { Address, callOnStack, stackAllocate, unwind } from "../intrinsics";
import { addressOf, addressOfField } from "../support/records";
import * as addresses from "./addresses";
import { Argument, beginLevel, callArgument, currentLevel, endLevels } from "./level";
import { callAddress } from "./machine";
import { Mailbox, mailboxBelow, mailboxOf, numberOf, wordOf } from "./mailbox";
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
function callFromMailbox(mailbox: Mailbox): void {
  const result = callAddress(
    wordOf(mailbox.first),
    wordOf(mailbox.second),
    wordOf(mailbox.third),
    wordOf(mailbox.fourth),
    wordOf(mailbox.fifth),
    wordOf(mailbox.sixth),
    wordOf(mailbox.code),
  );
  mailbox.result = numberOf(result);
  mailbox.status = result;
}

/** For a function that never calls back. */
export function call(environment: Environment, info: u64): Value {
  callFromMailbox(mailboxOf(environment, info));
  return UNDEFINED;
}

/** Takes the functions that `Argument` names. */
export function enter(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  const depth = mailbox.depth as u32;
  const level = beginLevel(mailbox, environment, info);
  keepWatch(mailbox);
  const top = level.top;
  callOnStack(addresses.runGuest(), addressOf(mailbox), 0, top, addressOfField(mailbox.hostFrame));
  if (level.frame !== 0) {
    if (depth >= MOST_GUARDED_LEVELS) return UNDEFINED;
    callArgument(level, Argument.Serve);
  }
  endLevels(mailbox, depth);
  return UNDEFINED;
}

export function runGuest(mailbox: Mailbox): void {
  const suspensions = mailbox.suspensions;
  callFromMailbox(mailbox);
  currentLevel(mailbox).frame = 0;
  // The `callOnStack` that began this has returned if the guest was ever suspended.
  if (mailbox.suspensions !== suspensions) unwind(addressOfField(mailbox.hostFrame), 0);
}

/** The C function that guests call for JavaScript. Gives the status that it is resumed with. */
export function suspend(id: u64, _instance: Address, cells: Address): u64 {
  const frame = stackAllocate(16);
  const mailbox = mailboxBelow(frame);
  currentLevel(mailbox).frame = frame;
  mailbox.top = frame - 2 * SUSPENSION_BYTES - addressOf(mailbox);
  mailbox.callbackId = id;
  mailbox.callbackCells = cells - addressOf(mailbox);
  mailbox.suspensions++;
  return callOnStack(addresses.switchTo(), addressOfField(mailbox.hostFrame), 0, frame - SUSPENSION_BYTES, frame);
}

/** Takes `Argument.DoNothing`. */
export function resume(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  const depth = mailbox.chosenLevel as u32;
  endLevels(mailbox, depth + 1);
  const level = currentLevel(mailbox);
  const frame = level.frame;
  const status = mailbox.status as u32;
  level.info = info;
  callOnStack(addresses.switchTo(), frame, status, frame - SUSPENSION_BYTES, addressOfField(mailbox.hostFrame));
  if (level.frame === 0) endLevels(mailbox, depth);
  return UNDEFINED;
}

/** Gives up the chosen level's guest, which is suspended. */
export function abandon(environment: Environment, info: u64): Value {
  const mailbox = mailboxOf(environment, info);
  endLevels(mailbox, mailbox.chosenLevel as u32);
  return UNDEFINED;
}

export function switchTo(frame: Address, result: u64): void {
  unwind(frame, result);
}
