// The one table of the kinds of node. The validator checks trees by it, and the build writes C's builder from it.
//
// A kind's typing lists its children, a colon, and its own type, one letter each:
//   i  i32      l  i64      I  an integer      F  a float      n  a number      r  a reference      p  an i64 or a reference
//   x  the type of contexts      e  that of exceptions      v  any value      -  no value      ?  a value or none
//   =  the node's own type      <  the first child's type      s  a statement      c  a case
// `*` repeats the letter before it any number of times. Any node serves as a statement, and its value is dropped.

import { DEFAULT, HOLDS_REFERENCES, IMMUTABLE, Kind, RESUMABLE, TAIL, VARIADIC } from "./format";

/** Which of a node's fields a kind uses, as a bit each. The others must be 0. */
export const USES_A: i32 = 1;
export const USES_B: i32 = 2;
const BOTH: i32 = USES_A | USES_B;

export class KindRow {
  constructor(
    readonly kind: Kind,
    readonly name: string,
    readonly typing: string,
    readonly fields: i32,
    readonly mostFlags: i32,
  ) {}
}

function row(kind: Kind, name: string, typing: string, fields: i32 = 0, mostFlags: i32 = 0): KindRow {
  return new KindRow(kind, name, typing, fields, mostFlags);
}

export function allKinds(): KindRow[] {
  return [
    row(Kind.Constant, "constant", ":v", BOTH),
    row(Kind.Get, "get", ":v", USES_A),
    row(Kind.Set, "set", "v:-", USES_A),
    row(Kind.Memory, "memory", ":l"),
    row(Kind.Load, "load", "p:v", BOTH, 6),
    row(Kind.Store, "store", "pv:-", BOTH, 6),
    row(Kind.Select, "select", "i==:v"),
    row(Kind.Function, "function", ":l", USES_A),
    row(Kind.Context, "context", ":x", USES_A),
    row(Kind.GetSlot, "get_slot", ":v", BOTH, IMMUTABLE),
    row(Kind.SetSlot, "set_slot", "v:-", BOTH),
    row(Kind.Closure, "closure", "x:x", USES_A),
    row(Kind.StackSlot, "stack_slot", ":l", BOTH, HOLDS_REFERENCES),
    row(Kind.Record, "record", "vv*:p", BOTH),
    row(Kind.Address, "address", "r:l"),

    row(Kind.Call, "call", "xv*:?", BOTH, TAIL),
    row(Kind.CallIndirect, "call_indirect", "lxv*:?", USES_B, TAIL),
    row(Kind.CallClosure, "call_closure", "xv*:?", USES_B, TAIL),
    row(Kind.Guard, "guard", "i:-", USES_A),
    row(Kind.Deoptimize, "deoptimize", ":-", USES_A),
    row(Kind.CallC, "call_c", "lv*:?", BOTH, RESUMABLE | VARIADIC),

    row(Kind.Block, "block", "s*=:?"),
    row(Kind.If, "if", "i==:?", 0, 2),
    row(Kind.AndThen, "and_then", "ii:i"),
    row(Kind.OrElse, "or_else", "ii:i"),
    row(Kind.While, "while", "is:-"),
    row(Kind.Do, "do", "si:-"),
    row(Kind.For, "for", "iss:-"),
    row(Kind.Switch, "switch", "ic*:-"),
    row(Kind.Case, "case", "s:-", USES_A, DEFAULT),
    row(Kind.TryCatch, "try_catch", "ss:-", USES_A),
    row(Kind.TryFinally, "try_finally", "ss:-"),
    row(Kind.Scope, "scope", "xv*=:?"),
    row(Kind.Checkpoint, "checkpoint", "=:?", USES_A),
    row(Kind.Position, "position", "=:?", BOTH),
    row(Kind.Receive, "receive", "s:-", BOTH),

    row(Kind.Break, "break", ":-", USES_A),
    row(Kind.Continue, "continue", ":-", USES_A),
    row(Kind.Return, "return", "v*:-"),
    row(Kind.Throw, "throw", "e:-"),
    row(Kind.Trap, "trap", ":-"),

    row(Kind.Add, "add", "==:n"),
    row(Kind.Subtract, "subtract", "==:n"),
    row(Kind.Multiply, "multiply", "==:n"),
    row(Kind.Divide, "divide", "==:n"),
    row(Kind.DivideUnsigned, "divide_u", "==:I"),
    row(Kind.Remainder, "remainder", "==:I"),
    row(Kind.RemainderUnsigned, "remainder_u", "==:I"),
    row(Kind.And, "and", "==:I"),
    row(Kind.Or, "or", "==:I"),
    row(Kind.Xor, "xor", "==:I"),
    row(Kind.ShiftLeft, "shift_left", "==:I"),
    row(Kind.ShiftRight, "shift_right", "==:I"),
    row(Kind.ShiftRightUnsigned, "shift_right_u", "==:I"),
    row(Kind.RotateLeft, "rotate_left", "==:I"),
    row(Kind.RotateRight, "rotate_right", "==:I"),
    row(Kind.Minimum, "minimum", "==:F"),
    row(Kind.Maximum, "maximum", "==:F"),
    row(Kind.CopySign, "copy_sign", "==:F"),
    row(Kind.AddChecked, "add_checked", "==:I", USES_A),
    row(Kind.SubtractChecked, "subtract_checked", "==:I", USES_A),
    row(Kind.MultiplyChecked, "multiply_checked", "==:I", USES_A),

    row(Kind.Negate, "negate", "=:n"),
    row(Kind.Absolute, "absolute", "=:F"),
    row(Kind.SquareRoot, "square_root", "=:F"),
    row(Kind.Floor, "floor", "=:F"),
    row(Kind.Ceiling, "ceiling", "=:F"),
    row(Kind.Truncate, "truncate", "=:F"),
    row(Kind.Nearest, "nearest", "=:F"),
    row(Kind.LeadingZeros, "leading_zeros", "=:I"),
    row(Kind.TrailingZeros, "trailing_zeros", "=:I"),
    row(Kind.PopulationCount, "population_count", "=:I"),
    row(Kind.Not, "not", "I:i"),

    row(Kind.Equal, "equal", "v<:i"),
    row(Kind.NotEqual, "not_equal", "v<:i"),
    row(Kind.Less, "less", "n<:i"),
    row(Kind.LessOrEqual, "less_or_equal", "n<:i"),
    row(Kind.Greater, "greater", "n<:i"),
    row(Kind.GreaterOrEqual, "greater_or_equal", "n<:i"),
    row(Kind.LessUnsigned, "less_u", "I<:i"),
    row(Kind.LessOrEqualUnsigned, "less_or_equal_u", "I<:i"),
    row(Kind.GreaterUnsigned, "greater_u", "I<:i"),
    row(Kind.GreaterOrEqualUnsigned, "greater_or_equal_u", "I<:i"),

    row(Kind.Convert, "convert", "n:n"),
    row(Kind.ConvertUnsigned, "convert_u", "n:n"),
    row(Kind.ConvertInRange, "convert_in_range", "F:I"),
    row(Kind.Reinterpret, "reinterpret", "v:v"),
  ];
}
