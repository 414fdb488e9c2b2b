// Flattens a guard's frame state into the values that its stub saves and the words that describe them.

import { causeOf, functionOf, indexOfValue, pointOf, reasonOf, StatePart } from "../../ir/graph/frame-state";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { VALUE_INDEX_SHIFT } from "../../model/abi/deoptimization";
import { SymbolId } from "../../model/abi/symbol";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";

@unmanaged
export class Deoptimization {
  deoptimizer: SymbolId;
  values: Vector<Node>;
  description: Vector<u32>;

  static describe(check: Node, state: Node): Deoptimization {
    const exit = allocate<Deoptimization>();
    const frames = Vector.create<Node>();
    let outer = state;
    for (; outer.op === Op.FrameState; outer = outer.input(StatePart.Outer)) frames.push(outer);
    exit.deoptimizer = outer.symbol;
    exit.values = Vector.create<Node>();
    exit.values.push(outer.left);
    exit.description = Vector.create<u32>();
    exit.description.push(causeOf(check));
    exit.description.push(reasonOf(check));
    exit.description.push(frames.length);
    while (frames.length > 0) exit.addFrame(frames.pop());
    return exit;
  }

  private addFrame(state: Node): void {
    this.description.push(functionOf(state));
    this.description.push(pointOf(state));
    this.addList(state.input(StatePart.Locals));
    this.addList(state.input(StatePart.Stack));
  }

  private addList(values: Node): void {
    const countAt = this.description.length;
    this.description.push(0);
    this.addValues(values);
    this.description[countAt] = this.description.length - countAt - 1;
  }

  /** Recurses only as deep as the logarithm of the list's length. */
  private addValues(values: Node): void {
    for (let i = 0; i < values.inputCount; i++) {
      const input = values.input(i);
      if (input.op === Op.StateValues) {
        this.addValues(input);
      } else {
        this.values.push(input);
        this.description.push((indexOfValue(values, i) << VALUE_INDEX_SHIFT) | input.type);
      }
    }
  }
}
