// Selects loads and stores. Arithmetic on an index into linear memory wraps at 32 bits, which no addressing mode does,
// so only arithmetic on whole addresses folds.

import { Node } from "../../ir/graph/node";
import { LINEAR, ON_OBJECT, Op } from "../../ir/graph/operator";
import { Access, accessBytes, isFloat, Type, unsignedBits } from "../../ir/graph/type";
import { Instruction, Policy } from "../machine/instruction";
import {
  ADD,
  Extension,
  Field,
  Form,
  LDRSB_W,
  LDRSB_X,
  LDRSH_W,
  LDRSH_X,
  LDRSW,
  LOAD,
  Shift,
  STR_D,
  STR_Q,
  STR_S,
  STR_W,
  STR_X,
  STRB,
  STRH,
  shifted,
  sizeLogarithm,
} from "./forms";
import { OperandSelector } from "./operands";
import { INSTANCE, MEMORY_BASE } from "./registers";
import { Shape } from "./shapes";

/** By the logarithm of the size. */
const STORES: StaticArray<Form> = [STRB, STRH, STR_W, STR_X, STR_Q];

export function selectLoad(selector: OperandSelector, node: Node): void {
  const instruction = selector.emit(Shape.Access, loadForm(node.access, node.type));
  selector.define(instruction, node);
  attachAddress(selector, instruction, node);
}

export function selectStore(selector: OperandSelector, node: Node): void {
  const value = node.lastInput;
  const type = value.type;
  // A float constant is stored from a general register, where it would have been built anyway.
  const isBits = value.isConstant && type !== Type.V128;
  const form = isBits ? STORES[ctz(accessBytes(node.access, type))] : storeForm(node.access, type);
  const instruction = selector.emit(isBits && value.equals(0) ? Shape.StoreZero : Shape.Access, form);
  if (!isBits) selector.useLow(instruction, value);
  else if (!value.equals(0)) selector.useConstant(instruction, Type.I64, unsignedBits(type, value.immediate) as i64);
  attachAddress(selector, instruction, node);
}

function storeForm(access: Access, type: Type): Form {
  if (isFloat(type)) return type === Type.F32 ? STR_S : STR_D;
  return STORES[ctz(accessBytes(access, type))];
}

function loadForm(access: Access, type: Type): Form {
  if (access === Access.Signed8) return type === Type.I64 ? LDRSB_X : LDRSB_W;
  if (access === Access.Signed16) return type === Type.I64 ? LDRSH_X : LDRSH_W;
  return access === Access.Signed32 ? LDRSW : storeForm(access, type) | LOAD;
}

function attachAddress(selector: OperandSelector, instruction: Instruction, access: Node): void {
  instruction.immediate = access.immediate;
  instruction.addressing = Extension.None as u16;
  if (access.is(LINEAR)) {
    attachLinear(selector, instruction, access.left, access.right);
  } else if (access.is(ON_OBJECT)) {
    attachField(selector, instruction, access);
  } else {
    attachWhole(selector, instruction, access.left);
  }
}

/** Beside a base, the rest is summed in 32 bits, so that not even speculation leaves the heap. */
function attachField(selector: OperandSelector, instruction: Instruction, access: Node): void {
  const element = access.elementOffset;
  const scales = element !== null && selector.isScaled(element, sizeLogarithm(instruction.form));
  instruction.immediate = access.fieldOffset;
  if (access.left.isConstant) {
    selector.noteFaultingAccess(instruction, access);
    instruction.base = selector.use(instruction, access.object);
    if (element) attachIndex(selector, instruction, element, scales);
    return;
  }
  instruction.base = selector.use(instruction, access.left);
  if (!element) {
    instruction.index = selector.use(instruction, access.object);
    return;
  }
  const offset = selector.newTemporary();
  instruction.index = selector.addOperand(instruction, offset, Type.I32, Policy.Use);
  const sum = selector.emit(Shape.Plain, shifted(ADD, Shift.Left, scales ? element.shiftCount : 0));
  sum.operandFields = 1 << Field.Result;
  selector.addOperand(sum, offset, Type.I32, Policy.Define);
  selector.put(sum, Field.Left, access.object);
  selector.put(sum, Field.Right, scales ? element.left : element);
}

function attachLinear(selector: OperandSelector, instruction: Instruction, base: Node, index: Node): void {
  if (base.op === Op.MemoryBase) instruction.reservedBase = MEMORY_BASE as u8;
  else instruction.base = selector.use(instruction, base);
  if (index.isConstant) {
    instruction.immediate += unsignedBits(index.type, index.immediate) as i64;
    return;
  }
  const operand = selector.useLow(instruction, index);
  instruction.index = operand;
  if (operand.type === Type.I64) instruction.addressing = Extension.Unsigned32 as u16;
}

function attachWhole(selector: OperandSelector, instruction: Instruction, address: Node): void {
  const hasConstant = address.op === Op.Add && address.right.isConstant && selector.canBypass(address);
  const rest = hasConstant ? address.left : address;
  if (hasConstant) instruction.immediate += address.right.immediate;
  if (rest.op === Op.InstanceAddress) {
    instruction.reservedBase = INSTANCE as u8;
    return;
  }
  if (rest.op === Op.Add && rest.left.op === Op.InstanceAddress && !rest.right.isConstant && selector.canBypass(rest)) {
    instruction.reservedBase = INSTANCE as u8;
    attachIndex(selector, instruction, rest.right, isScaled(selector, rest.right));
    return;
  }
  if (instruction.immediate === 0 && rest.op === Op.Add && selector.canFold(rest)) {
    const index = rest.right;
    instruction.base = selector.use(instruction, rest.left);
    const scales = isScaled(selector, index) && index.shiftCount === sizeLogarithm(instruction.form);
    attachIndex(selector, instruction, index, scales);
  } else {
    instruction.base = selector.use(instruction, rest);
  }
}

function attachIndex(selector: OperandSelector, instruction: Instruction, index: Node, scales: bool): void {
  if (scales) instruction.indexShift = index.shiftCount as u8;
  instruction.index = selector.use(instruction, scales ? index.left : index);
}

function isScaled(selector: OperandSelector, node: Node): bool {
  return node.op === Op.ShiftLeft && node.right.isConstant && selector.canBypass(node);
}
