// Prints the guest's functions after an executable's trap.

import { Context } from "../../model/abi/context";
import { BacktraceFrame } from "../../model/abi/embedding";
import { Items } from "../../model/abi/record";
import { stackAllocate } from "../intrinsics";
import { STANDARD_ERROR } from "../os/types";
import { recordAt, sizeOf } from "../support/records";
import { textLength } from "../support/text";
import { MOST_FRAMES } from "../thread/failure";
import { listFrames } from "../thread/stack-walk";
import { writeOutput } from "./ending";
import { printError, writeNumber } from "./print";

/** One more than is printed tells whether any are left out. */
const ROOM: u32 = MOST_FRAMES + 1;

export function printBacktrace(context: Context): void {
  const frames = recordAt<Items<BacktraceFrame>>(stackAllocate(ROOM * sizeOf<BacktraceFrame>()));
  const count = listFrames(
    context,
    context.trapProgramCounter,
    context.trapStackPointer,
    context.trapLinkRegister,
    frames,
    ROOM,
  );
  if (count !== 0) printError("wasm backtrace:\n");
  for (let position: u32 = 0; position < count; position++) {
    if (position < MOST_FRAMES) printFrame(position, frames[position]);
    else printError("  ...\n");
  }
}

function printFrame(position: u32, frame: BacktraceFrame): void {
  printError(position < 10 ? "   " : "  ");
  writeNumber(STANDARD_ERROR, position);
  if (frame.isInlined) {
    printError(": inlined");
  } else {
    printError(": function ");
    writeNumber(STANDARD_ERROR, frame.functionIndex);
  }
  if (frame.name !== 0) {
    printError(" <");
    writeOutput(STANDARD_ERROR, frame.name, textLength(frame.name));
    printError(">");
  }
  if (frame.file !== 0) printSource(frame);
  if (frame.offset !== 0 && !frame.isInlined) {
    printError(" (offset 0x");
    writeNumber(STANDARD_ERROR, frame.offset, 16);
    printError(")");
  }
  printError("\n");
}

function printSource(frame: BacktraceFrame): void {
  printError(" at ");
  writeOutput(STANDARD_ERROR, frame.file, textLength(frame.file));
  if (frame.line === 0) return;
  printError(":");
  writeNumber(STANDARD_ERROR, frame.line);
  if (frame.column === 0) return;
  printError(":");
  writeNumber(STANDARD_ERROR, frame.column);
}
