// Flattens a guard's frame state into the values that its stub saves and the words that describe them.

import {
  causeOf,
  codeOfType,
  functionOf,
  indexOfValue,
  pointOf,
  reasonOf,
  StatePart,
} from "../../ir/graph/frame-state";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { allocatorOf, firstFieldOffset } from "../../ir/graph/record";
import { VALUE_INDEX_SHIFT } from "../../model/abi/deoptimization";
import { SymbolId } from "../../model/abi/symbol";
import { TypeCode } from "../../model/trees/format";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";

@unmanaged
export class Deoptimization {
  deoptimizer: SymbolId;
  values: Vector<Node>;
  description: Vector<u32>;
  /** Each comes behind those that its fields hold. */
  private records: Vector<Node>;

  static describe(check: Node, state: Node): Deoptimization {
    const exit = allocate<Deoptimization>();
    const frames = Vector.create<Node>();
    let outer = state;
    for (; outer.op === Op.FrameState; outer = outer.input(StatePart.Outer)) frames.push(outer);
    exit.deoptimizer = outer.symbol;
    exit.values = Vector.create<Node>();
    exit.values.push(outer.left);
    exit.description = Vector.create<u32>();
    exit.records = Vector.create<Node>();
    exit.description.push(causeOf(check));
    exit.description.push(reasonOf(check));
    exit.description.push(frames.length);
    while (frames.length > 0) exit.addFrame(frames.pop());
    exit.description.push(exit.records.length);
    for (let i = 0; i < exit.records.length; i++) exit.addRecord(exit.records[i]);
    return exit;
  }

  private addFrame(state: Node): void {
    this.description.push(functionOf(state));
    this.description.push(pointOf(state));
    this.addList(state.input(StatePart.Locals));
    this.addList(state.input(StatePart.Stack));
  }

  private addRecord(record: Node): void {
    this.description.push(allocatorOf(record));
    this.description.push(firstFieldOffset(record));
    this.addList(record.left);
  }

  private addList(values: Node): void {
    const countAt = this.description.length;
    this.description.push(0);
    const count = this.addValues(values);
    this.description[countAt] = count;
  }

  /** Returns their number. Recurses only as deep as the logarithm of that. */
  private addValues(values: Node): i32 {
    let count = 0;
    for (let i = 0; i < values.inputCount; i++) {
      const input = values.input(i);
      if (input.op === Op.StateValues) {
        count += this.addValues(input);
        continue;
      }
      const isUnmade = input.op === Op.UnmadeRecord;
      this.description.push(
        (indexOfValue(values, i) << VALUE_INDEX_SHIFT) | (isUnmade ? TypeCode.Unmade : codeOfType(input.type)),
      );
      if (isUnmade) this.description.push(this.placeOf(input));
      else this.values.push(input);
      count++;
    }
    return count;
  }

  /** Records lie inside each other only as deep as escape analysis has rounds. */
  private placeOf(record: Node): i32 {
    for (let i = 0; i < this.records.length; i++) if (this.records[i].immediate === record.immediate) return i;
    this.placeAllIn(record.left);
    this.records.push(record);
    return this.records.length - 1;
  }

  private placeAllIn(values: Node): void {
    for (let i = 0; i < values.inputCount; i++) {
      const input = values.input(i);
      if (input.op === Op.StateValues) this.placeAllIn(input);
      else if (input.op === Op.UnmadeRecord) this.placeOf(input);
    }
  }
}
