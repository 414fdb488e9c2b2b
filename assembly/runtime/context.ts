// The way into guest code, and the one way out of it by a trap. An executable's context is a single mapping, from the
// bottom up: the `Context` record, the signal stack, a guard region, the guest's stack.

import { CONTEXT_BYTES, Context } from "../model/abi/context";
import { Trap } from "../model/abi/trap";
import { Address, callOnStack, enter, isLibrary, load64, store64, unwind } from "./intrinsics";
import { LARGEST_PAGE_BYTES, mapStack, PROT_NONE, protectPages } from "./linux";
import { giveUp } from "./print";

/** Eight times a Linux process's own. More admits deeper recursion, and makes a runaway one touch more memory. */
const STACK_BYTES: u64 = 64 << 20;
const GUARD_BYTES: u64 = LARGEST_PAGE_BYTES;
const HEAD_BYTES: u64 = 2 * LARGEST_PAGE_BYTES;
export const SIGNAL_STACK_BYTES: u64 = HEAD_BYTES - CONTEXT_BYTES;

export function createContext(): Address {
  const context = mapStack(HEAD_BYTES + GUARD_BYTES + STACK_BYTES);
  const guard = context + HEAD_BYTES;
  if (context === 0 || protectPages(guard, GUARD_BYTES, PROT_NONE) < 0) {
    giveUp("cannot map the guest's stack; raise the limit with `ulimit -v`");
  }
  store64(context + offsetof<Context>("stackBottom"), guard + GUARD_BYTES);
  store64(context + offsetof<Context>("stackTop"), guard + GUARD_BYTES + STACK_BYTES);
  store64(context + offsetof<Context>("mostMemoryBytes"), u64.MAX_VALUE);
  return context;
}

export function stackBottom(context: Address): Address {
  return load64(context + offsetof<Context>("stackBottom"));
}

export function stackTop(context: Address): Address {
  return load64(context + offsetof<Context>("stackTop"));
}

/** The stack pointer at the innermost call into the guest. */
export function entryStackPointer(context: Address): Address {
  return isLibrary() ? load64(context + offsetof<Context>("resume")) : stackTop(context);
}

export function isInStackGuard(context: Address, address: Address): bool {
  return stackBottom(context) - 1 - address < GUARD_BYTES;
}

export function isRunningGuest(context: Address): bool {
  return load64(context + offsetof<Context>("resume")) !== 0;
}

/** Calls `code(first, second)` on the guest's stack. A trap leaves that stack as it was, for a backtrace. */
export function enterGuest(context: Address, code: Address, first: u64 = 0, second: u64 = 0): Trap {
  if (isLibrary()) return enter(first, second, 0, 0, context, code) as Trap;
  const resume = context + offsetof<Context>("resume");
  const outcome = callOnStack(code, first, second, stackTop(context), resume) as Trap;
  store64(resume, 0);
  return outcome;
}

/** Every trap of an executable ends here: makes `enterGuest` return `kind`. */
export function leaveGuest(context: Address, kind: Trap): void {
  unwind(context + offsetof<Context>("resume"), kind);
}
