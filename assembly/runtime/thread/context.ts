// The way into guest code, and the one way out of it by a trap.

import { Context } from "../../model/abi/context";
import { Inline } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { Address, callOnStack, enter, isArm64, isLibrary, unwind } from "../intrinsics";
import {
  catchFaults,
  handlerStackOf,
  linkRegisterOf,
  mapStack,
  programCounterOf,
  protectPages,
  Registers,
  stackPointerOf,
} from "../os/index";
import { LARGEST_PAGE_BYTES, Protection } from "../os/types";
import { thisProgram } from "../program";
import { giveUp } from "../report/print";
import { Store } from "../store/records";
import { addressOf, addressOfField, recordAt, sizeOf } from "../support/records";

/** Eight times what a process usually has. More admits deeper recursion, and makes a runaway one touch more memory. */
const STACK_BYTES: u64 = 64 << 20;
const GUARD_BYTES: u64 = LARGEST_PAGE_BYTES;
const HEAD_BYTES: u64 = 2 * LARGEST_PAGE_BYTES;

/** The bottom of an executable's one mapping. Above it lie the fault handler's stack, a guard region and the guest's stack. */
@unmanaged
class MainThread {
  context!: Inline<Context>;
  store!: Inline<Store>;
}

/** With a store of its own. */
export function createContext(): Context {
  const start = mapStack(HEAD_BYTES + GUARD_BYTES + STACK_BYTES);
  const guard = start + HEAD_BYTES;
  if (start === 0 || protectPages(guard, GUARD_BYTES, Protection.None) !== 0) {
    giveUp("cannot map the guest's stack; raise the limit with `ulimit -v`");
  }
  const thread = recordAt<MainThread>(start);
  thread.context.stackBottom = guard + GUARD_BYTES;
  thread.context.stackTop = guard + GUARD_BYTES + STACK_BYTES;
  attachStore(thread.context, thread.store);
  return thread.context;
}

/** @inline Both start zeroed. */
export function attachStore(context: Context, store: Store): void {
  context.store = store;
  store.context = context;
  store.mostMemoryBytes = u64.MAX_VALUE;
}

export function turnFaultsIntoTraps(context: Context): void {
  const stack = addressOf(context) + sizeOf<MainThread>();
  if (!catchFaults(thisProgram().signalHandler.target, stack, HEAD_BYTES - sizeOf<MainThread>())) {
    giveUp("cannot install the handler for traps");
  }
}

/** An executable's handler finds its context right below its stack. */
export function contextOfHandler(registers: Registers): Context {
  return recordAt<MainThread>(handlerStackOf(registers) - sizeOf<MainThread>()).context;
}

/** @inline For a backtrace. */
export function recordRegisters(context: Context, registers: Registers): void {
  context.trapProgramCounter = programCounterOf(registers);
  context.trapStackPointer = stackPointerOf(registers);
  if (isArm64()) context.trapLinkRegister = linkRegisterOf(registers);
}

/** The stack pointer at the innermost call into the guest. */
export function entryStackPointer(context: Context): Address {
  return isLibrary() ? context.resume : context.stackTop;
}

export function isInStackGuard(context: Context, address: Address): bool {
  return context.stackBottom - 1 - address < GUARD_BYTES;
}

export function isRunningGuest(context: Context): bool {
  return context.resume !== 0;
}

/** Calls `code(first, second)` on the guest's stack. A trap leaves that stack as it was, for a backtrace. */
export function enterGuest(context: Context, code: Address, first: u64 = 0, second: u64 = 0): Trap {
  if (isLibrary()) return enter(first, second, 0, 0, context, code) as Trap;
  const outcome = callOnStack(code, first, second, context.stackTop, addressOfField(context.resume)) as Trap;
  context.resume = 0;
  return outcome;
}

/** Every trap of an executable ends here: makes `enterGuest` return `kind`. */
export function leaveGuest(context: Context, kind: Trap): void {
  unwind(addressOfField(context.resume), kind);
}
