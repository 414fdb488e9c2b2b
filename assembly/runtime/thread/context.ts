// The way into guest code, and the one way out of it by a trap.

import { Context } from "../../model/abi/context";
import { Trap } from "../../model/abi/trap";
import { Address, callOnStack, enter, isArm64, isLibrary, spawnsThreads, unwind } from "../intrinsics";
import {
  borrowStack,
  catchFaults,
  handlerStackOf,
  linkRegisterOf,
  MAPS_STACKS,
  mapStack,
  noRoomForStack,
  prepareStack,
  programCounterOf,
  protectPages,
  Registers,
  releasePages,
  setHandlerStack,
  stackPointerOf,
} from "../os/index";
import { LARGEST_PAGE_BYTES, Protection } from "../os/types";
import { thisProgram } from "../program";
import { giveUp } from "../report/print";
import { Store } from "../store/records";
import { addressOf, addressOfField, recordAt, sizeOf } from "../support/records";
import { GuestThread, ThreadHead } from "./group";

/** Eight times what a process usually has. More admits deeper recursion, and makes a runaway one touch more memory. */
const STACK_BYTES: u64 = 64 << 20;
const GUARD_BYTES: u64 = LARGEST_PAGE_BYTES;
const HEAD_BYTES: u64 = 2 * LARGEST_PAGE_BYTES;

/** With a store of its own. */
export function createContext(): Context {
  const start = mapThread(STACK_BYTES, 0);
  if (start === 0) giveUp(noRoomForStack());
  return recordAt<ThreadHead>(start).context;
}

/** @inline What `mapThread` maps. */
export function threadBytes(stackBytes: u64, extraBytes: u64): u64 {
  return HEAD_BYTES + GUARD_BYTES + stackBytes + extraBytes;
}

/** @inline Gives the address of a `ThreadHead`, or 0. The extra bytes start at the stack's top. */
export function mapThread(stackBytes: u64, extraBytes: u64): Address {
  const mappedStackBytes = MAPS_STACKS ? stackBytes : 0;
  const start = mapStack(threadBytes(mappedStackBytes, extraBytes));
  if (start === 0) return 0;
  const guard = start + HEAD_BYTES;
  if (MAPS_STACKS && protectPages(guard, GUARD_BYTES, Protection.None) !== 0) {
    if (spawnsThreads()) releasePages(start, threadBytes(stackBytes, extraBytes));
    return 0;
  }
  const head = recordAt<ThreadHead>(start);
  head.context.stackBottom = guard + GUARD_BYTES;
  head.context.stackTop = guard + GUARD_BYTES + mappedStackBytes;
  attachStore(head.context, head.store);
  return start;
}

/** @inline Both start zeroed. */
export function attachStore(context: Context, store: Store): void {
  context.store = store;
  store.context = context;
  store.mostMemoryBytes = u64.MAX_VALUE;
}

/** @inline */
function recordBytes(): u64 {
  return (sizeOf<ThreadHead>() as u64) + (spawnsThreads() ? (sizeOf<GuestThread>() as u64) : 0);
}

export function turnFaultsIntoTraps(context: Context): void {
  const stack = addressOf(context) + recordBytes();
  if (!catchFaults(thisProgram().signalHandler.target, stack, HEAD_BYTES - recordBytes())) {
    giveUp("cannot install the handler for traps");
  }
  borrowStack(context);
}

/** For a thread of a process that has the handler already. */
export function catchFaultsHereToo(context: Context): void {
  setHandlerStack(addressOf(context) + recordBytes(), HEAD_BYTES - recordBytes());
  borrowStack(context);
}

/** An executable's handler finds its context right below its stack. */
export function contextOfHandler(registers: Registers): Context {
  return recordAt<ThreadHead>(handlerStackOf(registers) - recordBytes()).context;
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
  prepareStack();
  const outcome = callOnStack(code, first, second, context.stackTop, addressOfField(context.resume)) as Trap;
  context.resume = 0;
  return outcome;
}

/** Every trap of an executable ends here: makes `enterGuest` return `kind`. */
export function leaveGuest(context: Context, kind: Trap): void {
  unwind(addressOfField(context.resume), kind);
}
