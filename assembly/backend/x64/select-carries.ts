// Selects sums and differences of 128 bits.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { matchCarryChain } from "../machine/carries";
import { Instruction, Policy, Tie } from "../machine/instruction";
import { ADC, ADD, CMP, Form, SBB, SUB, WIDE, withImmediate } from "./forms";
import { isImmediate, OperandSelector } from "./operands";
import { Shape } from "./shapes";

/** Returns false if the `Add` or `Subtract` is no upper half. */
export function selectCarryChain(selector: OperandSelector, node: Node): bool {
  const chain = matchCarryChain(selector, node);
  if (!chain) return false;
  const adds = node.op === Op.Add;
  const high = emitHalf(selector, adds ? ADC : SBB, chain.highRight);
  const lowNode = chain.low;
  const low = lowNode ? emitHalf(selector, adds ? ADD : SUB, chain.lowRight) : selector.emit(Shape.Apply, CMP | WIDE);
  // Operands come only now, so that constants are loaded in front of both: the `xor` for a 0 would clear the carry.
  selector.define(high, node);
  useOperands(selector, high, chain.highLeft, chain.highRight);
  if (lowNode) {
    selector.define(low, lowNode);
    useOperands(selector, low, chain.lowLeft, chain.lowRight);
  } else {
    selector.use(low, chain.lowLeft);
    selector.useRm(low, chain.lowRight, false);
  }
  return true;
}

/** In no shape that may become a `lea`, which sets no flags. */
function emitHalf(selector: OperandSelector, form: Form, right: Node | null): Instruction {
  const hasImmediate = !right || isImmediate(right);
  const commutes = !hasImmediate && (form === ADD || form === ADC);
  const shape = hasImmediate ? Shape.InPlace : commutes ? Shape.Commutative : Shape.Binary;
  const instruction = selector.emit(shape, hasImmediate ? withImmediate(form | WIDE) : form | WIDE);
  instruction.tie = (commutes ? Tie.Either : Tie.First) as u8;
  return instruction;
}

function useOperands(selector: OperandSelector, instruction: Instruction, left: Node, right: Node | null): void {
  const swaps = instruction.opcode === Shape.Commutative && selector.isInMemory(left) && !selector.isInMemory(right!);
  if (right !== null && selector.isInMemory(swaps ? left : right)) instruction.tie = Tie.First as u8;
  selector.use(instruction, swaps ? right! : left, Policy.UseAny);
  if (instruction.opcode === Shape.InPlace) instruction.immediate = right ? right.immediate : 0;
  else selector.useRm(instruction, swaps ? left : right!, true, instruction.opcode === Shape.Binary);
}
