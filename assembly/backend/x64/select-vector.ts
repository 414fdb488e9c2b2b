// Makes the instruction for each step of a vector recipe, with a load or a literal as its r/m where that fits.

import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { VectorOp, vectorOperationOf } from "../../ir/graph/vector-operations";
import { Instruction, Policy, Tie } from "../machine/instruction";
import { Argument, Mnemonic, Step } from "../machine/recipes";
import { VectorSelector } from "../machine/vector-selector";
import { AddressMatcher } from "./addressing";
import { ConditionCode, IMMEDIATE_8 } from "./forms";
import { AT_LABEL, MEMORY } from "./place";
import { Shape } from "./shapes";
import { LANE_STORES, Layout } from "./vector-forms";
import { X64Recipes } from "./vector-recipes";

/** By `Layout`. */
const SHAPES: StaticArray<Shape> = [
  Shape.Unary,
  Shape.Ternary,
  Shape.Ternary,
  Shape.ResultInExtra,
  Shape.Extract,
  Shape.Accumulate,
  Shape.Compare,
];

/** @inline Whether the node's recipe leaves its answer in the flags. */
export function isVectorTest(node: Node): bool {
  return node.op === Op.Vector && (node.index === VectorOp.AnyTrue || vectorOperationOf(node).name === "all_true");
}

export class X64VectorSelector extends VectorSelector {
  constructor(private readonly addresses: AddressMatcher) {
    super(new X64Recipes());
  }

  /** Sets the flags, and returns the condition under which the test holds. */
  selectTest(node: Node): ConditionCode {
    this.select(node);
    return node.index === VectorOp.AnyTrue ? ConditionCode.NotEqual : ConditionCode.Equal;
  }

  /** Stores a lane straight from its vector, if the store's value is one. */
  selectLaneStore(store: Node, bytes: i32): bool {
    const value = store.lastInput;
    const operation = vectorOperationOf(value);
    const isLane = operation.hasLane && value.type !== Type.V128 && operation.laneBytes === bytes;
    if (!isLane || !this.selector.canFold(value)) return false;
    const instruction = this.selector.emit(Shape.Apply, LANE_STORES[ctz(bytes)]);
    instruction.immediate = value.variant;
    this.selector.use(instruction, value.left);
    this.addresses.attachAccess(instruction, store);
    return true;
  }

  protected selectStep(step: Step, immediate: i32): void {
    const mnemonic = step.mnemonic;
    const operands = step.operands;
    const last = operands.length - 1;
    const instruction = this.emit(SHAPES[mnemonic.layout], mnemonic.form);
    const accumulates = mnemonic.layout === Layout.Accumulate;
    const swaps = mnemonic.layout === Layout.Commutative && this.isInMemory(operands[0], mnemonic);
    instruction.immediate = immediate;
    if (accumulates) {
      instruction.tie = Tie.First as u8;
      this.use(instruction, operands[0]);
    }
    if (last > 0) this.use(instruction, operands[swaps ? last : last - 1], accumulates ? Policy.UseLate : Policy.Use);
    this.useRm(instruction, operands[swaps ? 0 : last], mnemonic, accumulates);
  }

  private isInMemory(argument: Argument, mnemonic: Mnemonic): bool {
    return this.coverableLoad(argument, mnemonic.detail) !== null || this.constantOf(argument) !== null;
  }

  private useRm(instruction: Instruction, argument: Argument, mnemonic: Mnemonic, isLate: bool): void {
    const inRegister = isLate ? Policy.UseLate : Policy.Use;
    const load = this.coverableLoad(argument, mnemonic.detail);
    const bits = this.constantOf(argument);
    if (mnemonic.detail === 0) {
      this.use(instruction, argument, inRegister);
    } else if (load) {
      this.selector.cover(instruction, load);
      this.addresses.attachAccess(instruction, load, inRegister);
    } else if (bits !== null && (bits.low | bits.high) !== 0 && !(mnemonic.form & IMMEDIATE_8)) {
      instruction.addressing = (MEMORY | AT_LABEL) as u16;
      instruction.wideBits = bits;
    } else {
      this.use(instruction, argument, isLate ? Policy.UseAnyLate : Policy.UseAny);
    }
  }
}
