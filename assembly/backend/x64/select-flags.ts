// Selects the comparison in front of a branch, a conditional move or a `setcc`. Each function puts an instruction in
// front that sets the flags, and returns the condition to test.

import { Condition, commute, isFloatCondition } from "../../ir/graph/condition";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Access } from "../../ir/graph/type";
import {
  CMP,
  ConditionCode,
  floatComparison,
  onBytes,
  scalar,
  sized,
  TEST,
  TEST_IMMEDIATE,
  VCMPS,
  withImmediate,
} from "./forms";
import { isImmediate, OperandSelector } from "./operands";
import { isVectorTest } from "./select-vector";
import { Shape } from "./shapes";

/** By `Condition`. Floats are compared right to left, because only "above" is false for NaN. */
const CONDITION_CODES: StaticArray<ConditionCode> = [
  ConditionCode.Equal,
  ConditionCode.NotEqual,
  ConditionCode.Less,
  ConditionCode.GreaterOrEqual,
  ConditionCode.Greater,
  ConditionCode.LessOrEqual,
  ConditionCode.Below,
  ConditionCode.AboveOrEqual,
  ConditionCode.Above,
  ConditionCode.BelowOrEqual,
  ConditionCode.EqualAndOrdered,
  ConditionCode.NotEqualOrUnordered,
  ConditionCode.Above,
  ConditionCode.BelowOrEqual,
  ConditionCode.AboveOrEqual,
  ConditionCode.Below,
];

/** The condition holds if the value is not zero. */
export function selectFlags(selector: OperandSelector, value: Node, isForJump: bool): ConditionCode {
  // A comparison with other users is made again: that is as quick as testing its result.
  if (value.op === Op.Compare && selector.isNear(value)) {
    return selectComparison(selector, value, selector.canFold(value), isForJump);
  }
  if (isVectorTest(value) && selector.canFold(value)) return selector.vectors.selectTest(value);
  compareWithImmediate(selector, Condition.NotEqual, value, 0, true);
  return ConditionCode.NotEqual;
}

/** `mayCover`: the comparison is made only here. */
export function selectComparison(
  selector: OperandSelector,
  node: Node,
  mayCover: bool,
  isForJump: bool,
): ConditionCode {
  const condition = node.condition;
  if (isFloatCondition(condition)) return compareFloats(selector, node, mayCover, isForJump);
  if (isVectorTest(node.left) && condition <= Condition.NotEqual && node.right.equals(0)) {
    const inverts = condition === Condition.Equal;
    if (mayCover && selector.canFold(node.left)) return selector.vectors.selectTest(node.left) ^ i32(inverts);
  }
  if (isImmediate(node.right)) {
    compareWithImmediate(selector, condition, node.left, node.right.index, mayCover);
    return CONDITION_CODES[condition];
  }
  const swaps = mayCover && selector.isInMemory(node.left);
  const instruction = selector.emit(Shape.Compare, sized(CMP, node.left.type));
  selector.useLow(instruction, swaps ? node.right : node.left);
  selector.useRm(instruction, swaps ? node.left : node.right, mayCover);
  return CONDITION_CODES[swaps ? commute(condition) : condition];
}

function compareWithImmediate(
  selector: OperandSelector,
  condition: Condition,
  left: Node,
  right: i32,
  mayCover: bool,
): void {
  if (right === 0 && condition <= Condition.NotEqual && left.op === Op.And && mayCover && selector.canFold(left)) {
    testBits(selector, left);
    return;
  }
  const instruction = selector.emit(Shape.CompareImmediate, withImmediate(sized(CMP, left.type)));
  const isUnsigned = condition <= Condition.NotEqual || condition >= Condition.Below;
  instruction.immediate = right;
  if (right === 0 && condition <= Condition.NotEqual) instruction.condition = ConditionCode.Equal as u8;
  if (mayCover && isUnsigned && (right as u32) <= 0xff && isByteInMemory(selector, left)) {
    instruction.form = onBytes(instruction.form);
    selector.useLoad(instruction, left);
  } else {
    selector.useRm(instruction, left, mayCover);
  }
}

function testBits(selector: OperandSelector, and: Node): void {
  const left = and.left;
  const mask = and.right;
  if (!isImmediate(mask)) {
    const instruction = selector.emit(Shape.Compare, sized(TEST, and.type));
    selector.useLow(instruction, left);
    selector.useRm(instruction, mask);
    return;
  }
  const instruction = selector.emit(Shape.CompareImmediate, sized(TEST_IMMEDIATE, and.type));
  const isByte = isByteInMemory(selector, left);
  instruction.immediate = mask.immediate;
  // A wider load must still fault where only its upper bytes are out of bounds.
  if (isByte || ((mask.immediate as u64) <= 0xff && !selector.isInMemory(left)))
    instruction.form = onBytes(TEST_IMMEDIATE);
  if (isByte) selector.useLoad(instruction, left);
  else selector.useRm(instruction, left);
}

function isByteInMemory(selector: OperandSelector, node: Node): bool {
  return selector.canCover(node) && node.access === Access.Unsigned8;
}

function compareFloats(selector: OperandSelector, node: Node, mayCover: bool, isForJump: bool): ConditionCode {
  const condition = node.condition;
  const type = node.left.type;
  const isEquality = condition <= Condition.FloatNotEqual;
  const isNanTest = isEquality && node.left === node.right;
  const needsMask = isEquality && !isNanTest && !isForJump;
  const instruction = needsMask
    ? selector.emit(Shape.CompareFloatsEqual, scalar(VCMPS, type))
    : selector.emit(Shape.Compare, floatComparison(type));
  selector.use(instruction, isEquality ? node.left : node.right);
  if (needsMask) selector.use(instruction, node.right);
  else selector.useRm(instruction, isEquality ? node.right : node.left, mayCover);
  if (isNanTest) return condition === Condition.FloatEqual ? ConditionCode.NoParity : ConditionCode.Parity;
  if (needsMask) return condition === Condition.FloatEqual ? ConditionCode.NotEqual : ConditionCode.Equal;
  return CONDITION_CODES[condition];
}
