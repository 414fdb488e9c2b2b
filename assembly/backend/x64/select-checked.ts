// Selects arithmetic with an overflow check: one instruction, which sets the overflow flag.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Policy, Tie } from "../machine/instruction";
import { ADD, IMUL, IMUL_IMMEDIATE, SUB, sized, withImmediate } from "./forms";
import { isImmediate, OperandSelector } from "./operands";
import { Shape } from "./shapes";

export function selectChecked(selector: OperandSelector, node: Node): void {
  const op = node.op;
  const form = sized(op === Op.CheckedAdd ? ADD : op === Op.CheckedSubtract ? SUB : IMUL, node.type);
  if (!isImmediate(node.right)) {
    const commutes = op !== Op.CheckedSubtract;
    const instruction = selector.compute(commutes ? Shape.Commutative : Shape.Binary, form, node);
    instruction.tie = (commutes && !selector.isInMemory(node.right) ? Tie.Either : Tie.First) as u8;
    selector.useLow(instruction, node.left, Policy.UseAny);
    selector.useRm(instruction, node.right, true, !commutes);
  } else if (op === Op.CheckedMultiply) {
    const instruction = selector.compute(Shape.Unary, sized(IMUL_IMMEDIATE, node.type), node);
    instruction.immediate = node.right.immediate;
    selector.useRm(instruction, node.left);
  } else {
    const instruction = selector.compute(Shape.InPlace, withImmediate(form), node);
    instruction.immediate = node.right.immediate;
    instruction.tie = Tie.First as u8;
    selector.useLow(instruction, node.left, Policy.UseAny);
  }
}
