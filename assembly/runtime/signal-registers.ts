// Reads the registers that the kernel has saved for a signal's handler.

import { Context } from "../model/abi/context";
import { Address, isArm64, load64, store64 } from "./intrinsics";
import {
  ARM64_LINK_REGISTER,
  ARM64_PROGRAM_COUNTER,
  ARM64_STACK_POINTER,
  X64_PROGRAM_COUNTER,
  X64_STACK_POINTER,
} from "./signal-records";

/** For a backtrace. */
export function recordRegisters(context: Address, machine: Address): void {
  const programCounter = load64(machine + (isArm64() ? ARM64_PROGRAM_COUNTER : X64_PROGRAM_COUNTER));
  const stackPointer = load64(machine + (isArm64() ? ARM64_STACK_POINTER : X64_STACK_POINTER));
  store64(context + offsetof<Context>("trapProgramCounter"), programCounter);
  store64(context + offsetof<Context>("trapStackPointer"), stackPointer);
  if (isArm64()) store64(context + offsetof<Context>("trapLinkRegister"), load64(machine + ARM64_LINK_REGISTER));
}
