// Lets other threads run: while a word of 32 bits has some value, or just for a moment.

import { Address, stackAllocate, store32 } from "../../../intrinsics";
import { Result } from "../../types";
import { INFINITE } from "../constants";
import { WaitOnAddress, WakeByAddressSingle } from "../dlls/api-ms-win-core-synch-l1-2-0";
import { SwitchToThread } from "../dlls/kernel32";
import { millisecondsOf, nanosecondsUntil, Timespec } from "./clocks";

/** Returns false if the system's timeout has passed. */
function waitWhile(word: Address, value: u32, milliseconds: u32): bool {
  const unwanted = stackAllocate(4);
  store32(unwanted, value);
  return WaitOnAddress(word, unwanted, 4, milliseconds) !== 0;
}

/** Sleeps while the word is `value`. It may return early. */
export function sleepWhile(word: Address, value: u32): void {
  waitWhile(word, value, INFINITE);
}

/** Like `sleepWhile`. Returns false if the time, which is from `timeAfter`, has come. */
export function sleepUntil(word: Address, value: u32, time: Timespec | null): bool {
  if (time === null) return waitWhile(word, value, INFINITE);
  // The system counts a timeout in its timer's ticks and may end it up to one too soon, so the clock decides.
  const isWoken = waitWhile(word, value, millisecondsOf(nanosecondsUntil(time.nanoseconds)));
  return isWoken || nanosecondsUntil(time.nanoseconds) !== 0;
}

/** The word need not be there any more. */
export function wakeOne(word: Address): void {
  WakeByAddressSingle(word);
}

export function yieldProcessor(): Result {
  SwitchToThread();
  return 0;
}
