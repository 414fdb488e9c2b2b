// The kinds of node in a tree. Their numbers are public and never change: see docs/trees.md.
//
// A kind's typing lists its children, a colon, and its own type, one letter each:
//   i  i32      l  i64      I  an integer      F  a float      v  any value      -  no value      ?  a value or none
//   =  the node's own type      <  the first child's type      s  a statement      c  a case
// `*` repeats the letter before it any number of times. Any node serves as a statement, and its value is dropped.

import { Condition } from "../../ir/graph/condition";
import { Op } from "../../ir/graph/operator";

export const enum Kind {
  Constant = 1,
  Get,
  Set,
  Memory,
  Load,
  Store,
  Select,
  Function,
  Context,
  GetSlot,
  SetSlot,
  Closure,

  Call = 16,
  CallIndirect,
  CallClosure,
  Guard,
  Deoptimize,

  Block = 32,
  If,
  AndThen,
  OrElse,
  While,
  Do,
  For,
  Switch,
  Case,
  TryCatch,
  TryFinally,
  Scope,
  Checkpoint,

  Break = 48,
  Continue,
  Return,
  Throw,
  Trap,

  Add = 64,
  Subtract,
  Multiply,
  Divide,
  DivideUnsigned,
  Remainder,
  RemainderUnsigned,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  RotateLeft,
  RotateRight,
  Minimum,
  Maximum,
  CopySign,
  AddChecked,
  SubtractChecked,
  MultiplyChecked,

  Negate = 96,
  Absolute,
  SquareRoot,
  Floor,
  Ceiling,
  Truncate,
  Nearest,
  LeadingZeros,
  TrailingZeros,
  PopulationCount,
  Not,

  Equal = 112,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  LessUnsigned,
  LessOrEqualUnsigned,
  GreaterUnsigned,
  GreaterOrEqualUnsigned,

  Convert = 128,
  ConvertUnsigned,
  ConvertInRange,
  Reinterpret,
}

/** Flags of a call. */
export const RESUMABLE: i32 = 1;
export const INLINE: i32 = 2;
/** The flag of `get_slot`. */
export const IMMUTABLE: i32 = 1;
/** The flag of `case`. */
export const DEFAULT: i32 = 1;

/** The alias class of what never changes once it has been read. 0 overlaps all. */
export const IMMUTABLE_CLASS: u32 = 0xffff_ffff;

/** Which of a node's fields a kind uses, as a bit each. The others must be 0. */
export const USES_A: i32 = 1;
export const USES_B: i32 = 2;

export class KindRow {
  /** An `Op` or a `Condition`, for integer and for float operands. */
  onIntegers: i32 = 0;
  onFloats: i32 = 0;

  constructor(
    readonly name: string,
    readonly typing: string,
    readonly fields: i32,
    readonly mostFlags: i32,
  ) {}
}

const ROWS = new StaticArray<KindRow | null>(256);

/** @inline Null for a number that is no kind. */
export function rowOf(kind: Kind): KindRow | null {
  return ROWS[kind];
}

function define(kind: Kind, name: string, typing: string, fields: i32 = 0, mostFlags: i32 = 0): KindRow {
  const row = new KindRow(name, typing, fields, mostFlags);
  ROWS[kind] = row;
  return row;
}

function operation(kind: Kind, name: string, typing: string, onIntegers: i32, onFloats: i32, fields: i32 = 0): void {
  const row = define(kind, name, typing, fields);
  row.onIntegers = onIntegers;
  row.onFloats = onFloats;
}

const BOTH: i32 = USES_A | USES_B;

define(Kind.Constant, "constant", ":v", BOTH);
define(Kind.Get, "get", ":v", USES_A);
define(Kind.Set, "set", "v:-", USES_A);
define(Kind.Memory, "memory", ":l");
define(Kind.Load, "load", "l:v", BOTH, 6);
define(Kind.Store, "store", "lv:-", BOTH, 6);
define(Kind.Select, "select", "i==:v");
define(Kind.Function, "function", ":l", USES_A);
define(Kind.Context, "context", ":l", USES_A);
define(Kind.GetSlot, "get_slot", ":v", BOTH, IMMUTABLE);
define(Kind.SetSlot, "set_slot", "v:-", BOTH);
define(Kind.Closure, "closure", "l:l", USES_A);

define(Kind.Call, "call", "lv*:?", BOTH, RESUMABLE | INLINE);
define(Kind.CallIndirect, "call_indirect", "llv*:?", USES_B, RESUMABLE);
define(Kind.CallClosure, "call_closure", "lv*:?", USES_B, RESUMABLE);
define(Kind.Guard, "guard", "i:-", USES_A);
define(Kind.Deoptimize, "deoptimize", ":-", USES_A);

define(Kind.Block, "block", "s*=:?");
define(Kind.If, "if", "i==:?", 0, 2);
define(Kind.AndThen, "and_then", "ii:i");
define(Kind.OrElse, "or_else", "ii:i");
define(Kind.While, "while", "is:-");
define(Kind.Do, "do", "si:-");
define(Kind.For, "for", "iss:-");
define(Kind.Switch, "switch", "ic*:-");
define(Kind.Case, "case", "s:-", USES_A, DEFAULT);
define(Kind.TryCatch, "try_catch", "ss:-", USES_A);
define(Kind.TryFinally, "try_finally", "ss:-");
define(Kind.Scope, "scope", "lv*=:?");
define(Kind.Checkpoint, "checkpoint", "=:?", USES_A);

