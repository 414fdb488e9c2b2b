// wasi:random. What need not be secure comes from the same source.

import { Address, load64, stackAllocate } from "../../intrinsics";
import { fillRandom } from "../../os/index";
import { giveUp } from "../../report/print";
import { Span } from "./outcomes";
import { Guest, resultRoom, sessionOf } from "./session";

function draw(buffer: Address, count: u64): Address {
  if (fillRandom(buffer, count) < 0) giveUp("the system gives no random bytes");
  return buffer;
}

export function wasi2_random_bytes(guest: Guest, count: u64, out: Span): void {
  out.start = draw(resultRoom(sessionOf(guest), count), count);
  out.length = count;
}

export function wasi2_random_word(_guest: Guest): u64 {
  return load64(draw(stackAllocate(8), 8));
}

export function wasi2_random_seed(_guest: Guest, out: Address): void {
  draw(out, 16);
}
