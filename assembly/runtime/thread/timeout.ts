// Ends an executable whose time is up, as if its guest had trapped.

import { REPORT_MICROSECONDS } from "../../model/abi/program";
import { Trap } from "../../model/abi/trap";
import { reportTrap, TRAP_STATUS } from "../command";
import { setInstance, spawnsThreads, staticInstance } from "../intrinsics";
import { EventDetails, exit, Registers, startAlarm } from "../os/index";
import { thisProgram } from "../program";
import { keepCounts } from "../report/ending";
import { giveUp } from "../report/print";
import { contextOfHandler, recordRegisters } from "./context";

export function startTimer(): void {
  const program = thisProgram();
  if (!startAlarm(program.handleTimeout.target, program.timeoutMicroseconds, REPORT_MICROSECONDS))
    giveUp("cannot set the timer");
}

export function handleTimeout(_event: i32, _details: EventDetails, registers: Registers): void {
  const context = contextOfHandler(registers);
  if (context.interruption !== 0) exit(TRAP_STATUS);
  context.interruption = u64.MAX_VALUE;
  // Only the first thread gets the alarm. The system's code for clocks may have borrowed the register.
  if (spawnsThreads()) setInstance(staticInstance());
  recordRegisters(context, registers);
  // The next alarm may cut the report short.
  keepCounts();
  reportTrap(context, Trap.Interrupted);
}
