// Faults and alarms are signals. A handler's event is the signal's number.

import { Bytes, Inline, Words } from "../../../model/abi/record";
import { Address, isArm64, stackAllocate, unwind } from "../../intrinsics";
import { addressOf, addressOfField, onStack, recordAt } from "../../support/records";
import { FaultCause } from "../types";
import { systemCall } from "./system-calls";

const SIGILL: i32 = 4;
const SIGBUS: i32 = 7;
const SIGFPE: i32 = 8;
export const SIGSEGV: i32 = 11;
export const SIGPIPE: i32 = 13;
const SIGALRM: i32 = 14;
export const SIGXFSZ: i32 = 25;
/** As a set, in which signal 1 is bit 0. */
const FAULT_SIGNALS: u64 = ((1 << SIGILL) | (1 << SIGBUS) | (1 << SIGFPE) | (1 << SIGSEGV)) >> 1;
export const SIGNAL_SET_BYTES: u64 = 8;

export const SIG_DFL: u64 = 0;
export const SIG_IGN: u64 = 1;
export const SIG_BLOCK: u64 = 0;
const SIG_UNBLOCK: u64 = 1;
export const SIG_SETMASK: u64 = 2;
export const SA_SIGINFO: u64 = 0x4;
export const SA_RESTORER: u64 = 0x0400_0000;
export const SA_ONSTACK: u64 = 0x0800_0000;
export const SA_NODEFER: u64 = 0x4000_0000;

// Indices in `Registers.saved`.
const X64_CONTEXT_REGISTER: u32 = 7;
const X64_FIRST_ARGUMENT: u32 = 8;
const X64_STACK_POINTER: u32 = 15;
const X64_PROGRAM_COUNTER: u32 = 16;
const ARM64_FIRST_ARGUMENT: u32 = 18;
const ARM64_CONTEXT_REGISTER: u32 = 45;
const ARM64_LINK_REGISTER: u32 = 48;
const ARM64_STACK_POINTER: u32 = 49;
const ARM64_PROGRAM_COUNTER: u32 = 50;

const MICROSECONDS_PER_SECOND: u64 = 1_000_000;

@unmanaged
export class SignalAction {
  handler!: Address;
  flags!: u64;
  restorer!: Address;
  mask!: u64;
}

@unmanaged
class SignalStack {
  start!: Address;
  flags!: u64;
  size!: u64;
}

/** `siginfo_t` */
@unmanaged
export class EventDetails {
  protected signalAndErrno!: u64;
  /** Above 0 if the processor raised the signal. */
  code!: i32;
  address!: Address;
  /** What a timer was created with. */
  value!: u64;
}

/** `ucontext_t`: the registers of the code that a handler has interrupted. */
@unmanaged
export class Registers {
  protected flagsAndLink!: Bytes<16>;
  handlerStack!: Inline<SignalStack>;
  saved!: Inline<Words>;
}

/** `itimerval` */
@unmanaged
class AlarmTimes {
  intervalSeconds!: u64;
  intervalMicroseconds!: u64;
  delaySeconds!: u64;
  delayMicroseconds!: u64;
}

export function setSignalAction(signal: i32, action: SignalAction | null, previous: SignalAction | null): i64 {
  return systemCall(13, 134, signal, addressOf(action), addressOf(previous), SIGNAL_SET_BYTES);
}

/** Returns the set that was blocked before. */
export function maskSignals(how: u64, signals: u64): u64 {
  const sets = recordAt<Words>(stackAllocate(16));
  sets[0] = signals;
  systemCall(14, 135, how, addressOfField(sets[0]), addressOfField(sets[1]), SIGNAL_SET_BYTES);
  return sets[1];
}

/** A handler never returns, so its signal must stay unblocked, and the restorer that x64 insists on is never run. */
export function setHandler(signal: i32, handler: Address): i64 {
  const action = onStack<SignalAction>();
  action.handler = handler;
  action.flags = SA_SIGINFO | SA_RESTORER | SA_ONSTACK | SA_NODEFER;
  action.restorer = handler;
  action.mask = 0;
  return setSignalAction(signal, action, null);
}

