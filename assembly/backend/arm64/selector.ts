// arm64's instruction selection: hands each node to the file for its kind.

import { Node } from "../../ir/graph/node";
import { ATOMIC, ON_FLOATS, Op } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { unset } from "../../support/arena";
import { Slice } from "../../support/vector";
import { MachineCode } from "../machine/code";
import { Instruction, Opcode, Operand, Policy, WideBits } from "../machine/instruction";
import { Schedule } from "../schedule/schedule";
import { selectAtomic } from "./atomics";
import { ADD, B_CONDITION, Field, ORR, WIDE } from "./forms";
import { withArithmeticImmediate } from "./immediates";
import { isWorthHoisting, LoopConstant, MOST_LOOP_CONSTANTS } from "./loop-constants";
import { OperandSelector } from "./operands";
import { CONVENTION, INSTANCE, ZERO } from "./registers";
import { selectBounds, selectConfinement } from "./select-bounds";
import { selectChecked } from "./select-checked";
import { selectBranch, selectChoice, selectComparison } from "./select-flags";
import { selectFloat } from "./select-float";
import { selectInteger } from "./select-integer";
import { selectLoad, selectStore } from "./select-memory";
import { Arm64VectorSelector } from "./select-vector";
import { Shape } from "./shapes";

export class Arm64Selector extends OperandSelector {
  /** By the index of the preheader that makes them, which is selected after its loop. */
  private loopConstants: Slice<LoopConstant | null> = unset<Slice<LoopConstant | null>>();
  private readonly vectors: Arm64VectorSelector = new Arm64VectorSelector();

  constructor() {
    super(CONVENTION);
    this.vectors.selector = this;
    this.barrierTemporaries = 1;
  }

  run(schedule: Schedule): MachineCode {
    this.loopConstants = Slice.create<LoopConstant | null>(schedule.blocks.length);
    return super.run(schedule);
  }

  useConstant(instruction: Instruction, type: Type, bits: i64, policy: Policy = Policy.Use): Operand {
    const constant = isWorthHoisting(this.block.flow, type, bits) ? this.hoist(type, bits, bits) : null;
    if (constant) return this.addOperand(instruction, constant.value, type, policy);
    return super.useConstant(instruction, type, bits, policy);
  }

  useWideConstant(instruction: Instruction, bits: WideBits, policy: Policy): void {
    const isHoisted = isWorthHoisting(this.block.flow, Type.V128, bits.low);
    const constant = isHoisted ? this.hoist(Type.V128, bits.low, bits.high) : null;
    if (constant) this.addOperand(instruction, constant.value, Type.V128, policy);
    else super.useWideConstant(instruction, bits, policy);
  }

  protected selectFallThrough(): void {
    for (let constant = this.loopConstants[this.block.flow.index]; constant !== null; constant = constant!.next) {
      const load = this.emit(Opcode.LoadConstant);
      load.immediate = constant.bits;
      if (constant.upperHalf !== constant.bits) load.wideBits = WideBits.create(constant.bits, constant.upperHalf);
      this.addOperand(load, constant.value, constant.type, Policy.Define);
    }
  }

  protected selectOperation(node: Node): void {
    switch (node.op) {
      case Op.LoadMemory:
      case Op.Load:
      case Op.LoadImmutable:
      case Op.LoadField:
      case Op.LoadConstantField:
        selectLoad(this, node);
        break;
      case Op.StoreMemory:
      case Op.Store:
      case Op.StoreField:
        selectStore(this, node);
        break;
      case Op.AllocateBehind:
        this.computeFrom(withArithmeticImmediate(ADD, node.immediate), node, node.left);
        break;
      case Op.SymbolAddress:
        this.compute(0, node, Shape.SymbolAddress).symbol = node.symbol;
        break;
      case Op.InstanceAddress:
        this.compute(ORR | WIDE | (ZERO << Field.Left) | (INSTANCE << Field.Right), node);
        break;
      case Op.FrameAddress:
        this.compute(0, node, Shape.FrameAddress).displacement = node.index;
        break;
      case Op.Compare:
        selectComparison(this, node);
        break;
      case Op.Select:
        if (node.type === Type.V128) this.vectors.selectChoice(node);
        else selectChoice(this, node);
        break;
      case Op.Confine:
        selectConfinement(this, node);
        break;
      case Op.Vector:
        this.vectors.select(node);
        break;
      default:
        if (node.is(ON_FLOATS)) selectFloat(this, node);
        else if (node.is(ATOMIC)) selectAtomic(this, node);
        else selectInteger(this, node);
    }
  }

  protected selectTest(instruction: Instruction, value: Node): void {
    selectBranch(this, instruction, value);
  }

  protected selectOverflow(check: Instruction, node: Node): void {
    check.form = B_CONDITION | selectChecked(this, node);
  }

  protected selectBounds(check: Instruction, node: Node): void {
    selectBounds(this, check, node);
  }

  protected selectSwitch(instruction: Instruction, node: Node): void {
    this.useLow(instruction, node.left);
  }

  /** Null if the loop has its fill. */
  private hoist(type: Type, bits: i64, upperHalf: i64): LoopConstant | null {
    const preheader = this.block.flow.loop.preheader.index;
    const first = this.loopConstants[preheader];
    let count = 0;
    for (let constant = first; constant !== null; constant = constant!.next) {
      if (constant.type === type && constant.bits === bits && constant.upperHalf === upperHalf) return constant;
      count++;
    }
    if (count === MOST_LOOP_CONSTANTS) return null;
    const added = LoopConstant.create(first, this.newTemporary(), type, bits, upperHalf);
    this.loopConstants[preheader] = added;
    return added;
  }
}
