// Ends an executable whose time is up, as if its guest had trapped.

import { Context } from "../model/abi/context";
import { ProgramDescriptor } from "../model/abi/program";
import { Trap } from "../model/abi/trap";
import { reportTrap, TRAP_STATUS } from "./command";
import { Address, load64, stackAllocate, store64 } from "./intrinsics";
import { exit, maskSignals, SIG_UNBLOCK, setAlarm } from "./linux";
import { giveUp } from "./print";
import { thisProgram } from "./program";
import { follow } from "./records";
import { SIGALRM } from "./signal-records";
import { recordRegisters } from "./signal-registers";
import { contextOfSignal, setHandler } from "./signals";

const MICROSECONDS_PER_SECOND: u64 = 1_000_000;
/** How long the report may take. Standard error may be a full pipe that nobody reads. */
const REPORT_MICROSECONDS: u64 = 100_000;

export function startTimer(): void {
  const microseconds = load64(thisProgram() + offsetof<ProgramDescriptor>("timeoutMicroseconds"));
  // An `itimerval`: the interval, then the delay.
  const times = stackAllocate(32);
  store64(times, 0);
  store64(times + 8, REPORT_MICROSECONDS);
  store64(times + 16, microseconds / MICROSECONDS_PER_SECOND);
  store64(times + 24, microseconds % MICROSECONDS_PER_SECOND);
  const set = stackAllocate(8);
  store64(set, 1 << (SIGALRM - 1));
  const handler = follow(thisProgram() + offsetof<ProgramDescriptor>("handleTimeout"));
  if ((setHandler(SIGALRM, handler) | maskSignals(SIG_UNBLOCK, set) | setAlarm(times)) < 0)
    giveUp("cannot set the timer");
}

export function handleTimeout(_signal: i32, _info: Address, machine: Address): void {
  const context = contextOfSignal(machine);
  const interruption = context + offsetof<Context>("interruption");
  if (load64(interruption) !== 0) exit(TRAP_STATUS);
  store64(interruption, u64.MAX_VALUE);
  recordRegisters(context, machine);
  reportTrap(context, Trap.Interrupted);
}
