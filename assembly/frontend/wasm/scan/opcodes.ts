// The instructions of WebAssembly. Those with a shape of their own have a name here; the numeric and memory
// instructions are rows of a table that gives their types and their operator in the graph.

import { Condition } from "../../../ir/graph/condition";
import { Op } from "../../../ir/graph/operator";
import { Access, Type } from "../../../ir/graph/type";
import { HeapType, topOf } from "../../../model/abi/type-bits";
import { ValueType } from "../module/module";

/** Added to the number that follows the prefix byte 0xfc. */
export const PREFIXED: i32 = 0x100;

/** In the kind of a `try_table`'s clause. */
export const GIVES_REFERENCE: u32 = 1;
export const CATCHES_ALL: u32 = 2;

export const enum Opcode {
  Unreachable = 0x00,
  Nop = 0x01,
  Block = 0x02,
  Loop = 0x03,
  If = 0x04,
  Else = 0x05,
  Try = 0x06,
  Catch = 0x07,
  Throw = 0x08,
  Rethrow = 0x09,
  ThrowRef = 0x0a,
  End = 0x0b,
  Branch = 0x0c,
  BranchIf = 0x0d,
  BranchTable = 0x0e,
  Return = 0x0f,
  Call = 0x10,
  CallIndirect = 0x11,
  ReturnCall = 0x12,
  ReturnCallIndirect = 0x13,
  CallRef = 0x14,
  ReturnCallRef = 0x15,
  Delegate = 0x18,
  CatchAll = 0x19,
  Drop = 0x1a,
  Select = 0x1b,
  TypedSelect = 0x1c,
  TryTable = 0x1f,
  LocalGet = 0x20,
  LocalSet = 0x21,
  LocalTee = 0x22,
  GlobalGet = 0x23,
  GlobalSet = 0x24,
  TableGet = 0x25,
  TableSet = 0x26,
  FirstAccess = 0x28,
  LastAccess = 0x3e,
  MemorySize = 0x3f,
  MemoryGrow = 0x40,
  I32Const = 0x41,
  I64Const = 0x42,
  F32Const = 0x43,
  F64Const = 0x44,
  I32Subtract = 0x6b,
  I32And = 0x71,
  I64Subtract = 0x7d,
  I64And = 0x83,
  RefNull = 0xd0,
  RefIsNull = 0xd1,
  RefFunc = 0xd2,
  RefEq = 0xd3,
  RefAsNonNull = 0xd4,
  BranchOnNull = 0xd5,
  BranchOnNonNull = 0xd6,
  GcPrefix = 0xfb,
  Prefix = 0xfc,
  SimdPrefix = 0xfd,
  AtomicPrefix = 0xfe,
  MemoryInit = 0x108,
  DataDrop = 0x109,
  MemoryCopy = 0x10a,
  MemoryFill = 0x10b,
  TableInit = 0x10c,
  ElementDrop = 0x10d,
  TableCopy = 0x10e,
  TableGrow = 0x10f,
  TableSize = 0x110,
  TableFill = 0x111,
  Add128 = 0x113,
  Subtract128 = 0x114,
  MultiplyWideSigned = 0x115,
  MultiplyWideUnsigned = 0x116,
  /** Not an opcode: one more than the last. */
  Limit = 0x117,
}

/** The number that follows the prefix byte 0xfe. From `Load` on, each operation has one for each of the widths. */
export const enum AtomicOpcode {
  Notify,
  Wait32,
  Wait64,
  Fence,
  Load = 0x10,
  Limit = 0x4f,
}

/** How a row's instruction is built. */
export const enum Shape {
  Load,
  Store,
  Unary,
  Binary,
  Divide,
  Compare,
  /** A float comparison that the graph has with the operands the other way round. */
  CompareSwapped,
  IsZero,
  /** `i64.extend32_s`. */
  ExtendLowHalf,
  /** From float to integer, with a trap if it does not fit. */
  Truncate,
}

