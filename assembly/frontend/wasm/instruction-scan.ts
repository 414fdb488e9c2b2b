// Steps over instructions for the analyses that look ahead of the decoder. It judges nothing: on bytes that make no
// sense their answers are of no use, but the decoder fails there too.

import { VECTOR_BYTES, VectorOp } from "../../ir/graph/vector-operations";
import { ByteReader } from "../../support/byte-reader";
import { HAS_MEMORY_INDEX } from "./memory-instructions";
import { CATCHES_ALL, Opcode, PREFIXED } from "./opcodes";
import { NON_NULL_PREFIX, NULLABLE_PREFIX } from "./types";
import { accessesLane, accessesMemory, VectorOpcode } from "./vector-opcodes";

/** For each opcode whose immediates are all LEB128 numbers: how many. */
const NUMBER_COUNTS = new StaticArray<u8>(Opcode.Limit);

function countNumbers(count: u8, opcodes: StaticArray<i32>): void {
  for (let i = 0; i < opcodes.length; i++) NUMBER_COUNTS[opcodes[i]] = count;
}

countNumbers(1, [
  Opcode.Branch,
  Opcode.BranchIf,
  Opcode.BranchOnNull,
  Opcode.BranchOnNonNull,
  Opcode.Call,
  Opcode.CallRef,
]);
countNumbers(1, [Opcode.LocalGet, Opcode.LocalSet, Opcode.LocalTee]);
countNumbers(1, [Opcode.GlobalGet, Opcode.GlobalSet, Opcode.I32Const, Opcode.I64Const, Opcode.RefNull, Opcode.RefFunc]);
countNumbers(1, [Opcode.MemorySize, Opcode.MemoryGrow, Opcode.MemoryFill, Opcode.DataDrop, Opcode.ElementDrop]);
countNumbers(1, [Opcode.TableGet, Opcode.TableSet, Opcode.TableGrow, Opcode.TableSize, Opcode.TableFill]);
countNumbers(1, [Opcode.Throw, Opcode.Rethrow, Opcode.Catch, Opcode.Delegate, Opcode.ReturnCall, Opcode.ReturnCallRef]);
countNumbers(2, [Opcode.ReturnCallIndirect]);
countNumbers(2, [Opcode.CallIndirect, Opcode.MemoryInit, Opcode.MemoryCopy, Opcode.TableInit, Opcode.TableCopy]);

const FIRST_ACCESS: i32 = 0x28;
const LAST_ACCESS: i32 = 0x3e;
const I32_EQZ: u32 = 0x45;

/** @inline Past the last byte, every instruction is an `end`. */
export function scanOpcode(reader: ByteReader): i32 {
  const opcode = reader.atEnd ? Opcode.End : (reader.byte() as i32);
  return opcode === Opcode.Prefix ? PREFIXED + min(reader.unsigned32(), (Opcode.Limit - 1 - PREFIXED) as u32) : opcode;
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

/** @inline */
export function numberCountOf(opcode: i32): i32 {
  return NUMBER_COUNTS[opcode];
}

/** @inline */
export function isAccess(opcode: i32): bool {
  return opcode >= FIRST_ACCESS && opcode <= LAST_ACCESS;
}

/** Whether more follows this byte than an access, a block type or a known count of numbers. */
export function hasIrregularImmediates(byte: i32): bool {
  const isList = byte === Opcode.TryTable || byte === Opcode.BranchTable || byte === Opcode.TypedSelect;
  return isList || byte === Opcode.F32Const || byte === Opcode.F64Const || byte >= Opcode.GcPrefix;
}

/** @inline Whether a number follows the first byte of a type. */
export function typeGoesOn(first: u32): bool {
  return first >= 0x80 || first === NULLABLE_PREFIX || first === NON_NULL_PREFIX;
}

/** @inline */
export function skipImmediates(reader: ByteReader, opcode: i32): void {
  for (let count = numberCountOf(opcode); count > 0; count--) reader.skipNumber();
  if (isAccess(opcode)) skipAccess(reader);
  else if (opcode === Opcode.TryTable) skipClauses(reader);
  else if (opensConstruct(opcode)) skipType(reader);
  else if (opcode === Opcode.BranchTable) skipTargets(reader);
  else if (opcode === Opcode.TypedSelect && reader.unsigned32() === 1) skipType(reader);
  else if (opcode === Opcode.F32Const) reader.take(4);
  else if (opcode === Opcode.F64Const) reader.take(8);
  else if (opcode === Opcode.SimdPrefix) skipVectorInstruction(reader);
}

/** Whether an `if` or a `br_if` comes next, with or without an `i32.eqz`. The reader stays where it is. */
export function isAtTest(reader: ByteReader): bool {
  const next = reader.cursor + usize(reader.peek() === I32_EQZ);
  return next < reader.end && (load<u8>(next) === Opcode.If || load<u8>(next) === Opcode.BranchIf);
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

function skipVectorInstruction(reader: ByteReader): void {
  const opcode = reader.unsigned32() as i32;
  if (accessesMemory(opcode)) skipAccess(reader);
  if (opcode === VectorOpcode.Const || opcode === VectorOpcode.Shuffle) reader.take(VECTOR_BYTES);
  else if (accessesLane(opcode) || (opcode >= VectorOp.FirstWithLane && opcode <= VectorOp.LastWithLane)) reader.byte();
}

export function skipAccess(reader: ByteReader): void {
  if (reader.unsigned32() & HAS_MEMORY_INDEX) reader.skipNumber();
  reader.skipNumber();
}

function skipClauses(reader: ByteReader): void {
  skipType(reader);
  for (let count = reader.unsigned32(); count > 0 && !reader.atEnd; count--) {
    if ((reader.byte() & CATCHES_ALL) === 0) reader.skipNumber();
    reader.skipNumber();
  }
}

function skipTargets(reader: ByteReader): void {
  for (let count = reader.unsigned32(); count > 0 && !reader.atEnd; count--) reader.skipNumber();
  reader.skipNumber();
}
