// Selects integer arithmetic.

import { Node } from "../../ir/graph/node";
import { COMMUTATIVE, Op } from "../../ir/graph/operator";
import { accessBytes } from "../../ir/graph/type";
import { Clobber, Policy, Tie } from "../machine/instruction";
import { inRegister, RegisterClass } from "../machine/location";
import {
  ADD,
  AND,
  ANDN,
  DIV,
  Form,
  IDIV,
  IMUL,
  IMUL_IMMEDIATE,
  IMUL_WIDE,
  LEA,
  LZCNT,
  MOV,
  MOVSX_8,
  MOVSX_16,
  MOVSXD,
  MOVZX_8,
  MOVZX_16,
  MUL_WIDE,
  NEG,
  NOT,
  OR,
  POPCNT,
  RORX,
  SAR,
  SARX,
  SHL,
  SHLX,
  SHR,
  SHRX,
  SUB,
  sized,
  TZCNT,
  withImmediate,
  XOR,
} from "./forms";
import { isImmediate, OperandSelector } from "./operands";
import { RAX, RDX } from "./registers";
import { selectCarryChain } from "./select-carries";
import { Shape } from "./shapes";

/** The form for an operator that can also work on memory, or 0. */
export function arithmeticForm(op: Op): Form {
  if (op === Op.Add) return ADD;
  if (op === Op.Subtract) return SUB;
  return op === Op.And ? AND : op === Op.Or ? OR : op === Op.Xor ? XOR : 0;
}

export function selectInteger(selector: OperandSelector, node: Node): void {
  const type = node.type;
  switch (node.op) {
    case Op.Add:
      if (!selectCarryChain(selector, node)) selectAdd(selector, node);
      break;
    case Op.Subtract:
      if (selectCarryChain(selector, node)) break;
      if (node.left.equals(0)) selectInPlace(selector, node, sized(NEG, type), node.right, 0);
      else selectBinary(selector, node, SUB);
      break;
    case Op.Multiply:
      selectMultiply(selector, node);
      break;
    case Op.And:
      selectAnd(selector, node);
      break;
    case Op.Or:
    case Op.Xor:
      if (isComplement(node)) selectInPlace(selector, node, sized(NOT, type), node.left, 0);
      else selectBinary(selector, node, arithmeticForm(node.op));
      break;
    case Op.ShiftLeft:
      selectShift(selector, node, SHL, SHLX);
      break;
    case Op.ShiftRightSigned:
      selectShift(selector, node, SAR, SARX);
      break;
    case Op.ShiftRightUnsigned:
      selectShift(selector, node, SHR, SHRX);
      break;
    case Op.RotateLeft:
    case Op.RotateRight:
      selectRotate(selector, node);
      break;
    case Op.LeadingZeros:
      selectUnary(selector, node, sized(LZCNT, type));
      break;
    case Op.TrailingZeros:
      selectUnary(selector, node, sized(TZCNT, type));
      break;
    case Op.PopulationCount:
      selectUnary(selector, node, sized(POPCNT, type));
      break;
    case Op.SwapBytes:
      selectSwap(selector, node);
      break;
    case Op.SignExtend8:
      selectExtension(selector, node, sized(MOVSX_8, type), 1);
      break;
    case Op.SignExtend16:
      selectExtension(selector, node, sized(MOVSX_16, type), 2);
      break;
    case Op.SignExtend32:
      selectExtension(selector, node, MOVSXD, 4);
      break;
    case Op.ZeroExtend32:
    case Op.Wrap:
      selectExtension(selector, node, MOV, 4);
      break;
    case Op.MultiplyHighSigned:
    case Op.MultiplyHighUnsigned:
      selectWide(selector, node, Shape.MultiplyWide, node.op === Op.MultiplyHighSigned ? IMUL_WIDE : MUL_WIDE);
      break;
    default:
      selectWide(
        selector,
        node,
        Shape.Divide,
        node.op === Op.DivideSigned || node.op === Op.RemainderSigned ? IDIV : DIV,
      );
  }
}

function selectAdd(selector: OperandSelector, node: Node): void {
  if (selector.addresses.matchAddition(node)) {
    selector.addresses.attach(selector.compute(Shape.Unary, sized(LEA, node.type), node), Policy.Use);
  } else if (isImmediate(node.right)) {
    const instruction = selector.compute(Shape.AddImmediate, withImmediate(sized(ADD, node.type)), node);
    instruction.immediate = node.right.immediate;
    selector.useLow(instruction, node.left, Policy.UseAny);
  } else {
    selectBinary(selector, node, ADD);
  }
}

function selectBinary(selector: OperandSelector, node: Node, operation: Form): void {
  const form = sized(operation, node.type);
  if (isImmediate(node.right)) {
    selectInPlace(selector, node, withImmediate(form), node.left, node.right.immediate);
    return;
  }
  const commutes = node.is(COMMUTATIVE);
  const swaps = commutes && selector.isInMemory(node.left) && !selector.isInMemory(node.right);
  const right = swaps ? node.left : node.right;
  const isInMemory = selector.isInMemory(right);
  const shape = operation === ADD && !isInMemory ? Shape.Add : commutes ? Shape.Commutative : Shape.Binary;
  const instruction = selector.compute(shape, form, node);
  if (shape !== Shape.Add) instruction.tie = (commutes && !isInMemory ? Tie.Either : Tie.First) as u8;
  selector.useLow(instruction, swaps ? node.right : node.left, Policy.UseAny);
  selector.useRm(instruction, right, true, !commutes);
}

