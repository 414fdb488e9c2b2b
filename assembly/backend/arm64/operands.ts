// Gives instructions their register operands, folding a shift or an extension into the right one where that fits.

import { Node } from "../../ir/graph/node";
import { Op, SHIFTS } from "../../ir/graph/operator";
import { isWord } from "../../ir/graph/type";
import { Instruction } from "../machine/instruction";
import { Selector } from "../machine/selector";
import { Extension, extended, Field, Form, Shift, shifted } from "./forms";
import { INSTANCE, ZERO } from "./registers";
import { Shape } from "./shapes";

const LARGEST_EXTENDED_SHIFT: i32 = 4;

/** How a node extends its left input, if that is all it does. */
function extensionOf(node: Node): Extension {
  switch (node.op) {
    case Op.SignExtend8:
      return Extension.Signed8;
    case Op.SignExtend16:
      return Extension.Signed16;
    case Op.SignExtend32:
      return Extension.Signed32;
    case Op.And:
      if (node.right.equals(0xff)) return Extension.Unsigned8;
      return node.right.equals(0xffff) ? Extension.Unsigned16 : Extension.None;
    default:
      return Extension.None;
  }
}

function shiftOf(op: Op): Shift {
  if (op === Op.ShiftLeft) return Shift.Left;
  if (op === Op.RotateRight) return Shift.RotateRight;
  return op === Op.ShiftRightSigned ? Shift.RightSigned : Shift.RightUnsigned;
}

/** Operands must be put in the order of their fields. */
export abstract class OperandSelector extends Selector {
  /** A new instruction with the node as its result. */
  compute(form: Form, node: Node, shape: Shape = Shape.Plain): Instruction {
    const instruction = this.emit(shape, form);
    instruction.operandFields = 1 << Field.Result;
    this.define(instruction, node);
    return instruction;
  }

  /** A new instruction that takes the node's inputs as they are. */
  computeDirectly(form: Form, node: Node, shape: Shape = Shape.Plain): Instruction {
    const instruction = this.compute(form, node, shape);
    this.put(instruction, Field.Left, node.left);
    if (node.inputCount > 1) this.put(instruction, Field.Right, node.right);
    return instruction;
  }

  /** A new instruction with one register operand. */
  computeFrom(form: Form, node: Node, input: Node, shape: Shape = Shape.Plain): Instruction {
    const instruction = this.compute(form, node, shape);
    this.put(instruction, Field.Left, input);
    return instruction;
  }

  /** The instruction must read no more of the register than the node's type has. */
  put(instruction: Instruction, field: Field, node: Node): void {
    assert(instruction.operandFields >> field === 0);
    instruction.operandFields |= 1 << field;
    this.useLow(instruction, node);
  }

  /** For a field in which register 31 is zero. */
  putOrZero(instruction: Instruction, field: Field, node: Node): void {
    if (node.equals(0) && isWord(node.type)) instruction.form |= ZERO << field;
    else this.put(instruction, field, node);
  }

  @inline
  isShifted(node: Node, mayRotate: bool): bool {
    const op = node.op;
    const isShift = op === Op.RotateRight ? mayRotate : node.is(SHIFTS) && op !== Op.RotateLeft;
    return isShift && node.right.isConstant && this.canFold(node);
  }

  @inline
  isExtended(node: Node): bool {
    return extensionOf(node) !== Extension.None && this.canFold(node);
  }

  /** Whether an addition would rather have this as its right operand. */
  isShiftedOrExtended(node: Node): bool {
    return this.isShifted(node, false) || this.isExtended(node);
  }

  putShifted(instruction: Instruction, node: Node, mayRotate: bool): void {
    const folds = this.isShifted(node, mayRotate);
    if (folds) instruction.form = shifted(instruction.form, shiftOf(node.op), node.shiftCount);
    this.put(instruction, Field.Right, folds ? node.left : node);
  }

  /** Both operands of an addition, a subtraction or a comparison. */
  putArithmetic(instruction: Instruction, left: Node, right: Node): void {
    const isScaled =
      right.op === Op.ShiftLeft && this.isShifted(right, false) && right.shiftCount <= LARGEST_EXTENDED_SHIFT;
    const unscaled = isScaled ? right.left : right;
    if (left.op === Op.InstanceAddress) instruction.form |= INSTANCE << Field.Left;
    else this.putOrZero(instruction, Field.Left, left);
    if (!left.equals(0) && this.isExtended(unscaled)) {
      instruction.form = extended(instruction.form, extensionOf(unscaled), isScaled ? right.shiftCount : 0);
      this.put(instruction, Field.Right, unscaled.left);
    } else {
      this.putShifted(instruction, right, false);
    }
  }
}
