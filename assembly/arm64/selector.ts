// arm64's instruction selection: hands each node to the file for its kind.

import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Instruction } from "../machine/instruction";
import { OperandSelector } from "./operands";
import { CONVENTION } from "./registers";
import { selectBranch, selectChoice, selectComparison } from "./select-flags";
import { selectFloat } from "./select-float";
import { selectInteger } from "./select-integer";
import { selectLoad, selectStore } from "./select-memory";
import { Shape } from "./shapes";

export class Arm64Selector extends OperandSelector {
  constructor() {
    super(CONVENTION);
  }

  protected selectOperation(node: Node): void {
    switch (node.op) {
      case Op.LoadMemory:
      case Op.Load:
      case Op.LoadImmutable:
        selectLoad(this, node);
        break;
      case Op.StoreMemory:
      case Op.Store:
        selectStore(this, node);
        break;
      case Op.SymbolAddress:
        this.compute(0, node, Shape.SymbolAddress).immediate = node.symbol;
        break;
      case Op.FrameAddress:
        this.compute(0, node, Shape.FrameAddress).displacement = node.index;
        break;
      case Op.Compare:
        selectComparison(this, node);
        break;
      case Op.Select:
        selectChoice(this, node);
        break;
      default:
        if (node.op >= Op.FloatAdd) selectFloat(this, node);
        else selectInteger(this, node);
    }
  }

  protected selectTest(instruction: Instruction, value: Node): void {
    selectBranch(this, instruction, value);
  }

  protected selectSwitch(instruction: Instruction, node: Node): void {
    this.useLow(instruction, node.left);
  }
}
