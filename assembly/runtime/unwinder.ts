// Finds the handler for the exception in flight, and restores the callee-saved registers of its frame. Every frame
// keeps those that it has saved right below its return address, in order.

import { Context } from "../abi/context";
import { Trap } from "../abi/trap";
import { entryStackPointer, leaveGuest } from "./context";
import { findCodeRange, findRow, frameBytes, landingOf, poppedBytes, savedRegisters } from "./frames";
import { Address, load64, store64 } from "./intrinsics";

/** Called through `Stub.ExposeRegisters`, whose frame ends at `exposed`. Returns the handler's stack pointer. */
export function findHandler(context: Address, _unused: u32, exposed: Address): Address {
  const thrower = load64(exposed - 8);
  let returnAddress = thrower;
  let stackPointer = exposed;
  while (stackPointer < entryStackPointer(context)) {
    const range = findCodeRange(context, returnAddress - 1);
    const landing = landingOf(range, findRow(range, returnAddress - 1));
    if (landing !== 0) {
      store64(exposed - 8, landing);
      return stackPointer;
    }
    const frameTop = stackPointer + frameBytes(findRow(range, returnAddress));
    let saved = frameTop - 16;
    for (let rest = savedRegisters(range); rest !== 0; rest &= rest - 1, saved -= 8) {
      store64(exposed - 16 - 8 * ctz(rest), load64(saved));
    }
    returnAddress = load64(frameTop - 8);
    stackPointer = frameTop + poppedBytes(range);
  }
  store64(context + offsetof<Context>("trapProgramCounter"), thrower - 1);
  store64(context + offsetof<Context>("trapStackPointer"), exposed);
  leaveGuest(context, Trap.UncaughtException);
  return 0;
}
