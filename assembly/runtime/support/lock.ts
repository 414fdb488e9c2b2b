// A lock in a word of 32 bits, which starts as 0. It makes no call of the system unless a thread has to wait.

import { Address, atomicExchange32 } from "../intrinsics";
import { sleepWhile, wakeOne } from "../os/index";

const FREE: u32 = 0;
const HELD: u32 = 1;
/** Held, and maybe waited for. */
const CONTENDED: u32 = 2;

export function lock(word: Address): void {
  if (atomicExchange32(word, HELD) === FREE) return;
  while (atomicExchange32(word, CONTENDED) !== FREE) sleepWhile(word, CONTENDED);
}

export function unlock(word: Address): void {
  if (atomicExchange32(word, FREE) === CONTENDED) wakeOne(word);
}
