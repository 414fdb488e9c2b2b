// Steps over instructions for the analyses that look ahead of the decoder. It judges nothing: on bytes that make no
// sense their answers are of no use, but the decoder fails there too.

import { ByteReader } from "../../../support/byte-reader";
import { takeFailure } from "../../../support/failure";
import { NON_NULL_PREFIX, NULLABLE_PREFIX } from "../module/types";
import {
  firstOf,
  HAS_MEMORY_INDEX,
  Immediate,
  immediatesOf,
  isNumber,
  PREFIX_SPAN,
  PREFIX_STARTS,
  restOf,
} from "./immediates";
import { CATCHES_ALL, Opcode } from "./opcodes";

const I32_EQZ: u32 = 0x45;

/** @inline A prefix and its number become one opcode. Past the last byte, every instruction is an `end`. */
export function scanOpcode(reader: ByteReader): i32 {
  const byte = reader.atEnd ? Opcode.End : (reader.byte() as i32);
  return isPrefix(byte) ? PREFIX_STARTS[byte - Opcode.GcPrefix] + min<u32>(reader.unsigned32(), PREFIX_SPAN - 1) : byte;
}

/** @inline */
export function isPrefix(byte: i32): bool {
  return byte >= Opcode.GcPrefix && byte <= Opcode.AtomicPrefix;
}

/** The opcodes that open or close a construct. */
export const NESTING_OPCODES: i32[] = [
  Opcode.Block,
  Opcode.Loop,
  Opcode.If,
  Opcode.Try,
  Opcode.TryTable,
  Opcode.End,
  Opcode.Delegate,
];

/** @inline */
export function opensConstruct(opcode: i32): bool {
  return (opcode >= Opcode.Block && opcode <= Opcode.If) || opcode === Opcode.Try || opcode === Opcode.TryTable;
}

/** @inline */
export function closesConstruct(opcode: i32): bool {
  return opcode === Opcode.End || opcode === Opcode.Delegate;
}

/** @inline Whether a number follows the first byte of a type. */
export function typeGoesOn(first: u32): bool {
  return first >= 0x80 || first === NULLABLE_PREFIX || first === NON_NULL_PREFIX;
}

/** @inline */
export function skipImmediates(reader: ByteReader, opcode: i32): void {
  for (let left = immediatesOf(opcode); left !== 0; left = restOf(left)) skipImmediate(reader, firstOf(left));
}

export function skipImmediate(reader: ByteReader, immediate: Immediate): void {
  if (isNumber(immediate)) reader.skipNumber();
  else if (immediate === Immediate.BlockType) skipType(reader);
  else if (immediate === Immediate.Access) skipAccess(reader);
  else if (immediate === Immediate.Bytes1) reader.take(1);
  else if (immediate >= Immediate.Bytes4) reader.take(4 << (immediate - Immediate.Bytes4));
  else skipList(reader, immediate);
}

/** The address behind the instruction at which the reader stands, and stays. No failure may be pending. */
export function endOfInstruction(reader: ByteReader): usize {
  const start = reader.cursor;
  skipImmediates(reader, scanOpcode(reader));
  takeFailure();
  const end = reader.cursor;
  reader.cursor = start;
  return end;
}

/** Whether an `if` or a `br_if` comes next, with or without an `i32.eqz`. The reader stays where it is. */
export function isAtTest(reader: ByteReader): bool {
  const next = reader.cursor + usize(reader.peek() === I32_EQZ);
  return next < reader.end && (load<u8>(next) === Opcode.If || load<u8>(next) === Opcode.BranchIf);
}

/** Whether the next instruction throws or traps, so that what comes before is seldom run. */
export function isAtFailure(reader: ByteReader): bool {
  return !reader.atEnd && (reader.peek() === Opcode.Throw || reader.peek() === Opcode.Unreachable);
}

/** Returns how many locals a body declares. */
export function skipLocals(reader: ByteReader): u64 {
  let count: u64 = 0;
  for (let groups = reader.unsigned32(); groups > 0 && !reader.atEnd; groups--) {
    count += reader.unsigned32();
    skipType(reader);
  }
  return count;
}

/** A value type or a block type. */
function skipType(reader: ByteReader): void {
  if (typeGoesOn(reader.byte())) reader.skipNumber();
}

export function skipAccess(reader: ByteReader): void {
  if (reader.unsigned32() & HAS_MEMORY_INDEX) reader.skipNumber();
  reader.skipNumber();
}

function skipList(reader: ByteReader, list: Immediate): void {
  for (let count = reader.unsigned32(); count > 0 && !reader.atEnd; count--) {
    if (list === Immediate.Clauses && (reader.byte() & CATCHES_ALL) === 0) reader.skipNumber();
    if (list === Immediate.ValueTypes) skipType(reader);
    else reader.skipNumber();
  }
  if (list === Immediate.Labels) reader.skipNumber();
}