export class Row {
  constructor(
    readonly shape: Shape,
    /** For a load or store, the type of the value. */
    readonly operand: ValueType,
    readonly result: ValueType,
    /** An `Op`, a `Condition` or an `Access`, as the shape needs. */
    readonly detail: i32,
  ) {}
}

const ROWS = new StaticArray<Row | null>(Opcode.Limit);

/** @inline The opcode is below `Opcode.Limit`. */
export function rowOf(opcode: i32): Row | null {
  return ROWS[opcode];
}

/** @inline */
export function machineType(type: ValueType): Type {
  const distance = (ValueType.I32 - type) as u32;
  return distance <= ((ValueType.I32 - ValueType.V128) as u32)
    ? ((distance + Type.I32) as Type)
    : machineTypeOfReference(type);
}

/** Unreachable code has references of no hierarchy, for which any type serves. */
function machineTypeOfReference(type: ValueType): Type {
  const top = topOf(type);
  if (top === HeapType.Extern) return Type.External;
  return top === HeapType.Any || top === HeapType.Exception ? Type.Reference : Type.I64;
}

/** Defines consecutive opcodes, one for each detail. */
function rows(first: i32, shape: Shape, operand: ValueType, result: ValueType, details: StaticArray<i32>): void {
  for (let i = 0; i < details.length; i++) ROWS[first + i] = new Row(shape, operand, result, details[i]);
}

function integerRows(type: ValueType, comparisons: i32, arithmetic: i32): void {
  rows(comparisons, Shape.IsZero, type, I32, [Condition.Equal]);
  rows(comparisons + 1, Shape.Compare, type, I32, [Condition.Equal, Condition.NotEqual]);
  rows(comparisons + 3, Shape.Compare, type, I32, [
    Condition.Less,
    Condition.Below,
    Condition.Greater,
    Condition.Above,
  ]);
  rows(comparisons + 7, Shape.Compare, type, I32, [Condition.LessOrEqual, Condition.BelowOrEqual]);
  rows(comparisons + 9, Shape.Compare, type, I32, [Condition.GreaterOrEqual, Condition.AboveOrEqual]);
  rows(arithmetic, Shape.Unary, type, type, [Op.LeadingZeros, Op.TrailingZeros, Op.PopulationCount]);
  rows(arithmetic + 3, Shape.Binary, type, type, [Op.Add, Op.Subtract, Op.Multiply]);
  rows(arithmetic + 6, Shape.Divide, type, type, [Op.DivideSigned, Op.DivideUnsigned]);
  rows(arithmetic + 8, Shape.Divide, type, type, [Op.RemainderSigned, Op.RemainderUnsigned]);
  rows(arithmetic + 10, Shape.Binary, type, type, [Op.And, Op.Or, Op.Xor]);
  rows(arithmetic + 13, Shape.Binary, type, type, [Op.ShiftLeft, Op.ShiftRightSigned, Op.ShiftRightUnsigned]);
  rows(arithmetic + 16, Shape.Binary, type, type, [Op.RotateLeft, Op.RotateRight]);
}

function floatRows(type: ValueType, comparisons: i32, arithmetic: i32): void {
  rows(comparisons, Shape.Compare, type, I32, [Condition.FloatEqual, Condition.FloatNotEqual, Condition.FloatLess]);
  rows(comparisons + 3, Shape.CompareSwapped, type, I32, [Condition.FloatLess]);
  rows(comparisons + 4, Shape.Compare, type, I32, [Condition.FloatLessOrEqual]);
  rows(comparisons + 5, Shape.CompareSwapped, type, I32, [Condition.FloatLessOrEqual]);
  rows(arithmetic, Shape.Unary, type, type, [Op.FloatAbsolute, Op.FloatNegate, Op.FloatCeiling, Op.FloatFloor]);
  rows(arithmetic + 4, Shape.Unary, type, type, [Op.FloatTruncate, Op.FloatNearest, Op.FloatSquareRoot]);
  rows(arithmetic + 7, Shape.Binary, type, type, [Op.FloatAdd, Op.FloatSubtract, Op.FloatMultiply, Op.FloatDivide]);
  rows(arithmetic + 11, Shape.Binary, type, type, [Op.FloatMinimum, Op.FloatMaximum, Op.FloatCopySign]);
}

