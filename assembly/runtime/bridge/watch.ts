// Stops a guest whose script the engine wants to end, as for `worker.terminate()` or a timeout of `node:vm`. The engine
// tells only JavaScript of that. So while guests run, a timer on the thread's CPU time raises a signal, whose handler
// calls a function of JavaScript that does nothing. If that fails, the handler makes the guest's call return.
//
// The handler acts only if it finds itself on the guests' stack, where no lock is held and the engine is at rest.

import { Context } from "../../model/abi/context";
import { Trap } from "../../model/abi/trap";
import {
  Address,
  callOnStack,
  fill,
  isArm64,
  leave,
  load32,
  load64,
  stackAllocate,
  store32,
  store64,
} from "../intrinsics";
import { systemCall } from "../linux";
import {
  ARM64_CONTEXT_REGISTER,
  ARM64_PROGRAM_COUNTER,
  ARM64_STACK_POINTER,
  INFO_CODE,
  SA_NODEFER,
  SA_SIGINFO,
  SIG_DFL,
  X64_CONTEXT_REGISTER,
  X64_PROGRAM_COUNTER,
  X64_STACK_POINTER,
} from "../signal-records";
import * as addresses from "./addresses";
import { Argument, callArgument, currentLevel, Level } from "./level";
import { callAddress } from "./machine";
import { Slot, STACK_BYTES, slotOf } from "./mailbox";
import { sigaction } from "./napi";

/** It is ignored by default and passed on by debuggers, so a stray one does no harm. */
const SIGURG: u32 = 23;
const SA_RESTART: u64 = 0x1000_0000;
const SI_TIMER: i32 = -2;
const INFO_VALUE: u64 = 24;
const SIGEV_THREAD_ID: u32 = 4;
const CLOCK_THREAD_CPUTIME_ID: u64 = 3;
/** Of the C library's `struct sigaction`, which glibc and musl lay out alike. */
const ACTION_BYTES: u32 = 152;
const ACTION_FLAGS: u64 = 136;
const EVENT_BYTES: u32 = 64;

const PERIOD_NANOSECONDS: u64 = 20_000_000;
const RETRY_NANOSECONDS: u64 = 1_000_000;
/** After so many, the guest must be spending its time in the runtime, and is stopped there. */
const PATIENT_ATTEMPTS: u64 = 16;
/** Left free below a frame that is in use. */
const MARGIN_BYTES: u64 = 1024;

/** Without a timer, or if the process has its own use for the signal, guests are not watched. */
export function createWatch(mailbox: Address): void {
  const action = stackAllocate(ACTION_BYTES);
  sigaction(SIGURG, 0, action);
  if (load64(action) !== SIG_DFL && load64(action) !== addresses.checkGuest()) return;
  fill(action, 0, ACTION_BYTES);
  store64(action, addresses.checkGuest());
  store64(action + ACTION_FLAGS, SA_SIGINFO | SA_RESTART | SA_NODEFER);
  sigaction(SIGURG, action, 0);

  const event = stackAllocate(EVENT_BYTES);
  fill(event, 0, EVENT_BYTES);
  store64(event, mailbox);
  store32(event + 8, SIGURG);
  store32(event + 12, SIGEV_THREAD_ID);
  store32(event + 16, threadId());
  const hasTimer = createTimer(event, slotOf(mailbox, Slot.Timer)) === 0;
  store64(slotOf(mailbox, Slot.HasTimer), u64(hasTimer));
  store64(slotOf(mailbox, Slot.NeedsTimer), u64(hasTimer));
}

export function endWatch(mailbox: Address): void {
  if (load64(slotOf(mailbox, Slot.HasTimer)) !== 0) deleteTimer(load32(slotOf(mailbox, Slot.Timer)));
}

/** @inline The timer fires once, so a thread that runs no guest gets no more signals. */
export function keepWatch(mailbox: Address): void {
  if (load64(slotOf(mailbox, Slot.NeedsTimer)) !== 0) startTimer(mailbox, PERIOD_NANOSECONDS);
}

