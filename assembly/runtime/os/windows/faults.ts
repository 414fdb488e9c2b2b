// An executable's faults are exceptions, which a vectored handler sees first. A handler's event is the exception's code.

import { Address, callCode, currentInstance, setInstance, spawnsThreads, unwind } from "../../intrinsics";
import { addressOf } from "../../support/records";
import { FaultCause } from "../types";
import * as addresses from "./addresses";
import { AddVectoredExceptionHandler, TlsAlloc } from "./dlls/kernel32";
import * as entries from "./entries";
import { exit } from "./life";
import {
  CONTINUE_EXECUTION,
  CONTINUE_SEARCH,
  EventDetails,
  Exception,
  isOwnCode,
  Registers,
  STATUS_ACCESS_VIOLATION,
  stepOutOfSystem,
} from "./registers";
import { processState } from "./state";
import { setHandlerStack, threadState } from "./thread-state";

const STATUS_ILLEGAL_INSTRUCTION: u32 = 0xc000_001d;
const STATUS_STACK_OVERFLOW: u32 = 0xc000_00fd;
const TLS_OUT_OF_INDEXES: u32 = u32.MAX_VALUE;

export function catchFaults(handler: Address, stackStart: Address, stackBytes: u64): bool {
  const state = processState();
  // A script's runner comes here for each of its threads.
  if (state.faultHandler === 0) {
    state.faultHandler = handler;
    state.threadSlot = TlsAlloc();
    if (state.threadSlot === TLS_OUT_OF_INDEXES || AddVectoredExceptionHandler(1, entries.onFault()) === 0)
      return false;
  }
  return setHandlerStack(stackStart, stackBytes) === 0;
}

/** The system's code handles its own exceptions, and debuggers theirs. But a guest's recursion may overflow anywhere. */
export function onFault(exception: Exception): i32 {
  const thread = threadState();
  const code = exception.details.code;
  const isFault = code === STATUS_ACCESS_VIOLATION || code === STATUS_ILLEGAL_INSTRUCTION;
  if (thread === null || (code !== STATUS_STACK_OVERFLOW && !(isFault && isOwnCode(exception.registers.rip))))
    return CONTINUE_SEARCH;
  if (code === STATUS_STACK_OVERFLOW) thread.hasOverflowed = true;
  stepOutOfSystem(exception.registers);
  const borrowed = spawnsThreads() ? currentInstance() : 0;
  if (spawnsThreads()) setInstance(exception.registers.r15);
  callCode(code, addressOf(exception.details), addressOf(exception.registers), processState().faultHandler);
  if (spawnsThreads()) setInstance(borrowed);
  return CONTINUE_EXECUTION;
}

/** A vectored handler has to return, and so the thread unwinds afterwards. */
export function leaveHandler(registers: Registers, resume: Address, result: u64): void {
  registers.rip = addresses.leaveFault();
  registers.rdi = resume;
  registers.rsi = result;
}

export function leaveFault(resume: Address, result: u64): void {
  unwind(resume, result);
}

/** Compiled code checks before it divides, so there is no other cause. */
export function causeOfFault(event: i32, _details: EventDetails): FaultCause {
  return (event as u32) === STATUS_ILLEGAL_INSTRUCTION ? FaultCause.Instruction : FaultCause.Access;
}

/** @inline Such a process has the exception's code for its status. */
export function endAsIfUncaught(event: i32): void {
  exit(event);
}

/** An overflow names no address. It counts as an access just below the stack. */
export function faultAddress(details: EventDetails): Address {
  return details.code === STATUS_STACK_OVERFLOW ? threadState()!.stackBottom - 1 : details.address;
}
