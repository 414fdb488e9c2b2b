// Code may run on any pages, so the runtime maps its guests' stacks itself, and none of these has anything to do.

import { Context } from "../../../model/abi/context";

export const MAPS_STACKS: bool = true;

/** @inline Unless stacks are mapped: has the context's guests run on the rest of the calling thread's stack. */
export function borrowStack(_context: Context): void {}

/** @inline Likewise for one call that the caller is about to make, for a thread that has not started. */
export function lendOwnStack(_context: Context): void {}

/** @inline Makes the calling thread's stack fit for a guest again, after an overflow. */
export function prepareStack(): void {}

/** @inline */
export function noRoomForStack(): string {
  return "cannot map the guest's stack; raise the limit with `ulimit -v`";
}