const I32 = ValueType.I32;
const I64 = ValueType.I64;
const F32 = ValueType.F32;
const F64 = ValueType.F64;
const NARROW_LOADS: StaticArray<i32> = [Access.Signed8, Access.Unsigned8, Access.Signed16, Access.Unsigned16];
const TO_INTEGER: StaticArray<i32> = [Op.FloatToSigned, Op.FloatToUnsigned];
const TO_FLOAT: StaticArray<i32> = [Op.SignedToFloat, Op.UnsignedToFloat];
const SATURATING: StaticArray<i32> = [Op.SaturateToSigned, Op.SaturateToUnsigned];

rows(0x28, Shape.Load, I32, I32, [Access.Whole]);
rows(0x29, Shape.Load, I64, I64, [Access.Whole]);
rows(0x2a, Shape.Load, F32, F32, [Access.Whole]);
rows(0x2b, Shape.Load, F64, F64, [Access.Whole]);
rows(0x2c, Shape.Load, I32, I32, NARROW_LOADS);
rows(0x30, Shape.Load, I64, I64, NARROW_LOADS);
rows(0x34, Shape.Load, I64, I64, [Access.Signed32, Access.Unsigned32]);
rows(0x36, Shape.Store, I32, I32, [Access.Whole]);
rows(0x37, Shape.Store, I64, I64, [Access.Whole]);
rows(0x38, Shape.Store, F32, F32, [Access.Whole]);
rows(0x39, Shape.Store, F64, F64, [Access.Whole]);
rows(0x3a, Shape.Store, I32, I32, [Access.Unsigned8, Access.Unsigned16]);
rows(0x3c, Shape.Store, I64, I64, [Access.Unsigned8, Access.Unsigned16, Access.Unsigned32]);

integerRows(I32, 0x45, 0x67);
integerRows(I64, 0x50, 0x79);
floatRows(F32, 0x5b, 0x8b);
floatRows(F64, 0x61, 0x99);

rows(0xa7, Shape.Unary, I64, I32, [Op.Wrap]);
rows(0xa8, Shape.Truncate, F32, I32, TO_INTEGER);
rows(0xaa, Shape.Truncate, F64, I32, TO_INTEGER);
rows(0xac, Shape.Unary, I32, I64, [Op.SignExtend32, Op.ZeroExtend32]);
rows(0xae, Shape.Truncate, F32, I64, TO_INTEGER);
rows(0xb0, Shape.Truncate, F64, I64, TO_INTEGER);
rows(0xb2, Shape.Unary, I32, F32, TO_FLOAT);
rows(0xb4, Shape.Unary, I64, F32, TO_FLOAT);
rows(0xb6, Shape.Unary, F64, F32, [Op.FloatResize]);
rows(0xb7, Shape.Unary, I32, F64, TO_FLOAT);
rows(0xb9, Shape.Unary, I64, F64, TO_FLOAT);
rows(0xbb, Shape.Unary, F32, F64, [Op.FloatResize]);
rows(0xbc, Shape.Unary, F32, I32, [Op.Reinterpret]);
rows(0xbd, Shape.Unary, F64, I64, [Op.Reinterpret]);
rows(0xbe, Shape.Unary, I32, F32, [Op.Reinterpret]);
rows(0xbf, Shape.Unary, I64, F64, [Op.Reinterpret]);
rows(0xc0, Shape.Unary, I32, I32, [Op.SignExtend8, Op.SignExtend16]);
rows(0xc2, Shape.Unary, I64, I64, [Op.SignExtend8, Op.SignExtend16]);
rows(0xc4, Shape.ExtendLowHalf, I64, I64, [Op.SignExtend32]);
rows(PREFIXED + 0, Shape.Unary, F32, I32, SATURATING);
rows(PREFIXED + 2, Shape.Unary, F64, I32, SATURATING);
rows(PREFIXED + 4, Shape.Unary, F32, I64, SATURATING);
rows(PREFIXED + 6, Shape.Unary, F64, I64, SATURATING);
