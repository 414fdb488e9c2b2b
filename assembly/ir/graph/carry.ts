// The graph spells the carry out of a sum as a comparison: the sum has wrapped if it is below one of its addends.

import { Condition } from "./condition";
import { Node } from "./node";
import { Op } from "./operator";
import { Type } from "./type";

/** The sum of 64 bits whose carry a value is, if there is one. */
export function carryingSum(test: Node): Node | null {
  if (test.op !== Op.Compare || (test.condition !== Condition.Below && test.condition !== Condition.Above)) return null;
  const sum = test.condition === Condition.Below ? test.left : test.right;
  const addend = test.condition === Condition.Below ? test.right : test.left;
  return sum.op === Op.Add && sum.type === Type.I64 && (sum.left === addend || sum.right === addend) ? sum : null;
}
