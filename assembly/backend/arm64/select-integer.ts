// Selects integer arithmetic.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { bitWidth, unsignedBits } from "../../ir/graph/type";
import { FormTable } from "../machine/form-table";
import { TWO_ADDITIONS_LIMIT } from "./assembler";
import {
  ADD,
  AND,
  ASRV,
  bitField,
  CLZ,
  COMPLEMENTED,
  EOR,
  EXTR,
  Field,
  Form,
  LSLV,
  LSRV,
  MADD,
  MSUB,
  ORR,
  REV_32,
  REV_64,
  RORV,
  SBFM,
  SDIV,
  Shift,
  SMULH,
  SUB,
  shifted,
  sized,
  UBFM,
  UDIV,
  UMULH,
} from "./forms";
import { NO_FORM, withArithmeticImmediate, withLogicalImmediate } from "./immediates";
import { OperandSelector } from "./operands";
import { ZERO } from "./registers";
import { selectCarryChain } from "./select-carries";
import { selectIncrement } from "./select-flags";
import { Shape } from "./shapes";

const VARIABLE_SHIFTS = new FormTable()
  .set(Op.ShiftLeft, LSLV)
  .set(Op.ShiftRightSigned, ASRV)
  .set(Op.ShiftRightUnsigned, LSRV);
const LOGICAL = new FormTable().set(Op.And, AND).set(Op.Or, ORR).set(Op.Xor, EOR);

export function selectInteger(selector: OperandSelector, node: Node): void {
  const type = node.type;
  const op = node.op;
  switch (op) {
    case Op.Add:
      if (!selectCarryChain(selector, node) && !selectIncrement(selector, node)) selectAdd(selector, node);
      break;
    case Op.Subtract:
      if (selectCarryChain(selector, node)) break;
      if (isProduct(selector, node.right)) selectProduct(selector, node, MSUB, node.right, node.left);
      else selector.putArithmetic(selector.compute(sized(SUB, type), node), node.left, node.right);
      break;
    case Op.Multiply:
      selectMultiply(selector, node);
      break;
    case Op.And:
    case Op.Or:
    case Op.Xor:
      if (op === Op.Or && selectFunnelShift(selector, node)) break;
      if (!node.right.isConstant || !selectWithMask(selector, node)) selectLogical(selector, node);
      break;
    case Op.ShiftLeft:
    case Op.ShiftRightSigned:
    case Op.ShiftRightUnsigned:
      if (node.right.isConstant) selectConstantShift(selector, node);
      else selector.computeDirectly(sized(VARIABLE_SHIFTS.get(op), type), node);
      break;
    case Op.RotateRight:
      if (node.right.isConstant) selectWithItself(selector, node, bitField(EXTR, type, 0, node.shiftCount));
      else selector.computeDirectly(sized(RORV, type), node);
      break;
    case Op.LeadingZeros:
      selector.computeDirectly(sized(CLZ, type), node);
      break;
    case Op.SwapBytes:
      selector.computeDirectly(bitWidth(type) === 64 ? REV_64 : REV_32, node);
      break;
    case Op.SignExtend8:
    case Op.SignExtend16:
    case Op.SignExtend32:
      selector.computeDirectly(
        bitField(SBFM, type, 0, op === Op.SignExtend8 ? 7 : op === Op.SignExtend16 ? 15 : 31),
        node,
      );
      break;
    case Op.ZeroExtend32:
    case Op.Wrap:
      selector.put(selector.compute(ORR | (ZERO << Field.Left), node), Field.Right, node.left);
      break;
    case Op.MultiplyHighSigned:
    case Op.MultiplyHighUnsigned:
      selector.computeDirectly(op === Op.MultiplyHighSigned ? SMULH : UMULH, node);
      break;
    case Op.DivideSigned:
    case Op.DivideUnsigned:
      selector.computeDirectly(sized(op === Op.DivideSigned ? SDIV : UDIV, type), node);
      break;
    default:
      selector.computeDirectly(0, node, Shape.Expansion);
  }
}

function selectAdd(selector: OperandSelector, node: Node): void {
  const form = sized(ADD, node.type);
  const left = node.left;
  const right = node.right;
  if (right.isConstant && right.immediate > -TWO_ADDITIONS_LIMIT && right.immediate < TWO_ADDITIONS_LIMIT) {
    const whole = withArithmeticImmediate(form, right.immediate);
    if (whole !== NO_FORM) selector.computeFrom(whole, node, left);
    else selector.computeFrom(form, node, left, Shape.AddImmediate).immediate = right.immediate;
  } else if (isProduct(selector, left)) {
    selectProduct(selector, node, MADD, left, right);
  } else if (isProduct(selector, right)) {
    selectProduct(selector, node, MADD, right, left);
  } else {
    const swaps = selector.isShiftedOrExtended(left);
    selector.putArithmetic(selector.compute(form, node), swaps ? right : left, swaps ? left : right);
  }
}

/** @inline */
function isProduct(selector: OperandSelector, node: Node): bool {
  return node.op === Op.Multiply && selector.canFold(node) && !isOneAbovePower(node.right);
}

