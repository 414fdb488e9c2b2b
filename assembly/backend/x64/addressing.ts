// Folds arithmetic into addresses. An index into linear memory wraps at 32 bits and its static offset does not, so
// arithmetic on it folds only where there is no such offset, and only into the `gs` segment, whose 32-bit addressing
// wraps too. That costs a cycle, as the arithmetic would; a plain index does better with the base as a displacement.
// So does one whose known bits show that it cannot wrap. Where a register holds the base, `gs` is not Gyre's to use.

import { possibleBits } from "../../ir/graph/known-bits";
import { Node } from "../../ir/graph/node";
import { LINEAR, ON_OBJECT, Op } from "../../ir/graph/operator";
import { Type, unsignedBits } from "../../ir/graph/type";
import { CLOSED_MEMORY_ADDRESS } from "../../model/abi/instance";
import { symbolIndex } from "../../model/abi/symbol";
import { unset } from "../../support/arena";
import { Instruction, Policy } from "../machine/instruction";
import { Selector } from "../machine/selector";
import { LEA, WIDE } from "./forms";
import { AT_LABEL, fits32, IN_INSTANCE, IN_SEGMENT, MEMORY, SCALE_SHIFT } from "./place";
import { Shape } from "./shapes";

const LARGEST_SCALE_LOGARITHM: i32 = 3;

/** What a symbol's index holds. Only an access behind a check that always fails has a greater offset. */
const MOST_INSTANCE_OFFSET: i64 = symbolIndex(u32.MAX_VALUE);

export function isInstanceOffset(node: Node): bool {
  return node.isConstant && node.immediate >= 0 && node.immediate <= MOST_INSTANCE_OFFSET;
}

export function attachInstance(instruction: Instruction, offset: i32): void {
  instruction.addressing = (MEMORY | AT_LABEL | IN_INSTANCE) as u16;
  instruction.displacement = offset;
}

/** The constant that a 32-bit index adds, or 0. */
function addendOf(index: Node): u64 {
  return index.op === Op.Add && index.right.isConstant ? unsignedBits(Type.I32, index.right.immediate) : 0;
}

/** Holds one address at a time, from a match until it is attached to an instruction. */
export class AddressMatcher {
  selector: Selector = unset<Selector>();
  /** If a register holds the fixed memory's base: the fields of a `Place` that name it. */
  memoryFields: u32 = 0;
  private base: Node | null = null;
  private index: Node | null = null;
  private scaleLogarithm: i32 = 0;
  private displacement: i64 = 0;
  /** The sum is taken modulo 2 ** 32. */
  private wraps: bool = false;

  /** Gives an instruction the address of a load or store. */
  attachAccess(instruction: Instruction, access: Node, policy: Policy = Policy.Use): void {
    if (access.is(ON_OBJECT)) {
      this.attachField(instruction, access, policy);
      return;
    }
    if (access.left.op === Op.InstanceAddress && access.immediate <= MOST_INSTANCE_OFFSET) {
      attachInstance(instruction, access.immediate as i32);
      return;
    }
    this.reset(access.immediate, false);
    if (access.left.op === Op.MemoryBase && this.memoryFields !== 0) {
      this.attachToMemoryRegister(instruction, access.right, policy);
      return;
    }
    if (!access.is(LINEAR)) {
      this.addTerm(access.left, true);
    } else if (this.isBoundedScaling(access.right)) {
      this.addWhole(access.left);
      this.addTerm(access.right, false);
    } else if (access.immediate === 0 && access.left.op === Op.MemoryBase && this.isSum(access.right)) {
      this.wraps = true;
      this.addSum(access.right, true);
      instruction.addressing = IN_SEGMENT as u16;
    } else {
      this.addWhole(access.left);
      this.addWhole(access.right);
    }
    this.attach(instruction, policy);
  }

  private attachToMemoryRegister(instruction: Instruction, index: Node, policy: Policy): void {
    if (this.isBoundedScaling(index) && fits32(this.displacement + (addendOf(index) as i64)))
      this.addTerm(index, false);
    else this.addWhole(index);
    this.attach(instruction, policy);
    // That has taken one register at most.
    if (instruction.base) instruction.index = instruction.base;
    instruction.base = null;
    instruction.addressing |= this.memoryFields as u16;
  }

  /** Beside a base, the rest is summed in 32 bits, so that not even speculation leaves the heap. */
  private attachField(instruction: Instruction, access: Node, policy: Policy): void {
    const selector = this.selector;
    const element = access.elementOffset;
    const isAtZero = access.left.isConstant;
    const sumsFirst = element !== null && !isAtZero;
    this.reset(sumsFirst ? 0 : access.fieldOffset, sumsFirst);
    if (!isAtZero && !sumsFirst) this.addWhole(access.left);
    this.addWhole(access.object);
    if (element !== null && selector.isScaled(element, LARGEST_SCALE_LOGARITHM)) {
      this.index = element.left;
      this.scaleLogarithm = element.shiftCount;
    } else if (element) {
      this.addWhole(element);
    }
    if (isAtZero) selector.noteFaultingAccess(instruction, access);
    if (!sumsFirst) {
      this.attach(instruction, policy);
      return;
    }
    const offset = selector.newTemporary();
    instruction.addressing = MEMORY as u16;
    instruction.displacement = access.fieldOffset;
    instruction.index = selector.addOperand(instruction, offset, Type.I32, policy);
    instruction.base = selector.use(instruction, access.left, policy);
    const sum = selector.emit(Shape.Unary, LEA);
    selector.addOperand(sum, offset, Type.I32, Policy.Define);
    this.attach(sum, Policy.Use);
  }

