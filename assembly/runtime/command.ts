// The life of an executable that holds one module: instantiate it, call its `_start`, and report a trap if one comes.

import { Context } from "../model/abi/context";
import { InstanceHeader } from "../model/abi/instance-header";
import { Words } from "../model/abi/record";
import { describeTrap, Trap } from "../model/abi/trap";
import { closedInstance, instantiateClosed } from "./closed-world";
import { startFunction } from "./instantiate";
import { Address, callCode, fill, setInstance, spawnsThreads, staticInstance, writesProfile } from "./intrinsics";
import { ignoreBrokenPipes, Launch, launchOf, variablesOf } from "./os/index";
import { STANDARD_ERROR } from "./os/types";
import { thisProgram } from "./program";
import { printBacktrace } from "./report/backtrace";
import { endProcess, writeOutput } from "./report/ending";
import { printError, writeNumber } from "./report/print";
import { addressOf } from "./support/records";
import { textLength, textOf } from "./support/text";
import { createContext, enterGuest, turnFaultsIntoTraps } from "./thread/context";
import { setUpWasi } from "./wasi/setup";

/** What a shell reports for a process that aborted. */
export const TRAP_STATUS: i32 = 134;

export function start(handedOver: Address): void {
  const launch = launchOf(handedOver);
  if (spawnsThreads()) setInstance(staticInstance());
  const context = createContext();
  turnFaultsIntoTraps(context);
  const outcome = runCommand(context, launch);
  if (outcome === Trap.None) endProcess(0);
  reportTrap(context, outcome);
}

export function reportTrap(context: Context, outcome: Trap): void {
  // The status tells of the trap even if nobody reads the report.
  ignoreBrokenPipes();
  printError("wasm trap: ");
  const words = context.trapReason !== 0 ? context.trapReason : textOf(describeTrap(outcome));
  writeOutput(STANDARD_ERROR, words, textLength(words));
  if (outcome === Trap.UncaughtException) {
    printError(" with tag ");
    writeNumber(STANDARD_ERROR, context.exception!.tagIndex);
  }
  printError("\n");
  const memory = context.trapMemory;
  if (memory !== null) {
    printError("  at address 0x");
    writeNumber(STANDARD_ERROR, context.trapAddress, 16);
    printError(", in a memory of 0x");
    writeNumber(STANDARD_ERROR, memory.byteLength, 16);
    printError(" bytes\n");
  }
  printBacktrace(context);
  endProcess(TRAP_STATUS);
}

function runCommand(context: Context, launch: Launch): Trap {
  const program = thisProgram();
  const instance = closedInstance();
  if (program.mostMemoryBytes !== 0) context.store.mostMemoryBytes = program.mostMemoryBytes;
  if (program.startTimer.isLinked) enterGuest(context, program.startTimer.target);
  let outcome = instantiateClosed(context, program.modules[0]);
  if (outcome === Trap.None && program.attachWasi.isLinked) {
    outcome = enterGuest(context, program.attachWasi.target, addressOf(instance), addressOf(launch));
  }
  wipeVariables(variablesOf(launch));
  if (writesProfile()) callCode(0, 0, 0, program.profile.target.open.target);
  if (program.wall.isLinked) callCode(addressOf(instance), 0, 0, program.wall.target.raise.target);

  const initializer = startFunction(instance);
  if (outcome === Trap.None && initializer !== 0) outcome = enterGuest(context, initializer);
  if (outcome === Trap.None) outcome = enterGuest(context, program.main.target);
  return outcome;
}

/** Reached only through the program's descriptor, so that a module with no WASI imports links none of WASI. */
export function attachWasi(instance: InstanceHeader, launch: Launch): void {
  instance.wasiState = setUpWasi(instance.context.store, launch, thisProgram().grants.target);
}

/** The guest has a copy of those that it was granted. It must find no others, by speculation or through a file. */
function wipeVariables(variables: Words): void {
  for (let i: u64 = 0; variables[i] !== 0; i++) fill(variables[i], 0, textLength(variables[i]));
}
