// The host's texts as WASI's strings, which must be UTF-8.

import { Address, load8, store8, store32 } from "../../intrinsics";
import { characterBytes } from "../../support/utf8";
import { Span } from "./outcomes";
import { resultRoom, Session } from "./session";

/** U+FFFD, as its three bytes lie in memory. */
const REPLACEMENT: u32 = 0xbdbfef;
const REPLACEMENT_BYTES: u32 = 3;

/**
 * Copies part of a text that ends with a NUL, behind the `used` bytes of the room for results. Each byte that is no
 * character's becomes U+FFFD. Returns how many are used then.
 */
export function giveString(session: Session, used: u64, text: Address, length: u64, out: Span): u64 {
  const start = resultRoom(session, used + REPLACEMENT_BYTES * length + 1) + used;
  let end = start;
  for (let at = text; at < text + length; ) {
    const count = characterBytes(at);
    if (count === 0) store32(end, REPLACEMENT);
    for (let i: u32 = 0; i < count; i++) store8(end + i, load8(at + i));
    end += count === 0 ? REPLACEMENT_BYTES : count;
    at += max(count, 1);
  }
  out.start = start;
  out.length = end - start;
  return used + out.length;
}
