// Code runs on its caller's stack, which may be a small thread's. Unless the embedder says how far it may go, this finds
// out: a stack ends at a page that cannot be read. What it finds holds for all entries nearby, so few of them pay.

import { Address } from "../intrinsics";
import { isReadable } from "../os/index";
import { SMALLEST_PAGE_BYTES } from "../os/types";
import { jitOf, sessionOf } from "./records";

/** An eighth of what threads usually have. Finding more would take longer. */
export const USUAL_STACK_BYTES: u64 = 1 << 20;
/** For the C that the deepest frame calls. */
const RESERVE_BYTES: u64 = 64 << 10;
const NEARBY_BYTES: u64 = 128 << 10;

/** `SessionState.surveyStack` */
export function surveyStack(stackPointer: Address, state: Address): void {
  const page = stackPointer & ~(SMALLEST_PAGE_BYTES - 1);
  let low = page;
  while (page - low < NEARBY_BYTES + USUAL_STACK_BYTES + RESERVE_BYTES && isReadable(low - SMALLEST_PAGE_BYTES))
    low -= SMALLEST_PAGE_BYTES;
  let high = page;
  while (high - page < NEARBY_BYTES && isReadable(high)) high += SMALLEST_PAGE_BYTES;
  const session = sessionOf(jitOf(state));
  session.stackFloor = low + min(RESERVE_BYTES, (stackPointer - low) / 2);
  session.surveyedStart = max(low, page - NEARBY_BYTES);
  session.surveyedBytes = high - session.surveyedStart;
}