  /** Whether one `lea` would do the work of an addition and of more besides. `attach` then gives it its address. */
  matchAddition(node: Node): bool {
    this.reset(0, node.type === Type.I32);
    this.addSum(node, true);
    const hasTwoRegisters = this.base !== null && this.index !== null;
    return this.scaleLogarithm > 0 || (hasTwoRegisters && this.displacement !== 0);
  }

  /** The address `value + value * 2 ** scaleLogarithm`. */
  matchMultiple(value: Node, scaleLogarithm: i32): void {
    this.reset(0, value.type === Type.I32);
    this.base = value;
    this.index = value;
    this.scaleLogarithm = scaleLogarithm;
  }

  /** The address `value + offset`, in 64 bits. */
  matchOffset(value: Node, offset: i64): void {
    this.reset(offset, false);
    this.addWhole(value);
  }

  attach(instruction: Instruction, policy: Policy): void {
    const selector = this.selector;
    const base = this.base;
    const index = this.index;
    const displacement = this.displacement;
    instruction.addressing |= (MEMORY | (this.scaleLogarithm << SCALE_SHIFT)) as u16;
    if (index)
      instruction.index = this.wraps
        ? selector.useLow(instruction, index, policy)
        : selector.use(instruction, index, policy);
    if (this.wraps || fits32(displacement)) {
      instruction.displacement = displacement as i32;
      if (base)
        instruction.base = this.wraps
          ? selector.useLow(instruction, base, policy)
          : selector.use(instruction, base, policy);
    } else if (!base) {
      instruction.base = selector.useConstant(instruction, Type.I64, displacement, policy);
    } else {
      const temporary = selector.newTemporary();
      const sum = selector.emit(Shape.Unary, LEA | WIDE);
      instruction.base = selector.addOperand(instruction, temporary, Type.I64, policy);
      selector.addOperand(sum, temporary, Type.I64, Policy.Define);
      sum.addressing = MEMORY as u16;
      sum.base = selector.use(sum, base);
      sum.index = selector.useConstant(sum, Type.I64, displacement);
    }
  }

  @inline
  private reset(displacement: i64, wraps: bool): void {
    this.base = null;
    this.index = null;
    this.scaleLogarithm = 0;
    this.displacement = displacement;
    this.wraps = wraps;
  }

  @inline
  private isSum(node: Node): bool {
    if (node.op !== Op.Add || (node.right.isConstant && !fits32(node.right.immediate))) return false;
    return this.selector.canBypass(node);
  }

  /** Takes both registers if `mayBranch`, and else one. */
  private addSum(sum: Node, mayBranch: bool): void {
    if (sum.right.isConstant) {
      this.displacement += sum.right.immediate;
      this.addTerm(sum.left, mayBranch);
    } else {
      this.addTerm(sum.left, false);
      this.addTerm(sum.right, false);
    }
  }

  private addTerm(term: Node, mayBranch: bool): void {
    let node = term;
    // One step only: chains of additions may be as long as the function.
    if (this.isSum(node) && node.right.isConstant) {
      this.displacement += node.right.immediate;
      node = node.left;
    }
    if (mayBranch && this.isSum(node) && !node.right.isConstant) {
      this.addSum(node, false);
    } else if (!this.index && this.isScaling(node)) {
      this.index = node.left;
      this.scaleLogarithm = node.shiftCount;
    } else {
      this.addWhole(node);
    }
  }

  @inline
  private isScaling(node: Node): bool {
    const isSmallShift =
      node.op === Op.ShiftLeft && node.right.isConstant && node.shiftCount <= LARGEST_SCALE_LOGARITHM;
    return isSmallShift && this.selector.canBypass(node);
  }

  /** Whether an index is a scaled value, plus a constant or not, that is too small to wrap: a look-up in a table. */
  private isBoundedScaling(index: Node): bool {
    const hasAddend = this.isSum(index) && index.right.isConstant;
    const scaled = hasAddend ? index.left : index;
    if (!this.isScaling(scaled) || scaled.type !== Type.I32 || scaled.left.isConstant) return false;
    const addend = hasAddend ? addendOf(index) : 0;
    return (possibleBits(scaled.left) << (scaled.shiftCount as u64)) + addend <= (i32.MAX_VALUE as u64);
  }

  private addWhole(node: Node): void {
    if (node.isConstant) this.displacement += unsignedBits(node.type, node.immediate) as i64;
    else if (node.op === Op.MemoryBase) this.displacement += CLOSED_MEMORY_ADDRESS as i64;
    else if (this.base) this.index = node;
    else this.base = node;
  }
}
