// Selects arithmetic with an overflow check. No multiplication sets the flags, so its upper half is compared.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { Policy, VirtualRegister } from "../machine/instruction";
import {
  ADDS,
  ConditionCode,
  Extension,
  extended,
  Field,
  Form,
  MADD,
  ORR,
  Shift,
  SMADDL,
  SMULH,
  SUBS,
  shifted,
  sized,
  WIDE,
} from "./forms";
import { NO_FORM, withArithmeticImmediate } from "./immediates";
import { OperandSelector } from "./operands";
import { ZERO } from "./registers";
import { Shape } from "./shapes";

/** Returns the condition that holds after an overflow. */
export function selectChecked(selector: OperandSelector, node: Node): ConditionCode {
  if (node.op === Op.CheckedMultiply) {
    selectProduct(selector, node);
    return ConditionCode.NotEqual;
  }
  const form = sized(node.op === Op.CheckedAdd ? ADDS : SUBS, node.type);
  const immediateForm = node.right.isConstant ? withArithmeticImmediate(form, node.right.immediate) : NO_FORM;
  if (immediateForm !== NO_FORM) selector.computeFrom(immediateForm, node, node.left);
  else selector.computeDirectly(form, node);
  return ConditionCode.Overflow;
}

/** Instructions are made last first. */
function selectProduct(selector: OperandSelector, node: Node): void {
  const wide = selector.newTemporary();
  if (node.type === Type.I64) {
    compare(selector, shifted(SUBS | WIDE, Shift.RightSigned, 63), wide, node.id);
    selector.computeDirectly(MADD | WIDE | (ZERO << Field.Addend), node);
  } else {
    const low = selector.compute(ORR | (ZERO << Field.Left), node);
    low.operandFields |= 1 << Field.Right;
    selector.addOperand(low, wide, Type.I64, Policy.Use);
    compare(selector, extended(SUBS | WIDE, Extension.Signed32, 0), wide, wide);
  }
  const product = selector.emit(Shape.Plain, node.type === Type.I64 ? SMULH : SMADDL | (ZERO << Field.Addend));
  product.operandFields = 1 << Field.Result;
  selector.addOperand(product, wide, Type.I64, Policy.Define);
  selector.put(product, Field.Left, node.left);
  selector.put(product, Field.Right, node.right);
}

function compare(selector: OperandSelector, form: Form, left: VirtualRegister, right: VirtualRegister): void {
  const instruction = selector.emit(Shape.Plain, form | ZERO);
  instruction.operandFields = (1 << Field.Left) | (1 << Field.Right);
  selector.addOperand(instruction, left, Type.I64, Policy.Use);
  selector.addOperand(instruction, right, Type.I64, Policy.Use);
}
