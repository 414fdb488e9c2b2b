// Selects the check of a linear memory's bounds, and what confines an index behind a check.

import { Node } from "../../ir/graph/node";
import { Type, unsignedBits } from "../../ir/graph/type";
import { Instruction, Policy } from "../machine/instruction";
import { ADD, B_CONDITION, ConditionCode, CSEL, conditional, Field, SUBS, sized } from "./forms";
import { NO_FORM, withArithmeticImmediate } from "./immediates";
import { OperandSelector } from "./operands";
import { ZERO } from "./registers";
import { Shape } from "./shapes";

/** Registers are read whole here, so an I32 comes from one of its own, whose upper half is zero. */
export function selectBounds(selector: OperandSelector, check: Instruction, node: Node): void {
  const index = node.left;
  const isByte = node.immediate === 1 && !index.isConstant;
  const comparison = selector.emit(Shape.Plain, sized(SUBS, Type.I64) | ZERO);
  check.form = B_CONDITION | (isByte ? ConditionCode.AboveOrEqual : ConditionCode.Above);
  comparison.operandFields = 1 << Field.Left;
  if (isByte) selector.use(comparison, index);
  else if (!index.isConstant) selector.addOperand(comparison, node.id, Type.I64, Policy.Use);
  else selector.useConstant(comparison, Type.I64, unsignedBits(index.type, index.immediate) + node.immediate);
  selector.put(comparison, Field.Right, node.right);
  if (isByte || index.isConstant) return;

  const form = sized(ADD, Type.I64);
  const immediateForm = withArithmeticImmediate(form, node.immediate);
  const sum = selector.emit(Shape.Plain, immediateForm === NO_FORM ? form : immediateForm);
  sum.operandFields = (1 << Field.Result) | (1 << Field.Left) | (i32(immediateForm === NO_FORM) << Field.Right);
  selector.addOperand(sum, node.id, Type.I64, Policy.Define);
  selector.use(sum, index);
  if (immediateForm === NO_FORM) selector.useConstant(sum, Type.I64, node.immediate);
}

export function selectConfinement(selector: OperandSelector, node: Node): void {
  const choice = conditional(sized(CSEL, node.type) | (ZERO << Field.Right), ConditionCode.Below);
  selector.computeFrom(choice, node, node.left);
  const form = sized(SUBS, node.type);
  const immediateForm = node.right.isConstant ? withArithmeticImmediate(form, node.right.immediate) : NO_FORM;
  const comparison = selector.emit(Shape.Plain, (immediateForm === NO_FORM ? form : immediateForm) | ZERO);
  selector.put(comparison, Field.Left, node.left);
  if (immediateForm === NO_FORM) selector.put(comparison, Field.Right, node.right);
}
