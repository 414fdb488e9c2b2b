// The graph's operator or condition for each kind of node that computes, by the type of its operands.

import { Condition } from "../../ir/graph/condition";
import { Op } from "../../ir/graph/operator";
import { Kind } from "../../model/trees/format";

/** Two bytes for each kind. */
const OPERATIONS: usize = memory.data(2 * (Kind.Reinterpret + 1));

/** An `Op` or a `Condition`. */
export function operationOf(kind: Kind, onFloats: bool): i32 {
  return load<u8>(OPERATIONS + 2 * kind + i32(onFloats));
}

function define(kind: Kind, onIntegers: i32, onFloats: i32): void {
  store<u8>(OPERATIONS + 2 * kind, onIntegers);
  store<u8>(OPERATIONS + 2 * kind + 1, onFloats);
}

define(Kind.Add, Op.Add, Op.FloatAdd);
define(Kind.Subtract, Op.Subtract, Op.FloatSubtract);
define(Kind.Multiply, Op.Multiply, Op.FloatMultiply);
define(Kind.Divide, Op.DivideSigned, Op.FloatDivide);
define(Kind.DivideUnsigned, Op.DivideUnsigned, 0);
define(Kind.Remainder, Op.RemainderSigned, 0);
define(Kind.RemainderUnsigned, Op.RemainderUnsigned, 0);
define(Kind.And, Op.And, 0);
define(Kind.Or, Op.Or, 0);
define(Kind.Xor, Op.Xor, 0);
define(Kind.ShiftLeft, Op.ShiftLeft, 0);
define(Kind.ShiftRight, Op.ShiftRightSigned, 0);
define(Kind.ShiftRightUnsigned, Op.ShiftRightUnsigned, 0);
define(Kind.RotateLeft, Op.RotateLeft, 0);
define(Kind.RotateRight, Op.RotateRight, 0);
define(Kind.Minimum, 0, Op.FloatMinimum);
define(Kind.Maximum, 0, Op.FloatMaximum);
define(Kind.CopySign, 0, Op.FloatCopySign);
define(Kind.AddChecked, Op.CheckedAdd, 0);
define(Kind.SubtractChecked, Op.CheckedSubtract, 0);
define(Kind.MultiplyChecked, Op.CheckedMultiply, 0);
define(Kind.Negate, 0, Op.FloatNegate);
define(Kind.Absolute, 0, Op.FloatAbsolute);
define(Kind.SquareRoot, 0, Op.FloatSquareRoot);
define(Kind.Floor, 0, Op.FloatFloor);
define(Kind.Ceiling, 0, Op.FloatCeiling);
define(Kind.Truncate, 0, Op.FloatTruncate);
define(Kind.Nearest, 0, Op.FloatNearest);
define(Kind.LeadingZeros, Op.LeadingZeros, 0);
define(Kind.TrailingZeros, Op.TrailingZeros, 0);
define(Kind.PopulationCount, Op.PopulationCount, 0);
define(Kind.Equal, Condition.Equal, Condition.FloatEqual);
define(Kind.NotEqual, Condition.NotEqual, Condition.FloatNotEqual);
define(Kind.Less, Condition.Less, Condition.FloatLess);
define(Kind.LessOrEqual, Condition.LessOrEqual, Condition.FloatLessOrEqual);
// The graph has these two for floats with the operands the other way round.
define(Kind.Greater, Condition.Greater, Condition.FloatLess);
define(Kind.GreaterOrEqual, Condition.GreaterOrEqual, Condition.FloatLessOrEqual);
define(Kind.LessUnsigned, Condition.Below, 0);
define(Kind.LessOrEqualUnsigned, Condition.BelowOrEqual, 0);
define(Kind.GreaterUnsigned, Condition.Above, 0);
define(Kind.GreaterOrEqualUnsigned, Condition.AboveOrEqual, 0);
