// Finds the handler for the exception in flight, and restores the callee-saved registers of its frame. Every frame
// keeps those that it has saved right below its return address, in order.

import { Context } from "../../model/abi/context";
import { ExceptionRecord, MOST_EXCEPTION_VALUES } from "../../model/abi/exception";
import { CELL_BYTES } from "../../model/abi/instance";
import { describeTrap, Trap } from "../../model/abi/trap";
import { Address, isArm64, isLibrary, load64, resume, stackAllocate, store64 } from "../intrinsics";
import { create } from "../store/allocation";
import { sizeOf } from "../support/records";
import { entryStackPointer, leaveGuest } from "./context";
import { fail, leaveWithFailure } from "./failure";
import { summarize } from "./frame-cache";
import { FrameCache } from "./frame-records";
import { extendBacktrace } from "./stack-walk";

// The callee-saved registers of each target, with the return address above them.
const X64_SAVED_BYTES: u32 = 7 * 8;
const ARM64_SAVED_BYTES: u32 = 18 * 8;

/** Called through `Stub.ExposeRegisters`, whose frame ends at `exposed`. Does not return. */
export function findHandler(context: Context, _unused: u32, exposed: Address): void {
  // The frames stay as they are until the jump, so that a debugger or a profiler can still walk them.
  const registers = stackAllocate(ARM64_SAVED_BYTES) + ARM64_SAVED_BYTES;
  for (let below: u64 = 16; below <= (isArm64() ? ARM64_SAVED_BYTES : X64_SAVED_BYTES); below += 8) {
    store64(registers - below, load64(exposed - below));
  }
  const thrower = load64(exposed - 8);
  let returnAddress = thrower;
  let stackPointer = exposed;
  while (stackPointer < entryStackPointer(context)) {
    const frame = summarize(context.store.frames!, context.store, returnAddress);
    if (frame.landing !== 0) resume(registers, stackPointer, returnAddress, frame.landing);
    const frameTop = stackPointer + frame.returnedBytes;
    let saved = frameTop - 16;
    for (let rest = frame.savedRegisters; rest !== 0; rest &= rest - 1, saved -= 8) {
      store64(registers - 16 - 8 * ctz(rest), load64(saved));
    }
    returnAddress = load64(frameTop - 8);
    stackPointer = frameTop + frame.poppedBytes;
  }
  leaveUncaught(context, thrower - 1, exposed);
}

function leaveUncaught(context: Context, programCounter: Address, stackPointer: Address): void {
  if (isLibrary()) {
    fail(context, Trap.UncaughtException, describeTrap(Trap.UncaughtException));
    extendBacktrace(context, programCounter, stackPointer, 0);
    leaveWithFailure(context, Trap.UncaughtException);
  } else {
    context.trapProgramCounter = programCounter;
    context.trapStackPointer = stackPointer;
    leaveGuest(context, Trap.UncaughtException);
  }
}

/** Makes sure of the record for the exception in flight, and of what unwinding needs. */
export function prepareExceptions(context: Context): void {
  const valueBytes = MOST_EXCEPTION_VALUES * (CELL_BYTES + 1);
  if (context.store.frames === null) context.store.frames = create(context.store, sizeOf<FrameCache>());
  if (context.exception === null) context.exception = create(context.store, sizeOf<ExceptionRecord>(), valueBytes);
}
