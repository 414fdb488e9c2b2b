// Selects float arithmetic, and conversions from and to floats. The processor's own minimum, maximum and conversions
// treat NaN and values out of range as WebAssembly does.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { isFloat, Type } from "../../ir/graph/type";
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

/** From `FloatAdd` on. */
const BINARY: StaticArray<Form> = [FADD, FSUB, FMUL, FDIV, FMIN, FMAX];
/** From `FloatAbsolute` on. */
const UNARY: StaticArray<Form> = [FABS, FNEG, FSQRT, FRINTN, FRINTM, FRINTP, FRINTZ];
/** From `SignedToFloat` on. */
const CONVERSIONS: StaticArray<Form> = [SCVTF, UCVTF, FCVTZS, FCVTZU, FCVTZS, FCVTZU];

export function selectFloat(selector: OperandSelector, node: Node): void {
  if (node.op === Op.FloatCopySign) selector.computeDirectly(node.op, node, Shape.Expansion);
  else selector.computeDirectly(formOf(node), node);
}

function formOf(node: Node): Form {
  const op = node.op;
  const type = node.type;
  if (op <= Op.FloatMaximum) return scalar(BINARY[op - Op.FloatAdd], type);
  if (op <= Op.FloatTruncate) return scalar(UNARY[op - Op.FloatAbsolute], type);
  if (op === Op.FloatResize) return type === Type.F64 ? FCVT_TO_DOUBLE : FCVT_TO_SINGLE;
  const toFloat = isFloat(type);
  const move = toFloat ? FMOV_FROM_GENERAL : FMOV_TO_GENERAL;
  const form = op === Op.Reinterpret ? move : CONVERSIONS[op - Op.SignedToFloat];
  return toFloat ? scalar(sized(form, node.left.type), type) : scalar(sized(form, type), node.left.type);
}