/** Multiplying by such a constant is one addition. */
function isOneAbovePower(node: Node): bool {
  return node.isConstant && node.immediate > 1 && popcnt(node.immediate - 1) === 1;
}

function selectProduct(selector: OperandSelector, node: Node, form: Form, product: Node, addend: Node): void {
  const instruction = selector.computeFrom(sized(form, node.type), node, product.left);
  selector.putOrZero(instruction, Field.Addend, addend);
  selector.put(instruction, Field.Right, product.right);
}

function selectMultiply(selector: OperandSelector, node: Node): void {
  if (isOneAbovePower(node.right)) {
    selectWithItself(selector, node, shifted(sized(ADD, node.type), Shift.Left, ctz(node.right.immediate - 1) as i32));
  } else {
    selector.computeDirectly(sized(MADD, node.type) | (ZERO << Field.Addend), node);
  }
}

/** The node's left input is both operands. */
function selectWithItself(selector: OperandSelector, node: Node, form: Form): void {
  selector.put(selector.computeFrom(form, node, node.left), Field.Right, node.left);
}

/** The number of bits in a constant of the form `2 ** n - 1`, and 0 for any other node. */
function maskWidth(node: Node): i32 {
  if (!node.isConstant) return 0;
  const bits = unsignedBits(node.type, node.immediate);
  return (bits & (bits + 1)) === 0 ? (popcnt(bits) as i32) : 0;
}

/** Whether one instruction can hold the constant operand of a logical operator. */
function selectWithMask(selector: OperandSelector, node: Node): bool {
  const type = node.type;
  const left = node.left;
  if (isComplement(node)) {
    selector.putShifted(selector.compute(sized(ORR | COMPLEMENTED | (ZERO << Field.Left), type), node), left, true);
    return true;
  }
  const width = node.op === Op.And ? maskWidth(node.right) : 0;
  if (width > 0 && left.op === Op.ShiftRightUnsigned && selector.isShifted(left, false)) {
    const start = left.shiftCount;
    selector.computeFrom(bitField(UBFM, type, start, min(start + width, bitWidth(type)) - 1), node, left.left);
    return true;
  }
  const form = withLogicalImmediate(sized(LOGICAL.get(node.op), type), node.right.immediate);
  if (form !== NO_FORM) selector.computeFrom(form, node, left);
  return form !== NO_FORM;
}

/** Returns false unless the `Or` is `upper << n | lower >> (width - n)`. On x64, `shld` has been measured to be slower. */
function selectFunnelShift(selector: OperandSelector, node: Node): bool {
  const upper = node.left.op === Op.ShiftLeft ? node.left : node.right;
  const lower = node.left.op === Op.ShiftLeft ? node.right : node.left;
  if (upper.op !== Op.ShiftLeft || lower.op !== Op.ShiftRightUnsigned) return false;
  if (!selector.isShifted(upper, false) || !selector.isShifted(lower, false)) return false;
  if (upper.shiftCount + lower.shiftCount !== bitWidth(node.type)) return false;
  const instruction = selector.computeFrom(bitField(EXTR, node.type, 0, lower.shiftCount), node, upper.left);
  selector.put(instruction, Field.Right, lower.left);
  return true;
}

function selectLogical(selector: OperandSelector, node: Node): void {
  const swaps = isFoldableComplement(selector, node.left) || selector.isShifted(node.left, true);
  const right = swaps ? node.left : node.right;
  const complements = isFoldableComplement(selector, right);
  const form = sized(LOGICAL.get(node.op), node.type) | (complements ? COMPLEMENTED : 0);
  const instruction = selector.computeFrom(form, node, swaps ? node.right : node.left);
  selector.putShifted(instruction, complements ? right.left : right, true);
}

/** @inline */
function isComplement(node: Node): bool {
  return node.op === Op.Xor && node.right.equals(-1);
}

function isFoldableComplement(selector: OperandSelector, node: Node): bool {
  return isComplement(node) && selector.canFold(node);
}

/** A shift moves a field of bits, and so does a shift of a masked value, or a right shift of a left one. */
function selectConstantShift(selector: OperandSelector, node: Node): void {
  const type = node.type;
  const count = node.shiftCount;
  const input = node.left;
  const topBit = bitWidth(type) - 1;
  if (node.op === Op.ShiftLeft) {
    const width = input.op === Op.And && selector.canFold(input) ? maskWidth(input.right) : 0;
    const form = bitField(UBFM, type, -count, width > 0 ? min(width - 1, topBit - count) : topBit - count);
    selector.computeFrom(form, node, width > 0 ? input.left : input);
  } else {
    const folds = input.op === Op.ShiftLeft && selector.isShifted(input, false);
    const leftCount = folds ? input.shiftCount : 0;
    const form = bitField(node.op === Op.ShiftRightSigned ? SBFM : UBFM, type, count - leftCount, topBit - leftCount);
    selector.computeFrom(form, node, folds ? input.left : input);
  }
}
