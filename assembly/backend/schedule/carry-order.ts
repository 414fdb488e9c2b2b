// Brings the upper half of each sum of 128 bits right behind its lower half, where the carry is still in the flags.
// Producers for wasm often write all lower halves of a long sum first, which also keeps every one of them alive.
// A pair that needs no load then moves up to its last input, so that products are summed as they are made.

import { Block } from "../../ir/flow/block";
import { carryingSum } from "../../ir/graph/carry";
import { Node } from "../../ir/graph/node";
import { INTEGER_BINARY, INTEGER_UNARY, Op, UNPLACED } from "../../ir/graph/operator";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { Schedule } from "./schedule";

/** How many nodes may move up with an upper half, as its inputs. */
const MOST_MOVED_INPUTS: i32 = 12;

export function joinCarries(schedule: Schedule): void {
  const nodes = schedule.graph.nodes;
  const order = allocate<CarryOrder>();
  order.schedule = schedule;
  order.upperHalves = Slice.create<Node | null>(nodes.length);
  order.isWaiting = Slice.create<bool>(nodes.length);
  order.groups = Slice.create<i32>(nodes.length);
  order.groupEnds = Vector.create<Node | null>();
  order.original = Vector.create<Node>();
  order.moved = Vector.create<Node>();
  for (let i = 0; i < schedule.blocks.length; i++) order.reorder(schedule.blocks[i]);
}

/** The sum whose carry an addend is, if nothing else uses that carry. */
function lowerHalfBehind(addend: Node): Node | null {
  const isLone = addend.op === Op.ZeroExtend32 && addend.useCount === 1 && addend.left.useCount === 1;
  return isLone ? carryingSum(addend.left) : null;
}

@unmanaged
class CarryOrder {
  schedule: Schedule;
  /** By id of a lower half. */
  upperHalves: Slice<Node | null>;
  /** By id: it belongs to the block at hand, and has no new place yet. */
  isWaiting: Slice<bool>;
  /** The block's nodes, last first. */
  original: Vector<Node>;
  moved: Vector<Node>;
  /** The new order is a row of groups, one for each old place. By id: the group that a node has joined. */
  groups: Slice<i32>;
  /** By group: its last node, from which the others are linked. */
  groupEnds: Vector<Node | null>;
  private block: Block;

  reorder(block: Block): void {
    const original = this.original;
    for (let node = block.lastNode; node !== null; node = this.schedule.previous[node!.id]) {
      original.push(node);
      this.isWaiting[node.id] = true;
      if (node.op === Op.Add) this.noteUpperHalf(node);
    }
    this.block = block;
    this.groupEnds.length = 0;
    for (let group = 0; original.length > 0; group++) {
      const node = original.pop();
      const upper = this.upperHalves[node.id];
      this.groupEnds.push(null);
      if (upper !== null && this.isWaiting[node.id] && this.isWaiting[upper.id]) this.placePair(node, upper, group);
      this.place(node, group, this.schedule.epochs[node.id]);
    }
    this.linkGroups();
  }

  private linkGroups(): void {
    const previous = this.schedule.previous;
    this.block.lastNode = null;
    for (let group = 0; group < this.groupEnds.length; group++) {
      const last = this.groupEnds[group];
      if (!last) continue;
      let first: Node = last;
      while (previous[first.id]) first = previous[first.id]!;
      previous[first.id] = this.block.lastNode;
      this.block.lastNode = last;
    }
  }

  private noteUpperHalf(node: Node): void {
    let lower = lowerHalfBehind(node.right);
    if (!lower) lower = lowerHalfBehind(node.left);
    if (lower) this.upperHalves[lower.id] = node;
  }

  /** Does nothing unless all that the upper half needs can come first. */
  private placePair(lower: Node, upper: Node, ownGroup: i32): void {
    const isRight = lowerHalfBehind(upper.right) === lower;
    const carry = isRight ? upper.right : upper.left;
    if (!this.isWaiting[carry.left.id] || !this.gatherInputs(isRight ? upper.left : upper.right, lower)) return;
    const moved = this.moved;
    moved.push(lower);
    moved.push(carry.left);
    moved.push(carry);
    moved.push(upper);
    const anchor = this.findAnchor();
    const group = anchor ? this.groups[anchor.id] : ownGroup;
    const epoch = this.schedule.epochs[anchor ? anchor.id : lower.id];
    for (let i = 0; i < moved.length; i++) this.place(moved[i], group, epoch);
  }

  /** The input behind which all of `moved` may stand, or null if they had better stay. */
  private findAnchor(): Node | null {
    let anchor: Node | null = null;
    for (let i = 0; i < this.moved.length; i++) {
      const node = this.moved[i];
      if (node.op === Op.LoadMemory) return null;
      for (let j = 0; j < node.inputCount; j++) {
        const input = node.input(j);
        if (input.is(UNPLACED) || input.op === Op.Phi || this.isWaiting[input.id]) continue;
        if (this.schedule.blockOf[input.id] !== this.block) continue;
        if (!anchor || this.groups[input.id] > this.groups[anchor.id]) anchor = input;
      }
    }
    // Parameters and a call's results come in a row that nothing may break.
    return anchor !== null && (anchor.is(INTEGER_BINARY) || anchor.op === Op.LoadMemory) ? anchor : null;
  }

  /** Fills `moved` with the waiting nodes that a value needs, in their order. Returns whether all may precede `lower`. */
  private gatherInputs(value: Node, lower: Node): bool {
    const moved = this.moved;
    moved.length = 0;
    if (this.isWaiting[value.id]) moved.push(value);
    for (let i = 0; i < moved.length; i++) {
      const node = moved[i];
      if (moved.length > MOST_MOVED_INPUTS || !this.mayPrecede(node, lower)) return false;
      for (let j = 0; j < node.inputCount; j++) if (this.isWaiting[node.input(j).id]) moved.push(node.input(j));
    }
    // Each node was pushed again behind every user of its own.
    moved.reverse();
    return true;
  }

  /** Loads with no barrier between them read the same in any order, and trap alike. */
  private mayPrecede(node: Node, lower: Node): bool {
    const epochs = this.schedule.epochs;
    if (node.op === Op.LoadMemory) return epochs[node.id] === epochs[lower.id];
    return (
      node !== lower &&
      (node.is(INTEGER_BINARY | INTEGER_UNARY) || node.op === Op.ZeroExtend32 || node.op === Op.Compare)
    );
  }

  /** Appends a node to a group, unless it has its place. */
  private place(node: Node, group: i32, epoch: i32): void {
    if (!this.isWaiting[node.id]) return;
    this.isWaiting[node.id] = false;
    this.groups[node.id] = group;
    this.schedule.epochs[node.id] = epoch;
    this.schedule.previous[node.id] = this.groupEnds[group];
    this.groupEnds[group] = node;
  }
}
