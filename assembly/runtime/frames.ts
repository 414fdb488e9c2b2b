// Reads the unwind information of compiled code, whose format machine/fragment.ts gives. There are no frame pointers.

import { Context } from "../model/abi/context";
import { CodeRange, ProgramDescriptor } from "../model/abi/program";
import { Address, isLibrary, load8, load32, load64 } from "./intrinsics";
import { thisProgram } from "./program";
import { follow, isLinked, itemOf, lengthOf } from "./records";
import { CodeTable } from "./store";

const HAS_LANDING: u64 = 2;

export function codeStart(range: Address): Address {
  return follow(range + offsetof<CodeRange>("start"));
}

export function functionIndexOf(range: Address): i32 {
  return load32(range + offsetof<CodeRange>("functionIndex")) as i32;
}

/** What the module calls the function, ended by NUL; or 0. */
export function functionName(range: Address): Address {
  const link = range + offsetof<CodeRange>("name");
  return isLinked(link) ? follow(link) : 0;
}

/** The `CodeRange` that holds an address, or 0. */
export function findCodeRange(context: Address, address: Address): Address {
  if (!isLibrary()) return search(thisProgram() + offsetof<ProgramDescriptor>("codeRanges"), address);
  let table = load64(context + offsetof<Context>("codeTables"));
  for (; table !== 0; table = load64(table + offsetof<CodeTable>("next"))) {
    const range = search(load64(table + offsetof<CodeTable>("ranges")), address);
    if (range !== 0) return range;
  }
  return 0;
}

function search(ranges: Address, address: Address): Address {
  let low: u32 = 0;
  let high = lengthOf(ranges);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (codeStart(itemOf<CodeRange>(ranges, middle)) <= address) low = middle + 1;
    else high = middle;
  }
  return low === 0 || low === lengthOf(ranges) ? 0 : itemOf<CodeRange>(ranges, low - 1);
}

export function poppedBytes(range: Address): u64 {
  return readNumber(unwindInfo(range));
}

/** A bit for each of the target's callee-saved registers. */
export function savedRegisters(range: Address): u64 {
  return readNumber(skipNumber(skipNumber(unwindInfo(range))));
}

/** The row that covers an address, from its depth on. */
export function findRow(range: Address, address: Address): Address {
  const size = skipNumber(unwindInfo(range));
  const end = skipNumber(size) + readNumber(size);
  let found: Address = 0;
  let start = codeStart(range);
  for (let row = skipNumber(skipNumber(size)); row < end; row = skipNumber(row)) {
    start += readNumber(row);
    if (start > address) break;
    found = skipNumber(row);
    for (row = found; isFollowed(row); ) row = skipNumber(row);
  }
  return found;
}

export function frameBytes(row: Address): u64 {
  return (readNumber(row) >> 2) * 8;
}

/** For the row of a call instruction: where an exception resumes, or 0. */
export function landingOf(range: Address, row: Address): Address {
  return readNumber(row) & HAS_LANDING ? codeStart(range) + (readNumber(skipNumber(row)) >> 1) : 0;
}

/** The innermost function that is inlined at a row, or 0. `nextInlined` leads outwards from it. */
export function firstInlined(row: Address): Address {
  return nextInlined(readNumber(row) & HAS_LANDING ? skipNumber(row) : row);
}

export function nextInlined(inlined: Address): Address {
  return isFollowed(inlined) ? skipNumber(inlined) : 0;
}

export function indexOfInlined(inlined: Address): i32 {
  return (readNumber(inlined) >> 1) as i32;
}

function unwindInfo(range: Address): Address {
  return follow(range + offsetof<CodeRange>("unwindInfo"));
}

function isFollowed(number: Address): bool {
  return (load8(number) & 1) !== 0;
}

/** @inline */
function skipNumber(number: Address): Address {
  let next = number;
  while (load8(next++) >= 0x80);
  return next;
}

/** @inline */
function readNumber(number: Address): u64 {
  let value = load8(number) as u64;
  for (let byte = number, shift: u64 = 7; load8(byte++) >= 0x80; shift += 7)
    value += ((load8(byte) as u64) - 1) << shift;
  return value;
}
