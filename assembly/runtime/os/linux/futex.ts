// Waits on a word of 32 bits.

import { Address } from "../../intrinsics";
import { addressOf } from "../../support/records";
import { ETIMEDOUT, systemCall } from "./system-calls";
import { Timespec } from "./timespec";

const FUTEX_WAKE: u64 = 1;
const FUTEX_WAIT_BITSET: u64 = 9;
/** Only such a wait can read a page that is not writable, and only the other kind sees a thread end. */
export const FUTEX_PRIVATE: u64 = 128;

/** Sleeps while the word is `value`. The deadline is on the monotonic clock. */
export function waitWhile(word: Address, value: u32, deadline: Timespec | null, flags: u64 = 0): i64 {
  return systemCall(202, 98, word, FUTEX_WAIT_BITSET | flags, value, addressOf(deadline), 0, u32.MAX_VALUE);
}

export function wake(word: Address): void {
  systemCall(202, 98, word, FUTEX_WAKE, 1);
}

/** Like `waitWhile`, among this process's threads. It may return early. */
export function sleepWhile(word: Address, value: u32): void {
  waitWhile(word, value, null, FUTEX_PRIVATE);
}

/** Like `sleepWhile`. Returns false if the time, which is from `timeAfter`, has come. */
export function sleepUntil(word: Address, value: u32, time: Timespec | null): bool {
  return waitWhile(word, value, time, FUTEX_PRIVATE) !== -ETIMEDOUT;
}

/** The word need not be there any more. */
export function wakeOne(word: Address): void {
  systemCall(202, 98, word, FUTEX_WAKE | FUTEX_PRIVATE, 1);
}
