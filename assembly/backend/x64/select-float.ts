// Selects float arithmetic, and conversions from and to floats.

import { Condition } from "../../ir/graph/condition";
import { Node } from "../../ir/graph/node";
import { COMMUTATIVE, Op } from "../../ir/graph/operator";
import { bitWidth, isFloat, Type } from "../../ir/graph/type";
import { FormTable } from "../machine/form-table";
import {
  Form,
  scalar,
  sized,
  VADDS,
  VANDPS,
  VCVTS2S,
  VCVTTS2SI,
  VDIVS,
  VMAXS,
  VMINS,
  VMOVD,
  VMOVD_STORE,
  VMULS,
  VROUNDSD,
  VROUNDSS,
  VSQRTS,
  VSUBS,
  VXORPS,
  WIDE,
} from "./forms";
import { OperandSelector, signBit, useLiteral } from "./operands";
import { Shape } from "./shapes";

const ARITHMETIC = new FormTable()
  .set(Op.FloatAdd, VADDS)
  .set(Op.FloatSubtract, VSUBS)
  .set(Op.FloatMultiply, VMULS)
  .set(Op.FloatDivide, VDIVS);
/** These two make up the immediate of `vround`. */
const ROUNDING_MODES = new FormTable()
  .set(Op.FloatNearest, 0)
  .set(Op.FloatFloor, 1)
  .set(Op.FloatCeiling, 2)
  .set(Op.FloatTruncate, 3);
const NO_INEXACT_EXCEPTION: i32 = 8;

export function selectFloat(selector: OperandSelector, node: Node): void {
  const type = node.type;
  const op = node.op;
  switch (op) {
    case Op.FloatAdd:
    case Op.FloatSubtract:
    case Op.FloatMultiply:
    case Op.FloatDivide: {
      const swaps = node.is(COMMUTATIVE) && selector.isInMemory(node.left) && !node.right.isConstant;
      const instruction = selector.compute(Shape.Ternary, scalar(ARITHMETIC.get(op), type), node);
      selector.use(instruction, swaps ? node.right : node.left);
      selector.useRm(instruction, swaps ? node.left : node.right);
      break;
    }
    case Op.FloatAbsolute:
    case Op.FloatNegate: {
      const instruction = selector.compute(Shape.Ternary, op === Op.FloatNegate ? VXORPS : VANDPS, node);
      selector.use(instruction, node.left);
      useLiteral(instruction, op === Op.FloatNegate ? signBit(type) : ~signBit(type));
      break;
    }
    case Op.FloatSquareRoot:
      selectOnRegisters(selector, node, Shape.FloatUnary, scalar(VSQRTS, type));
      break;
    case Op.FloatResize:
      selectOnRegisters(selector, node, Shape.FloatUnary, scalar(VCVTS2S, node.left.type));
      break;
    case Op.FloatNearest:
    case Op.FloatFloor:
    case Op.FloatCeiling:
    case Op.FloatTruncate: {
      const form = type === Type.F32 ? VROUNDSS : VROUNDSD;
      selectOnRegisters(selector, node, Shape.FloatUnary, form, ROUNDING_MODES.get(op) | NO_INEXACT_EXCEPTION);
      break;
    }
    case Op.FloatToSigned:
      selector.useRm(selector.compute(Shape.Unary, sized(scalar(VCVTTS2SI, node.left.type), type), node), node.left);
      break;
    case Op.Reinterpret:
      selectReinterpret(selector, node);
      break;
    default:
      selectOnRegisters(selector, node, Shape.Expansion, 0);
  }
}

/** `a < b ? a : b` is exactly what `vmins` gives, for zeros and NaNs too, and with the arms swapped what `vmaxs` does. */
export function selectExtreme(selector: OperandSelector, choice: Node): bool {
  const test = choice.left;
  if (test.op !== Op.Compare || (test.condition | 1) !== Condition.FloatNotLess) return false;
  const isNegated = test.condition === Condition.FloatNotLess;
  const ifLess = choice.input(isNegated ? 2 : 1);
  const otherwise = choice.input(isNegated ? 1 : 2);
  const isMinimum = ifLess === test.left && otherwise === test.right;
  if (!isMinimum && !(ifLess === test.right && otherwise === test.left)) return false;
  const instruction = selector.compute(Shape.Ternary, scalar(isMinimum ? VMINS : VMAXS, choice.type), choice);
  selector.use(instruction, ifLess);
  selector.useRm(instruction, otherwise, false);
  return true;
}

function selectOnRegisters(selector: OperandSelector, node: Node, shape: Shape, form: Form, immediate: i32 = 0): void {
  const instruction = selector.compute(shape, form, node);
  instruction.immediate = immediate;
  for (let i = 0; i < node.inputCount; i++) selector.use(instruction, node.input(i));
}

function selectReinterpret(selector: OperandSelector, node: Node): void {
  const width = bitWidth(node.type) === 64 ? WIDE : 0;
  if (isFloat(node.type)) selector.useRm(selector.compute(Shape.Unary, VMOVD | width, node), node.left);
  else selectOnRegisters(selector, node, Shape.Extract, VMOVD_STORE | width);
}
