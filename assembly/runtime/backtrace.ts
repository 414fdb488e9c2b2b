// Walks the guest's stack after a trap and prints its functions.

import { Context } from "../abi/context";
import { CodeRange, NOT_A_GUEST_FUNCTION, ProgramDescriptor } from "../abi/program";
import { stackBottom, stackTop } from "./context";
import {
  findCodeRange,
  findRow,
  firstInlined,
  frameBytes,
  functionIndexOf,
  functionName,
  indexOfInlined,
  nextInlined,
  poppedBytes,
} from "./frames";
import { Address, load64 } from "./intrinsics";
import { STANDARD_ERROR } from "./linux";
import { printError, writeBytes, writeNumber } from "./print";
import { thisProgram } from "./program";
import { itemOf } from "./records";
import { textLength } from "./text";

/** Enough to find a fault's cause, without burying the trap's kind under a runaway recursion. */
const MOST_FRAMES: u32 = 32;

export function printBacktrace(context: Address): void {
  let programCounter = load64(context + offsetof<Context>("trapProgramCounter"));
  let stackPointer = load64(context + offsetof<Context>("trapStackPointer"));
  let linkRegister = load64(context + offsetof<Context>("trapLinkRegister"));
  // Within the instruction that trapped or called. A return address lies behind that, and maybe behind its function.
  let instruction = programCounter;
  let printed: u32 = 0;
  for (
    let range = findCodeRange(context, instruction);
    range !== 0 && printed <= MOST_FRAMES;
    range = findCodeRange(context, instruction)
  ) {
    if (functionIndexOf(range) !== NOT_A_GUEST_FUNCTION) {
      for (let inlined = firstInlined(findRow(range, instruction)); inlined !== 0; inlined = nextInlined(inlined)) {
        printFrame(printed++, findFunction(indexOfInlined(inlined)));
      }
      printFrame(printed++, range);
    }
    const depth = frameBytes(findRow(range, programCounter));
    const frameTop = stackPointer + depth;
    if (frameTop > stackTop(context) || (depth !== 0 && frameTop <= stackBottom(context))) return;
    programCounter = depth === 0 ? linkRegister : load64(frameTop - 8);
    linkRegister = 0;
    stackPointer = frameTop + poppedBytes(range);
    instruction = programCounter - 1;
  }
}

function printFrame(position: u32, range: Address): void {
  if (position === MOST_FRAMES) printError("  ...\n");
  if (position >= MOST_FRAMES) return;
  if (position === 0) printError("wasm backtrace:\n");
  printError(position < 10 ? "   " : "  ");
  writeNumber(STANDARD_ERROR, position);
  printError(": function ");
  writeNumber(STANDARD_ERROR, functionIndexOf(range));
  const name = functionName(range);
  if (name !== 0) {
    printError(" <");
    writeBytes(STANDARD_ERROR, name, textLength(name));
    printError(">");
  }
  printError("\n");
}

/** The `CodeRange` of a function of the executable's one module. */
function findFunction(index: i32): Address {
  let range = itemOf<CodeRange>(thisProgram() + offsetof<ProgramDescriptor>("codeRanges"), 0);
  while (functionIndexOf(range) !== index) range += offsetof<CodeRange>();
  return range;
}
