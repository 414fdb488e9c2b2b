// The one table of what follows each opcode. The decoder, the analyses that look ahead of it and the renumbering of a
// program's code all read it. Where the decoder reads an immediate by hand, for speed, `--verify` holds it to the table.

import { VectorOp } from "../../../ir/graph/vector-operations";
import { GcOpcode } from "../module/gc-types";
import { VectorOpcode } from "../module/vector-opcodes";
import { AtomicOpcode, Opcode, PREFIXED } from "./opcodes";

export const enum Immediate {
  None,
  // Each of these is one LEB128 number. The first eight are indices of what the module declares.
  Function,
  FunctionType,
  Global,
  Table,
  Memory,
  Elements,
  Data,
  Tag,
  /** The index of a struct or array type. */
  DataType,
  HeapType,
  /** A label, a local, a field, a count or a constant. */
  Number,
  // These are not.
  BlockType,
  /** An alignment, maybe a memory's index, and an offset. */
  Access,
  /** A count, and one label more. */
  Labels,
  ValueTypes,
  Clauses,
  Bytes1,
  Bytes4,
  Bytes8,
  Bytes16,
}

/** Up to four `Immediate`s, the first in the lowest byte. */
export type Immediates = u32;

/** In the alignment of an `Access`: a memory's index follows. */
export const HAS_MEMORY_INDEX: u32 = 0x40;

/** Each prefix byte has so many opcodes in the table. */
export const PREFIX_SPAN: i32 = 0x200;
export const GC: i32 = PREFIXED + PREFIX_SPAN;
const VECTOR: i32 = GC + PREFIX_SPAN;
const ATOMIC: i32 = VECTOR + PREFIX_SPAN;
/** Where they start, from `Opcode.GcPrefix` on. */
export const PREFIX_STARTS: StaticArray<i32> = [GC, PREFIXED, VECTOR, ATOMIC];

const TABLE = new StaticArray<Immediates>(ATOMIC + PREFIX_SPAN);

/** @inline */
export function immediatesOf(opcode: i32): Immediates {
  return TABLE[opcode];
}

/** @inline */
export function firstOf(immediates: Immediates): Immediate {
  return (immediates & 0xff) as Immediate;
}

/** @inline */
export function restOf(immediates: Immediates): Immediates {
  return immediates >> 8;
}

/** @inline */
export function isNumber(immediate: Immediate): bool {
  return immediate <= Immediate.Number;
}

/** @inline */
export function isDeclaration(immediate: Immediate): bool {
  return immediate >= Immediate.Function && immediate <= Immediate.Tag;
}

function define(first: i32, last: i32, immediates: StaticArray<Immediate>): void {
  let packed: Immediates = 0;
  for (let i = immediates.length - 1; i >= 0; i--) packed = (packed << 8) | immediates[i];
  TABLE.fill(packed, first, last + 1);
}

function defineOne(opcode: i32, immediates: StaticArray<Immediate>): void {
  define(opcode, opcode, immediates);
}

define(Opcode.Block, Opcode.If, [Immediate.BlockType]);
defineOne(Opcode.Try, [Immediate.BlockType]);
defineOne(Opcode.TryTable, [Immediate.BlockType, Immediate.Clauses]);
define(Opcode.Catch, Opcode.Throw, [Immediate.Tag]);
defineOne(Opcode.Rethrow, [Immediate.Number]);
defineOne(Opcode.Delegate, [Immediate.Number]);
define(Opcode.Branch, Opcode.BranchIf, [Immediate.Number]);
define(Opcode.BranchOnNull, Opcode.BranchOnNonNull, [Immediate.Number]);
defineOne(Opcode.BranchTable, [Immediate.Labels]);
defineOne(Opcode.Call, [Immediate.Function]);
defineOne(Opcode.ReturnCall, [Immediate.Function]);
defineOne(Opcode.CallIndirect, [Immediate.FunctionType, Immediate.Table]);
defineOne(Opcode.ReturnCallIndirect, [Immediate.FunctionType, Immediate.Table]);
define(Opcode.CallRef, Opcode.ReturnCallRef, [Immediate.FunctionType]);
defineOne(Opcode.TypedSelect, [Immediate.ValueTypes]);
define(Opcode.LocalGet, Opcode.LocalTee, [Immediate.Number]);
define(Opcode.GlobalGet, Opcode.GlobalSet, [Immediate.Global]);
define(Opcode.I32Const, Opcode.I64Const, [Immediate.Number]);
defineOne(Opcode.F32Const, [Immediate.Bytes4]);
defineOne(Opcode.F64Const, [Immediate.Bytes8]);
defineOne(Opcode.RefNull, [Immediate.HeapType]);
defineOne(Opcode.RefFunc, [Immediate.Function]);

