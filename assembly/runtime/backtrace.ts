// Walks the guest's stack after a trap and prints its functions. There are no frame pointers: each frame's depth comes
// from its fragment's unwind rows (machine/fragment.ts).

import { Context } from "../abi/context";
import { CodeRange, NOT_A_GUEST_FUNCTION, ProgramDescriptor } from "../abi/program";
import { stackBottom, stackTop } from "./context";
import { Address, load8, load32, load64 } from "./intrinsics";
import { STANDARD_ERROR } from "./linux";
import { printError, writeBytes, writeNumber } from "./print";
import { thisProgram } from "./program";
import { follow, isLinked, itemOf, lengthOf } from "./records";

/** Enough to find a fault's cause, without burying the trap's kind under a runaway recursion. */
const MOST_FRAMES: u32 = 32;

export function printBacktrace(context: Address): void {
  let programCounter = load64(context + offsetof<Context>("trapProgramCounter"));
  let stackPointer = load64(context + offsetof<Context>("trapStackPointer"));
  let linkRegister = load64(context + offsetof<Context>("trapLinkRegister"));
  let range = findCodeRange(programCounter);
  let printed: u32 = 0;
  while (range !== 0) {
    if ((load32(range + offsetof<CodeRange>("functionIndex")) as i32) !== NOT_A_GUEST_FUNCTION) {
      if (printed === MOST_FRAMES) {
        printError("  ...\n");
        return;
      }
      printFrame(printed++, range);
    }
    const unwindInfo = follow(range + offsetof<CodeRange>("unwindInfo"));
    const depth = frameDepth(skipNumber(unwindInfo), programCounter - codeStart(range));
    const frameTop = stackPointer + depth * 8;
    if (frameTop > stackTop(context) || (depth !== 0 && frameTop <= stackBottom(context))) return;
    programCounter = depth === 0 ? linkRegister : load64(frameTop - 8);
    linkRegister = 0;
    stackPointer = frameTop + readNumber(unwindInfo);
    // A return address may be the first byte past its function.
    range = findCodeRange(programCounter - 1);
  }
}

function printFrame(position: u32, range: Address): void {
  if (position === 0) printError("wasm backtrace:\n");
  printError(position < 10 ? "   " : "  ");
  writeNumber(STANDARD_ERROR, position);
  printError(": function ");
  writeNumber(STANDARD_ERROR, load32(range + offsetof<CodeRange>("functionIndex")));
  if (isLinked(range + offsetof<CodeRange>("name"))) {
    const name = follow(range + offsetof<CodeRange>("name"));
    let length: u64 = 0;
    while (load8(name + length) !== 0) length++;
    printError(" <");
    writeBytes(STANDARD_ERROR, name, length);
    printError(">");
  }
  printError("\n");
}

function codeStart(range: Address): Address {
  return follow(range + offsetof<CodeRange>("start"));
}

/** The `CodeRange` that holds an address, or 0. */
function findCodeRange(address: Address): Address {
  const ranges = thisProgram() + offsetof<ProgramDescriptor>("codeRanges");
  let low: u32 = 0;
  let high = lengthOf(ranges);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (codeStart(itemOf<CodeRange>(ranges, middle)) <= address) low = middle + 1;
    else high = middle;
  }
  return low === 0 || low === lengthOf(ranges) ? 0 : itemOf<CodeRange>(ranges, low - 1);
}

/** The depth that the last row at or before `offset` gives. The rows follow their size. */
function frameDepth(sizeOfRows: Address, offset: u64): u64 {
  let row = skipNumber(sizeOfRows);
  const end = row + readNumber(sizeOfRows);
  let rowOffset: u64 = 0;
  let depth: u64 = 0;
  for (; row < end; row = skipNumber(skipNumber(row))) {
    rowOffset += readNumber(row);
    if (rowOffset > offset) break;
    depth = readNumber(skipNumber(row));
  }
  return depth;
}

function skipNumber(number: Address): Address {
  let next = number;
  while (load8(next++) >= 0x80);
  return next;
}

function readNumber(number: Address): u64 {
  let value: u64 = 0;
  for (let byte = skipNumber(number); byte > number; ) value = (value << 7) | (load8(--byte) & 0x7f);
  return value;
}
