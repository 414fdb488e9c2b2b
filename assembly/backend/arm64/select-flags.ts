// Selects comparisons and their users: branches, `csel` and `cset`.

import { Condition, commute, isFloatCondition } from "../../ir/graph/condition";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { bitWidth, isFloat, unsignedBits } from "../../ir/graph/type";
import { Instruction } from "../machine/instruction";
import {
  ANDS,
  B_CONDITION,
  CBNZ,
  ConditionCode,
  CSEL,
  CSINC,
  conditional,
  FCMP,
  FCMP_ZERO,
  FCSEL,
  Field,
  inverted,
  SUBS,
  scalar,
  sized,
  testingBit,
  withRegisters,
} from "./forms";
import { NO_FORM, withArithmeticImmediate, withLogicalImmediate } from "./immediates";
import { OperandSelector } from "./operands";
import { ZERO } from "./registers";
import { Shape } from "./shapes";

/** By `Condition`. After a comparison with NaN, "minus" and "below or equal" are false. */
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
  ConditionCode.Equal,
  ConditionCode.NotEqual,
  ConditionCode.Minus,
  ConditionCode.Plus,
  ConditionCode.BelowOrEqual,
  ConditionCode.Above,
];

/** Makes a `Branch` or `TrapIf` go ahead if the value is not zero, without the flags where it can. */
export function selectBranch(selector: OperandSelector, instruction: Instruction, value: Node): void {
  const isComparison = isRepeatable(selector, value);
  const condition = isComparison ? value.condition : Condition.NotEqual;
  const tested = isComparison ? value.left : value;
  if (isComparison && (condition > Condition.GreaterOrEqual || !value.right.equals(0))) {
    instruction.form = B_CONDITION | compare(selector, value);
  } else if (condition >= Condition.Less) {
    const ifNegative = testingBit(bitWidth(tested.type) - 1);
    instruction.form = condition === Condition.Less ? ifNegative : inverted(ifNegative);
    selector.useLow(instruction, tested);
  } else {
    branchIfNotZero(selector, instruction, tested);
    if (condition === Condition.Equal) instruction.form = inverted(instruction.form);
  }
}

export function selectChoice(selector: OperandSelector, node: Node): void {
  const type = node.type;
  // `csinc` makes a 1 from the zero register, but only as its right operand.
  const swaps = node.input(1).equals(1);
  const right = node.input(swaps ? 1 : 2);
  const increments = right.equals(1) && !isFloat(type);
  const form = isFloat(type) ? scalar(FCSEL, type) : sized(increments ? CSINC | (ZERO << Field.Right) : CSEL, type);
  const instruction = selector.compute(form, node);
  selector.putOrZero(instruction, Field.Left, node.input(swaps ? 2 : 1));
  if (!increments) selector.putOrZero(instruction, Field.Right, right);
  let condition = ConditionCode.NotEqual;
  if (isRepeatable(selector, node.left)) condition = compare(selector, node.left);
  else compareWithZero(selector, node.left);
  instruction.form = conditional(instruction.form, condition ^ i32(swaps));
}

export function selectComparison(selector: OperandSelector, node: Node): void {
  const instruction = selector.compute(withRegisters(CSINC, 0, ZERO, ZERO), node);
  instruction.form = conditional(instruction.form, compare(selector, node) ^ 1);
}

/** Returns false unless the `Add` adds the outcome of a comparison. */
export function selectIncrement(selector: OperandSelector, node: Node): bool {
  const bit = node.right;
  if (bit.op !== Op.ZeroExtend32 || !selector.canFold(bit) || !isRepeatable(selector, bit.left)) return false;
  const instruction = selector.computeFrom(sized(CSINC, node.type), node, node.left);
  selector.put(instruction, Field.Right, node.left);
  instruction.form = conditional(instruction.form, compare(selector, bit.left) ^ 1);
  return true;
}

/** @inline A comparison with other users is made again: that is as quick as testing its result. */
function isRepeatable(selector: OperandSelector, value: Node): bool {
  return value.op === Op.Compare && selector.isNear(value);
}

function branchIfNotZero(selector: OperandSelector, instruction: Instruction, value: Node): void {
  if (value.op !== Op.And || !selector.canFold(value)) {
    instruction.form = sized(CBNZ, value.type);
    selector.useLow(instruction, value);
  } else if (value.right.isConstant && popcnt(unsignedBits(value.type, value.right.immediate)) === 1) {
    instruction.form = testingBit(ctz(value.right.immediate) as i32);
    selector.useLow(instruction, value.left);
  } else {
    instruction.form = B_CONDITION | ConditionCode.NotEqual;
    compareWithZero(selector, value);
  }
}

/** Puts an instruction in front that sets the flags, and returns the condition to test. */
function compare(selector: OperandSelector, node: Node): ConditionCode {
  const condition = node.condition;
  const left = node.left;
  const right = node.right;
  if (isFloatCondition(condition)) {
    const instruction = selector.emit(Shape.Plain, scalar(right.equals(0) ? FCMP_ZERO : FCMP, left.type));
    selector.put(instruction, Field.Left, left);
    if (!right.equals(0)) selector.put(instruction, Field.Right, right);
  } else if (right.equals(0) && condition <= Condition.NotEqual) {
    compareWithZero(selector, left);
  } else {
    const form = sized(SUBS, left.type);
    const immediateForm = right.isConstant ? withArithmeticImmediate(form, right.immediate) : NO_FORM;
    const swaps = immediateForm === NO_FORM && selector.isShiftedOrExtended(left);
    if (immediateForm !== NO_FORM) selector.put(selector.emit(Shape.Plain, immediateForm | ZERO), Field.Left, left);
    else selector.putArithmetic(selector.emit(Shape.Plain, form | ZERO), swaps ? right : left, swaps ? left : right);
    if (swaps) return CONDITION_CODES[commute(condition)];
  }
  return CONDITION_CODES[condition];
}

/** Only for a test of equality. */
function compareWithZero(selector: OperandSelector, value: Node): void {
  if (value.op !== Op.And || !selector.canFold(value)) {
    const form = withArithmeticImmediate(sized(SUBS, value.type), 0);
    selector.put(selector.emit(Shape.Plain, form | ZERO), Field.Left, value);
    return;
  }
  const form = sized(ANDS, value.type);
  const immediateForm = value.right.isConstant ? withLogicalImmediate(form, value.right.immediate) : NO_FORM;
  const instruction = selector.emit(Shape.Plain, (immediateForm === NO_FORM ? form : immediateForm) | ZERO);
  selector.put(instruction, Field.Left, value.left);
  if (immediateForm === NO_FORM) selector.putShifted(instruction, value.right, true);
}
