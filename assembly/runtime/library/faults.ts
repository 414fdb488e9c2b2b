// Guard regions in someone else's process: of all its faults, a context claims only those of its own guest.

import { Context } from "../../model/abi/context";
import { Trap } from "../../model/abi/trap";
import {
  EventDetails,
  faultAddress,
  installFaultRelay,
  programCounterOf,
  Registers,
  setFirstArgument,
  setProgramCounter,
} from "../os/index";
import { thisProgram } from "../program";
import { giveUp } from "../report/print";
import { memoryAround } from "../store/memory";
import { isRunningGuest, recordRegisters } from "../thread/context";
import { findCodeRange } from "../thread/frames";

export function relyOnFaults(context: Context): void {
  context.claimFault = thisProgram().claimFault.target;
  if (!installFaultRelay(thisProgram())) giveUp("cannot install the handler for faults");
}

/** If the guest's code has touched a guard region, makes it go on as a failed check does, and returns 1. */
export function claimFault(context: Context, details: EventDetails, registers: Registers): u64 {
  if (!isRunningGuest(context) || findCodeRange(context.store, programCounterOf(registers)) === null) return 0;
  const memory = memoryAround(context.store, faultAddress(details));
  if (memory === null) return 0;
  context.trapAddress = max(faultAddress(details) - memory.base, memory.byteLength);
  recordRegisters(context, registers);
  setProgramCounter(registers, context.trapExit);
  setFirstArgument(registers, Trap.MemoryOutOfBounds);
  return 1;
}
