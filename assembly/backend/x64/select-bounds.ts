// Selects the check of a linear memory's bounds, and what confines an index behind a check.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Type, unsignedBits } from "../../ir/graph/type";
import { LIMIT_COUNT, limitOffset } from "../../model/abi/instance";
import { Instruction, Policy, Tie } from "../machine/instruction";
import { CMP, ConditionCode, LEA, sized, WIDE, withImmediate } from "./forms";
import { isImmediate, OperandSelector } from "./operands";
import { fits32 } from "./place";
import { Shape } from "./shapes";

/** Returns the condition under which the check fails. Registers are read whole, and an I32's upper half is zero. */
export function selectBounds(selector: OperandSelector, check: Node): ConditionCode {
  const index = check.left;
  const bound = check.right;
  const reach = check.immediate;
  const hasLimits = bound.op === Op.MemoryBehind;
  const end = (unsignedBits(index.type, index.immediate) as i64) + reach;
  if (hasLimits && index.isConstant && fits32(end)) {
    const comparison = selector.emit(Shape.CompareImmediate, withImmediate(CMP | WIDE));
    comparison.immediate = end;
    useLimit(selector, comparison, bound, 0);
    return ConditionCode.Below;
  }

  const comparison = selector.emit(Shape.Compare, CMP | WIDE);
  if (hasLimits && reach < (LIMIT_COUNT as i64)) {
    selector.use(comparison, index);
    useLimit(selector, comparison, bound, reach as u32);
    return ConditionCode.Greater;
  }
  if (reach === 1 && !index.isConstant) {
    selector.use(comparison, index);
    selector.useRm(comparison, bound);
    return ConditionCode.AboveOrEqual;
  }

  selector.addOperand(comparison, check.id, Type.I64, Policy.Use);
  if (hasLimits) useLimit(selector, comparison, bound, 0);
  else selector.useRm(comparison, bound);
  const sum = selector.emit(Shape.Unary, LEA | WIDE);
  selector.addOperand(sum, check.id, Type.I64, Policy.Define);
  selector.addresses.matchOffset(index, reach);
  selector.addresses.attach(sum, Policy.Use);
  return ConditionCode.Above;
}

function useLimit(selector: OperandSelector, comparison: Instruction, memory: Node, reach: u32): void {
  selector.addresses.matchOffset(memory, limitOffset(reach));
  selector.addresses.attach(comparison, Policy.Use);
}

export function selectConfinement(selector: OperandSelector, node: Node): void {
  const choice = selector.compute(Shape.Select, 0, node);
  choice.tie = Tie.Either as u8;
  choice.condition = ConditionCode.Below as u8;
  selector.use(choice, node.left, Policy.UseAny);
  selector.useConstant(choice, node.type, 0, Policy.UseAny);
  const form = sized(CMP, node.type);
  const isSmall = isImmediate(node.right);
  const comparison = selector.emit(
    isSmall ? Shape.CompareImmediate : Shape.Compare,
    isSmall ? withImmediate(form) : form,
  );
  selector.use(comparison, node.left);
  if (isSmall) comparison.immediate = node.right.immediate;
  else selector.use(comparison, node.right, Policy.UseAny);
}
