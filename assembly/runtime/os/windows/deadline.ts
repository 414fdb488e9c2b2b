// Sets a word when a time has passed, in someone else's process.

import { Address, callCode, store64 } from "../../intrinsics";
import { addressOf } from "../../support/records";
import { CloseThreadpoolTimer, SetThreadpoolTimer, WaitForThreadpoolTimerCallbacks } from "./dlls/kernel32";
import * as entries from "./entries";
import { wakeOne } from "./process/futex";
import { startTimer } from "./timers";

@unmanaged
export class Deadline {
  timer!: u64;
  word!: Address;
  watcher!: Address;
  protected alignment!: u64;
}

export function startDeadline(deadline: Deadline, nanoseconds: u64, word: Address, watcher: Address): bool {
  deadline.word = word;
  deadline.watcher = watcher;
  deadline.timer = startTimer(entries.onDeadline(), addressOf(deadline), nanoseconds, 0);
  return deadline.timer !== 0;
}

export function onDeadline(_call: Address, deadline: Deadline): void {
  callCode(addressOf(deadline), 0, 0, deadline.watcher);
}

/** Runs once the time has come. */
export function watchDeadline(deadline: Deadline): void {
  store64(deadline.word, u64.MAX_VALUE);
  wakeOne(deadline.word);
}

/** Returns once no callback runs. */
export function cancelDeadline(deadline: Deadline): void {
  SetThreadpoolTimer(deadline.timer, 0, 0, 0);
  WaitForThreadpoolTimerCallbacks(deadline.timer, 1);
  CloseThreadpoolTimer(deadline.timer);
}
