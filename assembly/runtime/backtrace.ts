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
  // Within the instruction that trapped or called. A return address lies behind that, and maybe behind its function.
  let instruction = programCounter;
  let printed: u32 = 0;
  for (
    let range = findCodeRange(instruction);
    range !== 0 && printed <= MOST_FRAMES;
    range = findCodeRange(instruction)
  ) {
    const unwindInfo = follow(range + offsetof<CodeRange>("unwindInfo"));
    if (functionIndexOf(range) !== NOT_A_GUEST_FUNCTION) {
      let number = findRow(skipNumber(unwindInfo), instruction - codeStart(range));
      while (isFollowed(number)) {
        number = skipNumber(number);
        printFrame(printed++, findFunction((readNumber(number) >> 1) as i32));
      }
      printFrame(printed++, range);
    }
    const depth = readNumber(findRow(skipNumber(unwindInfo), programCounter - codeStart(range))) >> 1;
    const frameTop = stackPointer + depth * 8;
    if (frameTop > stackTop(context) || (depth !== 0 && frameTop <= stackBottom(context))) return;
    programCounter = depth === 0 ? linkRegister : load64(frameTop - 8);
    linkRegister = 0;
    stackPointer = frameTop + readNumber(unwindInfo);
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

function functionIndexOf(range: Address): i32 {
  return load32(range + offsetof<CodeRange>("functionIndex")) as i32;
}

/** The `CodeRange` of a function of the executable's one module. */
function findFunction(index: i32): Address {
  let range = itemOf<CodeRange>(thisProgram() + offsetof<ProgramDescriptor>("codeRanges"), 0);
  while (functionIndexOf(range) !== index) range += offsetof<CodeRange>();
  return range;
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

/** The depth's number in the last row at or before `offset`. The rows follow their size. */
function findRow(sizeOfRows: Address, offset: u64): Address {
  let row = skipNumber(sizeOfRows);
  const end = row + readNumber(sizeOfRows);
  let found: Address = 0;
  for (let rowOffset: u64 = 0; row < end && rowOffset + readNumber(row) <= offset; row = skipNumber(row)) {
    rowOffset += readNumber(row);
    found = skipNumber(row);
    for (row = found; isFollowed(row); ) row = skipNumber(row);
  }
  return found;
}

function isFollowed(number: Address): bool {
  return (load8(number) & 1) !== 0;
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