/** @inline Of the calling thread. */
export function setHandlerStack(start: Address, bytes: u64): i64 {
  const stack = onStack<SignalStack>();
  stack.start = start;
  stack.flags = 0;
  stack.size = bytes;
  return systemCall(131, 132, addressOf(stack));
}

/** Has every fault of the process run a handler that never returns, on a stack of its own. */
export function catchFaults(handler: Address, stackStart: Address, stackBytes: u64): bool {
  let outcome = setHandlerStack(stackStart, stackBytes);
  for (let rest = FAULT_SIGNALS; rest !== 0; rest &= rest - 1) outcome |= setHandler((ctz(rest) as i32) + 1, handler);
  // A process inherits its parent's mask, and a blocked fault kills it.
  maskSignals(SIG_UNBLOCK, FAULT_SIGNALS);
  return outcome >= 0;
}

/** Runs a handler like that of `catchFaults` after a delay, and then at an interval of less than a second. */
export function startAlarm(handler: Address, delayMicroseconds: u64, intervalMicroseconds: u64): bool {
  const outcome = setHandler(SIGALRM, handler);
  maskSignals(SIG_UNBLOCK, 1 << (SIGALRM - 1));
  return (outcome | setTimer(delayMicroseconds, intervalMicroseconds)) >= 0;
}

/** For all threads. */
export function stopAlarm(): void {
  setTimer(0, 0);
}

export function resumeAlarm(intervalMicroseconds: u64): void {
  setTimer(intervalMicroseconds, intervalMicroseconds);
}

/** @inline `setitimer`, in real time. */
function setTimer(delayMicroseconds: u64, intervalMicroseconds: u64): i64 {
  const times = onStack<AlarmTimes>();
  times.intervalSeconds = 0;
  times.intervalMicroseconds = intervalMicroseconds;
  times.delaySeconds = delayMicroseconds / MICROSECONDS_PER_SECOND;
  times.delayMicroseconds = delayMicroseconds % MICROSECONDS_PER_SECOND;
  return systemCall(38, 103, 0, addressOf(times));
}

/** Keeps the alarm from the calling thread, and for good from those that it starts meanwhile. */
export function holdAlarm(isHeld: bool): void {
  maskSignals(isHeld ? SIG_BLOCK : SIG_UNBLOCK, 1 << (SIGALRM - 1));
}

export function causeOfFault(event: i32, details: EventDetails): FaultCause {
  if (details.code <= 0) return FaultCause.Sent;
  if (event === SIGILL) return FaultCause.Instruction;
  return event === SIGFPE ? FaultCause.Arithmetic : FaultCause.Access;
}

/** @inline The last step of a handler from `catchFaults`: the thread goes on as after `unwind(resume, result)`. */
export function leaveHandler(_registers: Registers, resume: Address, result: u64): void {
  unwind(resume, result);
}

/** With the status that a shell gives a process that the event has ended. */
export function endAsIfUncaught(event: i32): void {
  systemCall(231, 94, 128 + event);
}

export function faultAddress(details: EventDetails): Address {
  return details.address;
}

/** The `stackStart` that `catchFaults` was given. */
export function handlerStackOf(registers: Registers): Address {
  return registers.handlerStack.start;
}

export function programCounterOf(registers: Registers): Address {
  return registers.saved[isArm64() ? ARM64_PROGRAM_COUNTER : X64_PROGRAM_COUNTER];
}

export function stackPointerOf(registers: Registers): Address {
  return registers.saved[isArm64() ? ARM64_STACK_POINTER : X64_STACK_POINTER];
}

/** arm64 only. */
export function linkRegisterOf(registers: Registers): Address {
  return registers.saved[ARM64_LINK_REGISTER];
}

/** The one in which a library's code keeps its `Context`. */
export function contextRegisterOf(registers: Registers): Address {
  return registers.saved[isArm64() ? ARM64_CONTEXT_REGISTER : X64_CONTEXT_REGISTER];
}

/** This and the next take effect when the handler returns. */
export function setProgramCounter(registers: Registers, code: Address): void {
  registers.saved[isArm64() ? ARM64_PROGRAM_COUNTER : X64_PROGRAM_COUNTER] = code;
}

export function setFirstArgument(registers: Registers, value: u64): void {
  registers.saved[isArm64() ? ARM64_FIRST_ARGUMENT : X64_FIRST_ARGUMENT] = value;
}
