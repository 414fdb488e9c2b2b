// Turns the processor's faults in guest code into traps. The handler finds its context right below the signal stack.

import { CONTEXT_BYTES } from "../model/abi/context";
import { ProgramDescriptor } from "../model/abi/program";
import { Trap } from "../model/abi/trap";
import { isInStackGuard, isRunningGuest, leaveGuest, SIGNAL_STACK_BYTES } from "./context";
import { Address, isArm64, load8, load16, load32, load64, stackAllocate, store64 } from "./intrinsics";
import { exit, maskSignals, SIG_UNBLOCK, STANDARD_ERROR, setSignalAction, setSignalStack } from "./linux";
import { isInGuestMemory } from "./memory";
import { giveUp, printError, writeNumber } from "./print";
import { thisProgram } from "./program";
import { follow } from "./records";
import {
  ARM64_PROGRAM_COUNTER,
  INFO_ADDRESS,
  INFO_CODE,
  SA_NODEFER,
  SA_ONSTACK,
  SA_RESTORER,
  SA_SIGINFO,
  SIGBUS,
  SIGFPE,
  SIGILL,
  SIGNAL_STACK_START,
  SIGSEGV,
  SignalAction,
  X64_PROGRAM_COUNTER,
} from "./signal-records";
import { recordRegisters } from "./signal-registers";

/** As a kernel signal set, in which signal 1 is bit 0. */
const CAUGHT_SIGNALS: u64 = ((1 << SIGILL) | (1 << SIGBUS) | (1 << SIGFPE) | (1 << SIGSEGV)) >> 1;

const X64_UD2: u32 = 0x0b0f;
/** sysexits.h's EX_SOFTWARE. */
const FAULT_STATUS: i32 = 70;

@unmanaged
class SignalStack {
  start!: u64;
  flags!: u64;
  size!: u64;
}

export function catchFaults(context: Address): void {
  const stack = stackAllocate(offsetof<SignalStack>() as u32);
  store64(stack + offsetof<SignalStack>("start"), context + CONTEXT_BYTES);
  store64(stack + offsetof<SignalStack>("flags"), 0);
  store64(stack + offsetof<SignalStack>("size"), SIGNAL_STACK_BYTES);
  let status = setSignalStack(stack);

  const handler = follow(thisProgram() + offsetof<ProgramDescriptor>("signalHandler"));
  for (let rest = CAUGHT_SIGNALS; rest !== 0; rest &= rest - 1) {
    status |= setHandler((ctz(rest) as i32) + 1, handler);
  }

  // A process inherits its parent's mask, and a blocked fault kills it.
  const set = stackAllocate(8);
  store64(set, CAUGHT_SIGNALS);
  status |= maskSignals(SIG_UNBLOCK, set);
  if (status < 0) giveUp("cannot install the handler for traps");
}

/** A handler never returns, so its signal must stay unblocked, and the restorer that x64 insists on is never run. */
export function setHandler(signal: i32, handler: Address): i64 {
  const action = stackAllocate(offsetof<SignalAction>() as u32);
  store64(action + offsetof<SignalAction>("handler"), handler);
  store64(action + offsetof<SignalAction>("flags"), SA_SIGINFO | SA_RESTORER | SA_ONSTACK | SA_NODEFER);
  store64(action + offsetof<SignalAction>("restorer"), handler);
  store64(action + offsetof<SignalAction>("mask"), 0);
  return setSignalAction(signal, action);
}

export function handleSignal(signal: i32, info: Address, machine: Address): void {
  const context = contextOfSignal(machine);
  const programCounter = load64(machine + (isArm64() ? ARM64_PROGRAM_COUNTER : X64_PROGRAM_COUNTER));
  const address = load64(info + INFO_ADDRESS);
  const isFromProcessor = (load32(info + INFO_CODE) as i32) > 0;
  // As if it were not caught: the status that a shell gives a process that this signal ended.
  if (!isFromProcessor) exit(128 + signal);

  let kind = Trap.None;
  if (signal === SIGILL) kind = failedCheck(programCounter);
  else if (signal !== SIGFPE) kind = failedAccess(context, address);
  if (kind === Trap.None || !isRunningGuest(context)) reportFault(signal, programCounter, address);
  recordRegisters(context, machine);
  leaveGuest(context, kind);
}

export function contextOfSignal(machine: Address): Address {
  return load64(machine + SIGNAL_STACK_START) - CONTEXT_BYTES;
}

/** A failed check is `udf #kind` on arm64, and `ud2` followed by a byte for the kind on x64. */
function failedCheck(instruction: Address): Trap {
  let kind: u32 = Trap.None;
  if (isArm64()) kind = load32(instruction);
  else if (load16(instruction) === X64_UD2) kind = load8(instruction + 2);
  return kind < (Trap.Count as u32) ? (kind as Trap) : Trap.None;
}

function failedAccess(context: Address, address: Address): Trap {
  if (isInStackGuard(context, address)) return Trap.StackOverflow;
  return isInGuestMemory(context, address) ? Trap.MemoryOutOfBounds : Trap.None;
}

function reportFault(signal: i32, programCounter: Address, address: Address): void {
  printError("error: signal ");
  writeNumber(STANDARD_ERROR, signal);
  printError(" at 0x");
  writeNumber(STANDARD_ERROR, programCounter, 16);
  printError(", for address 0x");
  writeNumber(STANDARD_ERROR, address, 16);
  printError("; this is a fault in Gyre, not in the module\n");
  exit(FAULT_STATUS);
}
