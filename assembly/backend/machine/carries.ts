// Recognizes the upper half of a sum or a difference of 128 bits, which the graph spells with a comparison:
//
//   low = a + b    high = (c + d) + (low < b)
//   low = a - b    high = (c - d) - (a < b)
//
// A target does each line in two instructions, with the carry in its flags. So the low half is computed where the high is.

import { carryingSum } from "../../ir/graph/carry";
import { Condition } from "../../ir/graph/condition";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Selector } from "./selector";

@unmanaged
export class CarryChain {
  /** Null if the low operands are only compared: for a borrow, or for the carry of a sum that has been made before. */
  low: Node | null;
  lowLeft: Node;
  lowRight: Node;
  highLeft: Node;
  /** Null for 0. */
  highRight: Node | null;
}

/** For an `Add` or a `Subtract`. With a match, the caller must define both halves. */
export function matchCarryChain(selector: Selector, high: Node): CarryChain | null {
  const chain = matchWithCarry(selector, high.op, high.left, high.right);
  return chain || high.op !== Op.Add ? chain : matchWithCarry(selector, high.op, high.right, high.left);
}

/** @inline */
function matchWithCarry(selector: Selector, op: Op, rest: Node, carry: Node): CarryChain | null {
  const isBit = carry.op === Op.ZeroExtend32 && carry.left.op === Op.Compare && carry.left.left.type === Type.I64;
  return !isBit || !selector.canFold(carry) ? null : matchWithTest(selector, op, rest, carry.left);
}

/** A sum with one is an upper half in its own right. */
function isCarry(node: Node): bool {
  return node.op === Op.ZeroExtend32 && carryingSum(node.left) !== null;
}

function matchWithTest(selector: Selector, op: Op, rest: Node, test: Node): CarryChain | null {
  const isBelow = test.condition === Condition.Below;
  if ((!isBelow && test.condition !== Condition.Above) || !selector.canFold(test)) return null;
  const lesser = isBelow ? test.left : test.right;
  const greater = isBelow ? test.right : test.left;
  let low: Node | null = null;
  if (op === Op.Subtract) low = selector.findDelayable(op, lesser, greater, test);
  else if (!carryingSum(test)) return null;
  else if (selector.findDelayable(op, lesser.left, lesser.right, test) === lesser) low = lesser;
  // A use of the low half by the high one would ask for it a second time.
  if (rest === low) low = null;

  const chain = allocate<CarryChain>();
  const foldsRest = rest.op === op && selector.canFold(rest) && !isCarry(rest.left) && !isCarry(rest.right);
  chain.low = low;
  chain.lowLeft = low ? low.left : lesser;
  chain.lowRight = low ? low.right : greater;
  chain.highLeft = foldsRest ? rest.left : rest;
  chain.highRight = !foldsRest ? null : rest.right;
  if (low) selector.takeOver(low);
  return chain;
}
