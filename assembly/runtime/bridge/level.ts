// The calls of guests that are under way, each inside a callback of the one before.

import { Context } from "../../model/abi/context";
import { Items } from "../../model/abi/record";
import { load64, stackAllocate, store64 } from "../intrinsics";
import { addressOf, recordAt } from "../support/records";
import { LEVELS, Level, Mailbox, wordOf } from "./mailbox";
import { Environment, napi_call_function, napi_get_cb_info } from "./napi";

/** The JavaScript functions that `enter` takes. */
export const enum Argument {
  DoNothing,
  /** Answers callbacks until the guest returns. */
  Serve,
  Count,
}

/** @inline */
function levelAt(mailbox: Mailbox, depth: u32): Level {
  return recordAt<Items<Level>>(addressOf(mailbox) + LEVELS)[depth];
}

/** @inline The innermost. There must be one. */
export function currentLevel(mailbox: Mailbox): Level {
  return levelAt(mailbox, (mailbox.depth as u32) - 1);
}

/** @inline */
export function beginLevel(mailbox: Mailbox, environment: Environment, info: u64): Level {
  const depth = mailbox.depth as u32;
  const level = levelAt(mailbox, depth);
  level.environment = environment;
  level.info = info;
  level.top = addressOf(mailbox) + mailbox.top;
  level.context = recordAt<Context>(wordOf(mailbox.context));
  level.outerEntry = level.context.resume;
  level.outerExitStackPointer = level.context.exitStackPointer;
  level.outerExitReturnAddress = level.context.exitReturnAddress;
  level.mayStop = wordOf(mailbox.mayStop);
  level.stopAttempts = 0;
  mailbox.depth = depth + 1;
  return level;
}

/** @inline Leaves only `count`. A guest that is still suspended is forgotten, and its context is as if it had trapped. */
export function endLevels(mailbox: Mailbox, count: u32): void {
  for (let depth = mailbox.depth as u32; depth > count; depth--) {
    const level = levelAt(mailbox, depth - 1);
    level.context.resume = level.outerEntry;
    level.context.exitStackPointer = level.outerExitStackPointer;
    level.context.exitReturnAddress = level.outerExitReturnAddress;
    mailbox.top = level.top - addressOf(mailbox);
    mailbox.depth = depth - 1;
  }
}

/** Whether the function returned as usual. Only on JavaScript's stack. */
export function callArgument(level: Level, which: Argument): bool {
  const environment = level.environment;
  const word = stackAllocate(8);
  const values = stackAllocate(Argument.Count * 8);
  store64(word, Argument.Count);
  napi_get_cb_info(environment, level.info, word, values, 0, 0);
  const callee = load64(values + (which as u64) * 8);
  return (napi_call_function(environment, callee, callee, 0, 0, word) as u32) === 0;
}
