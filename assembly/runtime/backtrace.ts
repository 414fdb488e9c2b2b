// Prints the guest's functions after an executable's trap.

import { Context } from "../model/abi/context";
import { BacktraceFrame } from "../model/abi/embedding";
import { MOST_FRAMES } from "./failure";
import { Address, load64, stackAllocate } from "./intrinsics";
import { STANDARD_ERROR } from "./linux";
import { printError, writeBytes, writeNumber } from "./print";
import { listFrames } from "./stack-walk";
import { textLength } from "./text";

/** One more than is printed tells whether any are left out. */
const LIST_BYTES: u32 = (MOST_FRAMES + 1) * (offsetof<BacktraceFrame>() as u32);

export function printBacktrace(context: Address): void {
  const programCounter = load64(context + offsetof<Context>("trapProgramCounter"));
  const stackPointer = load64(context + offsetof<Context>("trapStackPointer"));
  const linkRegister = load64(context + offsetof<Context>("trapLinkRegister"));
  const frames = stackAllocate(LIST_BYTES);
  const end = listFrames(context, programCounter, stackPointer, linkRegister, frames, frames + LIST_BYTES);
  if (end !== frames) printError("wasm backtrace:\n");
  for (let frame = frames, position: u32 = 0; frame < end; frame += offsetof<BacktraceFrame>(), position++) {
    if (position < MOST_FRAMES) printFrame(position, frame);
    else printError("  ...\n");
  }
}

function printFrame(position: u32, frame: Address): void {
  printError(position < 10 ? "   " : "  ");
  writeNumber(STANDARD_ERROR, position);
  printError(": function ");
  writeNumber(STANDARD_ERROR, load64(frame + offsetof<BacktraceFrame>("functionIndex")));
  const name = load64(frame + offsetof<BacktraceFrame>("name"));
  if (name !== 0) {
    printError(" <");
    writeBytes(STANDARD_ERROR, name, textLength(name));
    printError(">");
  }
  printError("\n");
}
