// Selects float arithmetic, and conversions from and to floats. The processor's own minimum, maximum and conversions
// treat NaN and values out of range as WebAssembly does.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { isFloat, Type } from "../../ir/graph/type";
import { FormTable } from "../machine/form-table";
import {
  FABS,
  FADD,
  FCVT_TO_DOUBLE,
  FCVT_TO_SINGLE,
  FCVTZS,
  FCVTZU,
  FDIV,
  FMAX,
  FMIN,
  FMOV_FROM_GENERAL,
  FMOV_TO_GENERAL,
  FMUL,
  FNEG,
  Form,
  FRINTM,
  FRINTN,
  FRINTP,
  FRINTZ,
  FSQRT,
  FSUB,
  SCVTF,
  scalar,
  sized,
  UCVTF,
} from "./forms";
import { OperandSelector } from "./operands";
import { Shape } from "./shapes";

const ARITHMETIC = new FormTable()
  .set(Op.FloatAdd, FADD)
  .set(Op.FloatSubtract, FSUB)
  .set(Op.FloatMultiply, FMUL)
  .set(Op.FloatDivide, FDIV)
  .set(Op.FloatMinimum, FMIN)
  .set(Op.FloatMaximum, FMAX)
  .set(Op.FloatAbsolute, FABS)
  .set(Op.FloatNegate, FNEG)
  .set(Op.FloatSquareRoot, FSQRT)
  .set(Op.FloatNearest, FRINTN)
  .set(Op.FloatFloor, FRINTM)
  .set(Op.FloatCeiling, FRINTP)
  .set(Op.FloatTruncate, FRINTZ);
const CONVERSIONS = new FormTable()
  .set(Op.SignedToFloat, SCVTF)
  .set(Op.UnsignedToFloat, UCVTF)
  .set(Op.FloatToSigned, FCVTZS)
  .set(Op.FloatToUnsigned, FCVTZU)
  .set(Op.SaturateToSigned, FCVTZS)
  .set(Op.SaturateToUnsigned, FCVTZU);

export function selectFloat(selector: OperandSelector, node: Node): void {
  if (node.op === Op.FloatCopySign) selector.computeDirectly(0, node, Shape.Expansion);
  else selector.computeDirectly(formOf(node), node);
}

function formOf(node: Node): Form {
  const op = node.op;
  const type = node.type;
  if (type === node.left.type) return scalar(ARITHMETIC.get(op), type);
  if (op === Op.FloatResize) return type === Type.F64 ? FCVT_TO_DOUBLE : FCVT_TO_SINGLE;
  const toFloat = isFloat(type);
  const move = toFloat ? FMOV_FROM_GENERAL : FMOV_TO_GENERAL;
  const form = op === Op.Reinterpret ? move : CONVERSIONS.get(op);
  return toFloat ? scalar(sized(form, node.left.type), type) : scalar(sized(form, type), node.left.type);
}