define(Kind.Break, "break", ":-", USES_A);
define(Kind.Continue, "continue", ":-", USES_A);
define(Kind.Return, "return", "v*:-");
define(Kind.Throw, "throw", "l:-");
define(Kind.Trap, "trap", ":-");

operation(Kind.Add, "add", "==:v", Op.Add, Op.FloatAdd);
operation(Kind.Subtract, "subtract", "==:v", Op.Subtract, Op.FloatSubtract);
operation(Kind.Multiply, "multiply", "==:v", Op.Multiply, Op.FloatMultiply);
operation(Kind.Divide, "divide", "==:v", Op.DivideSigned, Op.FloatDivide);
operation(Kind.DivideUnsigned, "divide_u", "==:I", Op.DivideUnsigned, 0);
operation(Kind.Remainder, "remainder", "==:I", Op.RemainderSigned, 0);
operation(Kind.RemainderUnsigned, "remainder_u", "==:I", Op.RemainderUnsigned, 0);
operation(Kind.And, "and", "==:I", Op.And, 0);
operation(Kind.Or, "or", "==:I", Op.Or, 0);
operation(Kind.Xor, "xor", "==:I", Op.Xor, 0);
operation(Kind.ShiftLeft, "shift_left", "==:I", Op.ShiftLeft, 0);
operation(Kind.ShiftRight, "shift_right", "==:I", Op.ShiftRightSigned, 0);
operation(Kind.ShiftRightUnsigned, "shift_right_u", "==:I", Op.ShiftRightUnsigned, 0);
operation(Kind.RotateLeft, "rotate_left", "==:I", Op.RotateLeft, 0);
operation(Kind.RotateRight, "rotate_right", "==:I", Op.RotateRight, 0);
operation(Kind.Minimum, "minimum", "==:F", 0, Op.FloatMinimum);
operation(Kind.Maximum, "maximum", "==:F", 0, Op.FloatMaximum);
operation(Kind.CopySign, "copy_sign", "==:F", 0, Op.FloatCopySign);
operation(Kind.AddChecked, "add_checked", "==:I", Op.CheckedAdd, 0, USES_A);
operation(Kind.SubtractChecked, "subtract_checked", "==:I", Op.CheckedSubtract, 0, USES_A);
operation(Kind.MultiplyChecked, "multiply_checked", "==:I", Op.CheckedMultiply, 0, USES_A);

operation(Kind.Negate, "negate", "=:v", 0, Op.FloatNegate);
operation(Kind.Absolute, "absolute", "=:F", 0, Op.FloatAbsolute);
operation(Kind.SquareRoot, "square_root", "=:F", 0, Op.FloatSquareRoot);
operation(Kind.Floor, "floor", "=:F", 0, Op.FloatFloor);
operation(Kind.Ceiling, "ceiling", "=:F", 0, Op.FloatCeiling);
operation(Kind.Truncate, "truncate", "=:F", 0, Op.FloatTruncate);
operation(Kind.Nearest, "nearest", "=:F", 0, Op.FloatNearest);
operation(Kind.LeadingZeros, "leading_zeros", "=:I", Op.LeadingZeros, 0);
operation(Kind.TrailingZeros, "trailing_zeros", "=:I", Op.TrailingZeros, 0);
operation(Kind.PopulationCount, "population_count", "=:I", Op.PopulationCount, 0);
define(Kind.Not, "not", "I:i");

operation(Kind.Equal, "equal", "v<:i", Condition.Equal, Condition.FloatEqual);
operation(Kind.NotEqual, "not_equal", "v<:i", Condition.NotEqual, Condition.FloatNotEqual);
operation(Kind.Less, "less", "v<:i", Condition.Less, Condition.FloatLess);
operation(Kind.LessOrEqual, "less_or_equal", "v<:i", Condition.LessOrEqual, Condition.FloatLessOrEqual);
// The graph has these two for floats with the operands the other way round.
operation(Kind.Greater, "greater", "v<:i", Condition.Greater, Condition.FloatLess);
operation(Kind.GreaterOrEqual, "greater_or_equal", "v<:i", Condition.GreaterOrEqual, Condition.FloatLessOrEqual);
operation(Kind.LessUnsigned, "less_u", "I<:i", Condition.Below, 0);
operation(Kind.LessOrEqualUnsigned, "less_or_equal_u", "I<:i", Condition.BelowOrEqual, 0);
operation(Kind.GreaterUnsigned, "greater_u", "I<:i", Condition.Above, 0);
operation(Kind.GreaterOrEqualUnsigned, "greater_or_equal_u", "I<:i", Condition.AboveOrEqual, 0);

define(Kind.Convert, "convert", "v:v");
define(Kind.ConvertUnsigned, "convert_u", "v:v");
define(Kind.ConvertInRange, "convert_in_range", "F:I");
define(Kind.Reinterpret, "reinterpret", "v:v");
