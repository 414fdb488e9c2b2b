// Stops a guest whose script the engine wants to end, as for `worker.terminate()` or a timeout of `node:vm`. The engine
// tells only JavaScript of that. So while guests run, a ticker on the thread's processor time runs a handler, which
// calls a function of JavaScript that does nothing. If that fails, the handler makes the guest's call return.
//
// The handler acts only if it finds itself on the guests' stack, where no lock is held and the engine is at rest.

import { Trap } from "../../model/abi/trap";
import { callOnStack, leave, stackAllocate } from "../intrinsics";
import {
  contextRegisterOf,
  EventDetails,
  programCounterOf,
  Registers,
  setProgramCounter,
  stackPointerOf,
} from "../os/index";
import { createTicker, deleteTicker, ownerOfTick, regainMemoryRights, startTicker } from "../os/ticker";
import { addressOf, recordAt } from "../support/records";
import * as addresses from "./addresses";
import { Argument, callArgument, currentLevel } from "./level";
import { callAddress } from "./machine";
import { Level, Mailbox, mailboxBelow } from "./mailbox";

const PERIOD_NANOSECONDS: u64 = 20_000_000;
const RETRY_NANOSECONDS: u64 = 1_000_000;
/** After so many, the guest must be spending its time in the runtime, and is stopped there. */
const PATIENT_ATTEMPTS: u64 = 16;
/** Left free below a frame that is in use. */
const MARGIN_BYTES: u64 = 1024;

/** Without a ticker, guests are not watched. */
export function createWatch(mailbox: Mailbox): void {
  mailbox.ticker = createTicker(addresses.checkGuest(), addressOf(mailbox));
  mailbox.needsTick = mailbox.ticker >= 0;
}

export function endWatch(mailbox: Mailbox): void {
  if (mailbox.ticker >= 0) deleteTicker(mailbox.ticker);
}

/** @inline Each tick is asked for, so a thread that runs no guest gets no more. */
export function keepWatch(mailbox: Mailbox): void {
  if (mailbox.needsTick) askForTick(mailbox, PERIOD_NANOSECONDS);
}

function askForTick(mailbox: Mailbox, nanoseconds: u64): void {
  mailbox.needsTick = false;
  startTicker(mailbox.ticker, nanoseconds);
}

/** The ticker's handler. */
export function checkGuest(_event: u64, details: EventDetails, registers: Registers): void {
  const mailbox = recordAt<Mailbox | null>(ownerOfTick(details));
  if (mailbox === null) return;
  mailbox.needsTick = true;
  if (mailbox.depth === 0) return;

  const level = currentLevel(mailbox);
  const frame = stackAllocate(8);
  const isInGuest = mailboxBelow(frame) === mailbox;
  if (isInGuest && level.stopAttempts === 0) {
    regainMemoryRights(registers);
    // The engine may run other code now, for a debugger, and that may call guests.
    const top = mailbox.top;
    const hostFrame = mailbox.hostFrame;
    mailbox.top = frame - MARGIN_BYTES - addressOf(mailbox);
    callOnStack(addresses.askEngine(), addressOf(level), 0, (hostFrame - MARGIN_BYTES) & -16, frame);
    mailbox.top = top;
    mailbox.hostFrame = hostFrame;
  }
  if (isInGuest && level.stopAttempts !== 0) tryToStop(level, registers);
  askForTick(mailbox, level.stopAttempts === 0 ? PERIOD_NANOSECONDS : RETRY_NANOSECONDS);
}

export function askEngine(level: Level): void {
  if (!callArgument(level, Argument.DoNothing)) level.stopAttempts = 1;
}

function tryToStop(level: Level, registers: Registers): void {
  const attempts = level.stopAttempts;
  level.stopAttempts++;
  const context = addressOf(level.context);
  const entry = level.context.resume;
  const stackPointer = stackPointerOf(registers);
  if (stackPointer > entry || entry >= level.top || contextRegisterOf(registers) !== context) return;

  // At the entry's own depth, the stub that makes or drops it may be running.
  const isBelowEntry = stackPointer < entry;
  const isUrgent = u64(isBelowEntry && attempts > PATIENT_ATTEMPTS);
  const mayStop =
    level.mayStop === 0
      ? isBelowEntry
      : callAddress(context, programCounterOf(registers), isUrgent, 0, 0, 0, level.mayStop) !== 0;
  if (mayStop) setProgramCounter(registers, addresses.abandonGuest());
}

/** Takes over from the guest, with its registers. */
export function abandonGuest(): void {
  leave(Trap.Interrupted);
}
