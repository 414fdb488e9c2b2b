// Turns the processor's faults in an executable's guest into traps.

import { Context } from "../../model/abi/context";
import { NULL_GUARD_BYTES } from "../../model/abi/heap";
import { Trap } from "../../model/abi/trap";
import { Address, isArm64, load8, load16, load32 } from "../intrinsics";
import {
  causeOfFault,
  EventDetails,
  endAsIfUncaught,
  faultAddress,
  leaveHandler,
  programCounterOf,
  Registers,
} from "../os/index";
import { FaultCause, STANDARD_ERROR } from "../os/types";
import { endProcess } from "../report/ending";
import { printError, writeNumber } from "../report/print";
import { memoryAround, noteBadAccess } from "../store/memory";
import { addressOfField } from "../support/records";
import { contextOfHandler, isInStackGuard, isRunningGuest, recordRegisters } from "./context";

const X64_UD2: u32 = 0x0b0f;
/** sysexits.h's EX_SOFTWARE. */
const FAULT_STATUS: i32 = 70;

export function handleSignal(event: i32, details: EventDetails, registers: Registers): void {
  const context = contextOfHandler(registers);
  const programCounter = programCounterOf(registers);
  const address = faultAddress(details);
  const cause = causeOfFault(event, details);
  if (cause === FaultCause.Sent) endAsIfUncaught(event);

  let kind = Trap.None;
  if (cause === FaultCause.Instruction) kind = failedCheck(programCounter);
  else if (cause === FaultCause.Access) kind = failedAccess(context, address);
  if (kind === Trap.None || !isRunningGuest(context)) reportFault(event, programCounter, address);
  recordRegisters(context, registers);
  leaveHandler(registers, addressOfField(context.resume), kind);
}

/** A failed check is `udf #kind` on arm64, and `ud2` followed by a byte for the kind on x64. */
function failedCheck(instruction: Address): Trap {
  let kind: u32 = Trap.None;
  if (isArm64()) kind = load32(instruction);
  else if (load16(instruction) === X64_UD2) kind = load8(instruction + 2);
  return kind < (Trap.Count as u32) ? (kind as Trap) : Trap.None;
}

function failedAccess(context: Context, address: Address): Trap {
  if (isInStackGuard(context, address)) return Trap.StackOverflow;
  const heap = context.store.heap;
  if (heap !== null && heap.base === 0 && address < (NULL_GUARD_BYTES as u64)) return Trap.NullReference;
  const memory = memoryAround(context.store, address);
  if (memory === null) return Trap.None;
  noteBadAccess(memory, address - memory.base);
  return Trap.MemoryOutOfBounds;
}

function reportFault(event: i32, programCounter: Address, address: Address): void {
  printError("error: signal ");
  writeNumber(STANDARD_ERROR, event as u32);
  printError(" at 0x");
  writeNumber(STANDARD_ERROR, programCounter, 16);
  printError(", for address 0x");
  writeNumber(STANDARD_ERROR, address, 16);
  printError("; this is a fault in Gyre, not in the module\n");
  endProcess(FAULT_STATUS);
}