function selectInPlace(selector: OperandSelector, node: Node, form: Form, input: Node, immediate: i64): void {
  const instruction = selector.compute(Shape.InPlace, form, node);
  instruction.immediate = immediate;
  instruction.tie = Tie.First as u8;
  selector.useLow(instruction, input, Policy.UseAny);
}

function selectSwap(selector: OperandSelector, node: Node): void {
  const instruction = selector.compute(Shape.SwapBytes, sized(MOV, node.type), node);
  instruction.tie = Tie.First as u8;
  selector.useLow(instruction, node.left, Policy.UseAny);
}

function selectUnary(selector: OperandSelector, node: Node, form: Form, immediate: i64 = 0): void {
  const instruction = selector.compute(Shape.Unary, form, node);
  instruction.immediate = immediate;
  selector.useRm(instruction, node.left);
}

/** The form reads only so many bytes, which must be all that a load would have read. */
function selectExtension(selector: OperandSelector, node: Node, form: Form, bytes: i32): void {
  const input = node.left;
  const instruction = selector.compute(Shape.Unary, form, node);
  if (selector.canCover(input) && accessBytes(input.access, input.type) === bytes) selector.useLoad(instruction, input);
  else selector.useLow(instruction, input, Policy.UseAny);
}

function selectMultiply(selector: OperandSelector, node: Node): void {
  const factor = node.right;
  if (factor.equals(3) || factor.equals(5) || factor.equals(9)) {
    selector.addresses.matchMultiple(node.left, ctz(factor.index - 1));
    selector.addresses.attach(selector.compute(Shape.Unary, sized(LEA, node.type), node), Policy.Use);
  } else if (isImmediate(factor)) {
    selectUnary(selector, node, sized(IMUL_IMMEDIATE, node.type), factor.immediate);
  } else {
    selectBinary(selector, node, IMUL);
  }
}

function selectAnd(selector: OperandSelector, node: Node): void {
  const left = node.left;
  const right = node.right;
  const complement = isComplement(left) ? left : right;
  if (right.equals(0xff)) {
    selectExtension(selector, node, MOVZX_8, 1);
  } else if (right.equals(0xffff)) {
    selectExtension(selector, node, MOVZX_16, 2);
  } else if (right.equals(0xffff_ffff)) {
    selectExtension(selector, node, MOV, 4);
  } else if (right.isConstant && right.immediate >>> 32 === 0) {
    // The 32-bit form clears the upper half, and takes any 32-bit mask.
    selectInPlace(selector, node, withImmediate(AND), left, right.immediate);
  } else if (isComplement(complement) && !right.isConstant && selector.canFold(complement)) {
    const instruction = selector.compute(Shape.Ternary, sized(ANDN, node.type), node);
    selector.useLow(instruction, complement.left);
    selector.useRm(instruction, complement === left ? right : left);
  } else {
    selectBinary(selector, node, AND);
  }
}

function isComplement(node: Node): bool {
  return node.op === Op.Xor && node.right.equals(-1);
}

function selectShift(selector: OperandSelector, node: Node, byImmediate: Form, byRegister: Form): void {
  if (node.right.isConstant) {
    selectInPlace(selector, node, sized(byImmediate, node.type), node.left, node.shiftCount);
    return;
  }
  const instruction = selector.compute(Shape.Ternary, sized(byRegister, node.type), node);
  selector.useLow(instruction, node.right);
  selector.useRm(instruction, node.left);
}

function selectRotate(selector: OperandSelector, node: Node): void {
  if (node.op === Op.RotateRight && node.right.isConstant) {
    selectUnary(selector, node, sized(RORX, node.type), node.shiftCount);
    return;
  }
  const instruction = selector.compute(Shape.Expansion, 0, node);
  selector.useLow(instruction, node.left);
  selector.useLow(instruction, node.right);
}

/** The instructions that work on rdx and rax. */
function selectWide(selector: OperandSelector, node: Node, shape: Shape, form: Form): void {
  const isQuotient = node.op === Op.DivideSigned || node.op === Op.DivideUnsigned;
  const instruction = selector.emit(shape, sized(form, node.type));
  instruction.clobber = Clobber.Arithmetic as u8;
  selector.defineFixed(instruction, node, inRegister(RegisterClass.General, isQuotient ? RAX : RDX));
  const low: Node | null =
    shape !== Shape.MultiplyWide ? null : selector.findDelayable(Op.Multiply, node.left, node.right, null);
  if (low) {
    selector.defineFixed(instruction, low, inRegister(RegisterClass.General, RAX));
    selector.takeOver(low);
  }
  const swaps = shape === Shape.MultiplyWide && node.right.isConstant;
  selector.useFixed(instruction, swaps ? node.right : node.left, inRegister(RegisterClass.General, RAX));
  selector.useLow(instruction, swaps ? node.left : node.right, Policy.UseAnyLate);
}