/** The signal's handler. */
export function checkGuest(_signal: u64, info: Address, machine: Address): void {
  if ((load32(info + INFO_CODE) as i32) !== SI_TIMER) return;
  const mailbox = load64(info + INFO_VALUE);
  store64(slotOf(mailbox, Slot.NeedsTimer), 1);
  if (load32(slotOf(mailbox, Slot.Depth)) === 0) return;
  const level = currentLevel(mailbox);
  const frame = stackAllocate(8);
  const attempts = level + offsetof<Level>("stopAttempts");
  const isInGuest = frame - mailbox < STACK_BYTES;
  if (isInGuest && load64(attempts) === 0) {
    // The engine may run other code now, for a debugger, and that may call guests.
    const top = load64(slotOf(mailbox, Slot.Top));
    const hostFrame = load64(slotOf(mailbox, Slot.HostFrame));
    store64(slotOf(mailbox, Slot.Top), frame - MARGIN_BYTES - mailbox);
    callOnStack(addresses.askEngine(), level, 0, (hostFrame - MARGIN_BYTES) & -16, frame);
    store64(slotOf(mailbox, Slot.Top), top);
    store64(slotOf(mailbox, Slot.HostFrame), hostFrame);
  }
  if (isInGuest && load64(attempts) !== 0) tryToStop(level, machine);
  startTimer(mailbox, load64(attempts) === 0 ? PERIOD_NANOSECONDS : RETRY_NANOSECONDS);
}

export function askEngine(level: Address): void {
  if (!callArgument(level, Argument.DoNothing)) store64(level + offsetof<Level>("stopAttempts"), 1);
}

function tryToStop(level: Address, machine: Address): void {
  const attempts = load64(level + offsetof<Level>("stopAttempts"));
  store64(level + offsetof<Level>("stopAttempts"), attempts + 1);
  const store = load64(level + offsetof<Level>("store"));
  const entry = load64(store + offsetof<Context>("resume"));
  const stackPointer = load64(machine + (isArm64() ? ARM64_STACK_POINTER : X64_STACK_POINTER));
  const isEntered = stackPointer <= entry && entry < load64(level + offsetof<Level>("top"));
  if (!isEntered || load64(machine + (isArm64() ? ARM64_CONTEXT_REGISTER : X64_CONTEXT_REGISTER)) !== store) return;
  const programCounter = machine + (isArm64() ? ARM64_PROGRAM_COUNTER : X64_PROGRAM_COUNTER);
  const mayStop = load64(level + offsetof<Level>("mayStop"));
  // At the entry's own depth, the stub that makes or drops it may be running.
  const isBelowEntry = stackPointer < entry;
  const isUrgent = u64(isBelowEntry && attempts > PATIENT_ATTEMPTS);
  if (mayStop === 0 ? !isBelowEntry : callAddress(store, load64(programCounter), isUrgent, 0, 0, 0, mayStop) === 0)
    return;
  store64(programCounter, addresses.abandonGuest());
}

/** Takes over from the guest, with its registers. */
export function abandonGuest(): void {
  leave(Trap.Interrupted);
}

function startTimer(mailbox: Address, nanoseconds: u64): void {
  // An `itimerspec` with no interval.
  const times = stackAllocate(32);
  fill(times, 0, 24);
  store64(times + 24, nanoseconds);
  store64(slotOf(mailbox, Slot.NeedsTimer), 0);
  systemCall(223, 110, load32(slotOf(mailbox, Slot.Timer)), 0, times);
}

function createTimer(event: Address, id: Address): i64 {
  return systemCall(222, 107, CLOCK_THREAD_CPUTIME_ID, event, id);
}

function deleteTimer(id: u32): void {
  systemCall(226, 111, id);
}

function threadId(): u32 {
  return systemCall(186, 178) as u32;
}
