// The life of an executable that holds one module: instantiate it, call its `_start`, and report a trap if one comes.

import { Context } from "../model/abi/context";
import { ExceptionRecord } from "../model/abi/exception";
import { CLOSED_INSTANCE_ADDRESS } from "../model/abi/instance";
import { ProgramDescriptor } from "../model/abi/program";
import { Trap } from "../model/abi/trap";
import { printBacktrace } from "./backtrace";
import { instantiateClosed } from "./closed-world";
import { createContext, enterGuest } from "./context";
import { wipeVariables } from "./initial-stack";
import { startFunction } from "./instantiate";
import { Address, load32, load64, store64 } from "./intrinsics";
import { exit, STANDARD_ERROR } from "./linux";
import { printError, writeNumber } from "./print";
import { thisProgram } from "./program";
import { follow, isLinked } from "./records";
import { SIG_IGN, SIGPIPE } from "./signal-records";
import { catchFaults, setHandler } from "./signals";
import { describeTrap } from "./trap-words";
import { setUpWasi } from "./wasi/setup";

/** What a shell reports for a process that aborted. */
export const TRAP_STATUS: i32 = 134;

export function start(initialStackPointer: Address): void {
  const context = createContext();
  catchFaults(context);
  const outcome = runCommand(context, initialStackPointer);
  if (outcome === Trap.None) exit(0);
  reportTrap(context, outcome);
}

export function reportTrap(context: Address, outcome: Trap): void {
  // The status tells of the trap even if nobody reads the report.
  setHandler(SIGPIPE, SIG_IGN);
  printError("wasm trap: ");
  printError(describeTrap(outcome));
  if (outcome === Trap.UncaughtException) {
    printError(" with tag ");
    const exception = load64(context + offsetof<Context>("exception"));
    writeNumber(STANDARD_ERROR, load32(exception + offsetof<ExceptionRecord>("tagIndex")));
  }
  printError("\n");
  printBacktrace(context);
  exit(TRAP_STATUS);
}

function runCommand(context: Address, initialStackPointer: Address): Trap {
  const program = thisProgram();
  const instance = CLOSED_INSTANCE_ADDRESS;
  const mostMemoryBytes = load64(program + offsetof<ProgramDescriptor>("mostMemoryBytes"));
  if (mostMemoryBytes !== 0) store64(context + offsetof<Context>("mostMemoryBytes"), mostMemoryBytes);
  const timer = program + offsetof<ProgramDescriptor>("startTimer");
  if (isLinked(timer)) enterGuest(context, follow(timer));
  let outcome = instantiateClosed(context, follow(program + offsetof<ProgramDescriptor>("modules")));

  const wasi = program + offsetof<ProgramDescriptor>("attachWasi");
  if (outcome === Trap.None && isLinked(wasi))
    outcome = enterGuest(context, follow(wasi), instance, initialStackPointer);
  wipeVariables(initialStackPointer);
  const initializer = startFunction(instance);
  if (outcome === Trap.None && initializer !== 0) outcome = enterGuest(context, initializer);
  if (outcome === Trap.None) outcome = enterGuest(context, follow(program + offsetof<ProgramDescriptor>("main")));
  return outcome;
}

/** Reached only through the program's descriptor, so that a module with no WASI imports links none of WASI. */
export function attachWasi(instance: Address, initialStackPointer: Address): void {
  setUpWasi(instance, initialStackPointer, follow(thisProgram() + offsetof<ProgramDescriptor>("grants")));
}
