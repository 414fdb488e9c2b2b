// Windows promises nothing to code on a stack that it has not made, so guests run on their thread's own. That grows when its
// guard pages are touched, which therefore must happen in order. The last ones are not replaced after an overflow.

import { Context } from "../../../model/abi/context";
import { Address, load64, stackAllocate, store8, store32 } from "../../intrinsics";
import { LARGEST_PAGE_BYTES, SMALLEST_PAGE_BYTES } from "../types";
import { GetCurrentThreadStackLimits, SetThreadStackGuarantee, VirtualProtect } from "./dlls/kernel32";
import { PAGE_READWRITE } from "./pages";
import { threadState } from "./thread-state";

export const MAPS_STACKS: bool = false;

const PAGE_GUARD: u32 = 0x100;
/** Above an executable's guest: for the frames that report its trap, which must leave its own frames as they are. */
const OUTER_BYTES: u64 = 128 << 10;
/** What is left for the handler of an overflow. */
const GUARANTEED_BYTES: u64 = LARGEST_PAGE_BYTES;
/** What a thread needs besides its guest's stack. */
export const SPARE_STACK_BYTES: u64 = OUTER_BYTES + 2 * GUARANTEED_BYTES;
/** Below a library's guest: for the guard pages, and for the runtime, the system and callbacks, which check nothing. */
const RESERVE_BYTES: u64 = 128 << 10;
/** Covers the frames between `lendOwnStack` and the change of stacks, and is too little to skip a guard page. */
const LENDING_MARGIN_BYTES: u64 = 1024;
/** The guard pages, and the last page, which is never used. */
const UNUSABLE_BYTES: u64 = 8 * SMALLEST_PAGE_BYTES;

function stackLimit(isHigh: bool): Address {
  const limits = stackAllocate(16);
  GetCurrentThreadStackLimits(limits, limits + 8);
  return load64(isHigh ? limits + 8 : limits);
}

export function borrowStack(context: Context): void {
  const guarantee = stackAllocate(4);
  store32(guarantee, GUARANTEED_BYTES as u32);
  SetThreadStackGuarantee(guarantee);
  context.stackBottom = stackLimit(false);
  context.stackTop = guarantee - OUTER_BYTES;
  threadState()!.stackBottom = context.stackBottom;
  for (let page = guarantee - SMALLEST_PAGE_BYTES; page >= context.stackTop; page -= SMALLEST_PAGE_BYTES)
    store8(page, 0);
}

/** @inline */
export function lendOwnStack(context: Context): void {
  context.stackTop = stackAllocate(16) - LENDING_MARGIN_BYTES;
}

/** Puts guard pages right above those that the overflow has used up, as the C runtime's `_resetstkoflw` would. */
export function prepareStack(): void {
  const thread = threadState()!;
  if (!thread.hasOverflowed) return;
  thread.hasOverflowed = false;
  const first = thread.stackBottom + 2 * GUARANTEED_BYTES;
  VirtualProtect(first, SMALLEST_PAGE_BYTES, PAGE_READWRITE | PAGE_GUARD, stackAllocate(4));
}

/** `SystemFunction.FindStackFloor` */
export function findStackFloor(): Address {
  return stackLimit(false) + RESERVE_BYTES;
}

/** Asked only of the calling thread's stack. */
export function isReadable(word: Address): bool {
  return word >= stackLimit(false) + UNUSABLE_BYTES && word < stackLimit(true);
}

/** @inline */
export function noRoomForStack(): string {
  return "out of memory for the guest's thread";
}
