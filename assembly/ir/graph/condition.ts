// What a comparison asks. Conditions come in pairs that differ in the lowest bit, each the other's exact negation.

export const enum Condition {
  Equal,
  NotEqual,
  Less,
  GreaterOrEqual,
  Greater,
  LessOrEqual,
  Below,
  AboveOrEqual,
  Above,
  BelowOrEqual,
  // The first of each float pair is false when an operand is NaN, so the second is true.
  FloatEqual,
  FloatNotEqual,
  FloatLess,
  FloatNotLess,
  FloatLessOrEqual,
  FloatNotLessOrEqual,
}

/** @inline */
export function negate(condition: Condition): Condition {
  return (condition ^ 1) as Condition;
}

/** @inline */
export function isFloatCondition(condition: Condition): bool {
  return condition >= Condition.FloatEqual;
}

/** The integer condition that gives the same answer for swapped operands. */
export function commute(condition: Condition): Condition {
  if (condition <= Condition.NotEqual) return condition;
  return (((condition - Condition.Less) ^ 2) + Condition.Less) as Condition;
}

/** Decides an integer condition. Sign extension keeps both orders, so this serves 32-bit constants too. */
export function holds(condition: Condition, left: i64, right: i64): bool {
  if (condition & 1) return !holds(negate(condition), left, right);
  switch (condition) {
    case Condition.Equal:
      return left === right;
    case Condition.Less:
      return left < right;
    case Condition.Greater:
      return left > right;
    case Condition.Below:
      return (left as u64) < (right as u64);
    default:
      return (left as u64) > (right as u64);
  }
}
