// Reads the unwind information of compiled code, whose format machine/fragment.ts gives. There are no frame pointers.

import { CodeRange, HAS_STACK_MAPS } from "../../model/abi/program";
import { List } from "../../model/abi/record";
import { Address, isLibrary, load8 } from "../intrinsics";
import { thisProgram } from "../program";
import { Store } from "../store/records";

const HAS_LANDING: u64 = 1;

/** The range that holds an address. */
export function findCodeRange(store: Store, address: Address): CodeRange | null {
  if (!isLibrary()) return search(thisProgram().codeRanges, address);
  for (let table = store.codeTables; table !== null; table = table.next) {
    const range = search(table.ranges, address);
    if (range !== null) return range;
  }
  return null;
}

/** In this program's code alone. */
export function findOwnCodeRange(address: Address): CodeRange | null {
  return search(thisProgram().codeRanges, address);
}

function search(ranges: List<CodeRange>, address: Address): CodeRange | null {
  let low: u32 = 0;
  let high = ranges.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ranges[middle].start.target <= address) low = middle + 1;
    else high = middle;
  }
  return low === 0 || low === ranges.length ? null : ranges[low - 1];
}

export function poppedBytes(range: CodeRange): u64 {
  return readNumber(range.unwindInfo.target) & ~(HAS_STACK_MAPS as u64);
}

/** Or 0. */
export function stackMapsOf(range: CodeRange): Address {
  const size = skipNumber(range.unwindInfo.target);
  return load8(range.unwindInfo.target) & HAS_STACK_MAPS ? skipNumber(size) + readNumber(size) : 0;
}

/** A bit for each of the target's callee-saved registers. */
export function savedRegisters(range: CodeRange): u64 {
  return readNumber(skipNumber(skipNumber(range.unwindInfo.target)));
}

/** The row that covers an address, from its depth on. */
export function findRow(range: CodeRange, address: Address): Address {
  const size = skipNumber(range.unwindInfo.target);
  const end = skipNumber(size) + readNumber(size);
  let found: Address = 0;
  let start = range.start.target;
  for (let row = skipNumber(skipNumber(size)); row < end; row = skipNumber(row)) {
    start += readNumber(row);
    if (start > address) break;
    found = skipNumber(row);
    row = load8(found) & HAS_LANDING ? skipNumber(found) : found;
  }
  return found;
}

export function frameBytes(row: Address): u64 {
  return (readNumber(row) >> 1) * 8;
}

/** For the row of a call instruction: where an exception resumes, or 0. */
export function landingOf(range: CodeRange, row: Address): Address {
  return readNumber(row) & HAS_LANDING ? range.start.target + readNumber(skipNumber(row)) : 0;
}

/** @inline */
export function skipNumber(number: Address): Address {
  let next = number;
  while (load8(next++) >= 0x80);
  return next;
}

/** @inline */
export function readNumber(number: Address): u64 {
  let value = load8(number) as u64;
  for (let byte = number, shift: u64 = 7; load8(byte++) >= 0x80; shift += 7)
    value += ((load8(byte) as u64) - 1) << shift;
  return value;
}
