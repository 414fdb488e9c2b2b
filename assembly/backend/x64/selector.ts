// x64's instruction selection: hands each node to the file for its kind.

import { Node } from "../../ir/graph/node";
import { ATOMIC, ON_FLOATS, Op } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { CodeModel } from "../../model/code-model";
import { Convention } from "../machine/convention";
import { Instruction, Policy, Tie } from "../machine/instruction";
import { attachInstance, isInstanceOffset } from "./addressing";
import { selectAtomic } from "./atomics";
import { ConditionCode, LEA, sized, WIDE } from "./forms";
import { OperandSelector } from "./operands";
import { HAS_BASE } from "./place";
import { memoryRegisterOf } from "./registers";
import { selectBounds, selectConfinement } from "./select-bounds";
import { selectChecked } from "./select-checked";
import { selectComparison, selectFlags } from "./select-flags";
import { selectExtreme, selectFloat } from "./select-float";
import { selectInteger } from "./select-integer";
import { selectLoad, selectStore } from "./select-memory";
import { isVectorTest } from "./select-vector";
import { Shape } from "./shapes";

export class X64Selector extends OperandSelector {
  constructor(convention: Convention, model: CodeModel) {
    super(convention);
    if (model.hasMemoryRegister) this.addresses.memoryFields = HAS_BASE | memoryRegisterOf(model);
    this.addresses.selector = this;
    this.vectors.selector = this;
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
      case Op.MemoryBehind:
        this.addresses.matchOffset(node.left, node.immediate);
        this.addresses.attach(this.compute(Shape.Unary, sized(LEA, node.type), node), Policy.Use);
        break;
      case Op.SymbolAddress:
        this.compute(Shape.SymbolAddress, 0, node).symbol = node.symbol;
        break;
      case Op.InstanceAddress:
        attachInstance(this.compute(Shape.Unary, LEA | WIDE, node), 0);
        break;
      case Op.Add:
        if (node.left.op !== Op.InstanceAddress || !isInstanceOffset(node.right)) selectInteger(this, node);
        else attachInstance(this.compute(Shape.Unary, LEA | WIDE, node), node.right.index);
        break;
      case Op.FrameAddress:
        this.compute(Shape.FrameAddress, 0, node).displacement = node.index;
        break;
      case Op.Compare: {
        const instruction = this.compute(Shape.SetCondition, 0, node);
        instruction.condition = selectComparison(this, node, true, false) as u8;
        break;
      }
      case Op.Select: {
        if (selectExtreme(this, node)) break;
        const instruction = this.compute(Shape.Select, 0, node);
        instruction.tie = Tie.Either as u8;
        this.useLow(instruction, node.input(1), Policy.UseAny);
        this.useLow(instruction, node.input(2), Policy.UseAny);
        instruction.condition = selectFlags(this, node.left, false) as u8;
        break;
      }
      case Op.Confine:
        selectConfinement(this, node);
        break;
      case Op.Vector:
        if (isVectorTest(node)) {
          const instruction = this.compute(Shape.SetCondition, 0, node);
          instruction.condition = this.vectors.selectTest(node) as u8;
        } else {
          this.vectors.select(node);
        }
        break;
      default:
        if (node.is(ON_FLOATS)) selectFloat(this, node);
        else if (node.is(ATOMIC)) selectAtomic(this, node);
        else selectInteger(this, node);
    }
  }

  protected selectTest(instruction: Instruction, value: Node): void {
    instruction.condition = selectFlags(this, value, true) as u8;
  }

  protected selectOverflow(check: Instruction, node: Node): void {
    check.condition = ConditionCode.Overflow as u8;
    selectChecked(this, node);
  }

  protected selectBounds(check: Instruction, node: Node): void {
    check.condition = selectBounds(this, node) as u8;
  }

  protected selectSwitch(instruction: Instruction, node: Node): void {
    this.addOperand(instruction, this.newTemporary(), Type.I64, Policy.Define);
    this.use(instruction, node.left);
  }
}