define(Opcode.FirstAccess, Opcode.LastAccess, [Immediate.Access]);
define(Opcode.MemorySize, Opcode.MemoryGrow, [Immediate.Memory]);
defineOne(Opcode.MemoryFill, [Immediate.Memory]);
defineOne(Opcode.MemoryCopy, [Immediate.Memory, Immediate.Memory]);
defineOne(Opcode.MemoryInit, [Immediate.Data, Immediate.Memory]);
defineOne(Opcode.DataDrop, [Immediate.Data]);
define(Opcode.TableGet, Opcode.TableSet, [Immediate.Table]);
define(Opcode.TableGrow, Opcode.TableFill, [Immediate.Table]);
defineOne(Opcode.TableCopy, [Immediate.Table, Immediate.Table]);
defineOne(Opcode.TableInit, [Immediate.Elements, Immediate.Table]);
defineOne(Opcode.ElementDrop, [Immediate.Elements]);

define(VECTOR + VectorOpcode.Load, VECTOR + VectorOpcode.Store, [Immediate.Access]);
define(VECTOR + VectorOpcode.Const, VECTOR + VectorOpcode.Shuffle, [Immediate.Bytes16]);
define(VECTOR + VectorOp.FirstWithLane, VECTOR + VectorOp.LastWithLane, [Immediate.Bytes1]);
define(VECTOR + VectorOpcode.Load8Lane, VECTOR + VectorOpcode.Load32Zero - 1, [Immediate.Access, Immediate.Bytes1]);
define(VECTOR + VectorOpcode.Load32Zero, VECTOR + VectorOpcode.Load64Zero, [Immediate.Access]);

define(ATOMIC + AtomicOpcode.Notify, ATOMIC + AtomicOpcode.Wait64, [Immediate.Access]);
defineOne(ATOMIC + AtomicOpcode.Fence, [Immediate.Bytes1]);
define(ATOMIC + AtomicOpcode.Load, ATOMIC + AtomicOpcode.Limit - 1, [Immediate.Access]);

define(GC + GcOpcode.StructNew, GC + GcOpcode.StructNewDefault, [Immediate.DataType]);
define(GC + GcOpcode.StructGet, GC + GcOpcode.StructSet, [Immediate.DataType, Immediate.Number]);
define(GC + GcOpcode.ArrayNew, GC + GcOpcode.ArrayNewDefault, [Immediate.DataType]);
defineOne(GC + GcOpcode.ArrayNewFixed, [Immediate.DataType, Immediate.Number]);
defineOne(GC + GcOpcode.ArrayNewData, [Immediate.DataType, Immediate.Data]);
defineOne(GC + GcOpcode.ArrayNewElement, [Immediate.DataType, Immediate.Elements]);
define(GC + GcOpcode.ArrayGet, GC + GcOpcode.ArraySet, [Immediate.DataType]);
defineOne(GC + GcOpcode.ArrayFill, [Immediate.DataType]);
defineOne(GC + GcOpcode.ArrayCopy, [Immediate.DataType, Immediate.DataType]);
defineOne(GC + GcOpcode.ArrayInitData, [Immediate.DataType, Immediate.Data]);
defineOne(GC + GcOpcode.ArrayInitElement, [Immediate.DataType, Immediate.Elements]);
define(GC + GcOpcode.RefTest, GC + GcOpcode.RefCastNull, [Immediate.HeapType]);
define(GC + GcOpcode.BranchOnCast, GC + GcOpcode.BranchOnCastFail, [
  Immediate.Bytes1,
  Immediate.Number,
  Immediate.HeapType,
  Immediate.HeapType,
]);
