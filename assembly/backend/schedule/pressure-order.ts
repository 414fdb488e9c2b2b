// Orders a long block so that fewer floats and vectors are alive at once. A producer for a stack machine writes each result
// as one tree, so what only a later result needs is put off, and holds on to its inputs until then. Here a node moves up
// to where it becomes the last user of a value. It takes that value's place, so no point has more values than before.
// Integers stay: hashes gained nothing from the same, since a spilled integer costs little.

import { Block } from "../../ir/flow/block";
import { Node } from "../../ir/graph/node";
import { BARRIER, INTEGER_BINARY, INTEGER_UNARY, ON_FLOATS, Op } from "../../ir/graph/operator";
import { isWord } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { Schedule } from "./schedule";

/** A shorter block seldom runs out of registers by its own values. */
const LEAST_NODES: i32 = 48;
/** With no more of a block's values alive, the producer's order stands. The other registers are for what comes from outside. */
const MOST_VALUES: i32 = 11;
/** How many nodes may move up at once: one, and inputs that nothing else uses. */
const MOST_MOVED_NODES: i32 = 8;

export function relievePressure(schedule: Schedule): void {
  let order: PressureOrder | null = null;
  for (let i = 0; i < schedule.blocks.length; i++) {
    const block = schedule.blocks[i];
    const isLong = block.lastNode !== null && block.lastNode!.id - block.head.id >= LEAST_NODES;
    if (!isLong || block.hasCalls || countValues(schedule, block) <= MOST_VALUES) continue;
    if (!order) order = PressureOrder.create(schedule);
    order.reorder(block);
  }
}

function countValues(schedule: Schedule, block: Block): i32 {
  let count = 0;
  for (let node = block.lastNode; node !== null; node = schedule.previous[node!.id])
    count += i32(isInVectorRegister(node));
  return count;
}

/** @inline */
function isInVectorRegister(node: Node): bool {
  return !isWord(node.type);
}

/** @inline */
function isArithmetic(node: Node): bool {
  return node.is(INTEGER_BINARY | INTEGER_UNARY | ON_FLOATS) || node.op === Op.Vector;
}

/** What is known of a node of the block at hand. */
@unmanaged
class Entry {
  /** It has no new place yet. */
  isWaiting: bool;
  /** It is in the list of another's `followers`. */
  isFollowing: bool;
  /** Of its value, in any block. */
  usesLeft: i32;
  /** The sum of the ids of its waiting users in this block. With one left, that names it. */
  users: i32;
  /** Nodes that would move up, but for this input. */
  followers: Node | null;
  nextFollower: Node | null;
}

@unmanaged
class PressureOrder {
  private schedule: Schedule;
  /** By node id; null outside the block at hand. */
  private entries: Slice<Entry | null>;
  /** The block's nodes, last first. */
  private original: Vector<Node>;
  /** Nodes that have become the last user of a value. */
  private candidates: Vector<Node>;
  private aliveCount: i32;
  private moved: Vector<Node>;
  private block: Block;
  private epoch: i32;

  static create(schedule: Schedule): PressureOrder {
    const order = allocate<PressureOrder>();
    order.schedule = schedule;
    order.entries = Slice.create<Entry | null>(schedule.graph.nodes.length);
    order.original = Vector.create<Node>();
    order.candidates = Vector.create<Node>();
    order.moved = Vector.create<Node>();
    return order;
  }

  reorder(block: Block): void {
    const original = this.original;
    const previous = this.schedule.previous;
    this.aliveCount = 0;
    for (let phi = block.lastPhi; phi !== null; phi = previous[phi!.id]) {
      this.enter(phi);
      this.aliveCount += i32(isInVectorRegister(phi));
    }
    for (let node = block.lastNode; node !== null; node = previous[node!.id]) {
      this.enter(node).isWaiting = true;
      original.push(node);
    }
    for (let i = 0; i < original.length; i++) this.noteUses(original[i]);
    this.block = block;
    this.epoch = block.head.id;
    block.lastNode = null;
    for (let i = original.length - 1; i >= 0; i--) {
      const node = original[i];
      if (this.isWaiting(node)) this.place(node);
      // Parameters come in a row that nothing may break.
      if (node.op === Op.Parameter) continue;
      while (this.aliveCount > MOST_VALUES && this.candidates.length > 0) this.tryMoving(this.candidates.pop());
    }
    this.candidates.length = 0;
    for (let phi = block.lastPhi; phi !== null; phi = previous[phi!.id]) this.entries[phi.id] = null;
    while (original.length > 0) this.entries[original.pop().id] = null;
  }

  private enter(node: Node): Entry {
    const entry = allocate<Entry>();
    entry.usesLeft = node.useCount;
    this.entries[node.id] = entry;
    return entry;
  }

  private noteUses(user: Node): void {
    for (let i = 0; i < user.inputCount; i++) {
      const entry = this.entries[user.input(i).id];
      if (entry) entry.users += user.id;
    }
  }

  @inline
  private isWaiting(node: Node): bool {
    const entry = this.entries[node.id];
    return entry !== null && entry.isWaiting;
  }

  private place(node: Node): void {
    const entry = this.entries[node.id]!;
    entry.isWaiting = false;
    this.schedule.previous[node.id] = this.block.lastNode;
    this.schedule.epochs[node.id] = this.epoch;
    this.block.lastNode = node;
    if (entry.usesLeft > 0 && isInVectorRegister(node)) this.aliveCount++;
    if (node.is(BARRIER)) this.epoch = node.id;
    for (let i = 0; i < node.inputCount; i++) {
      const input = this.entries[node.input(i).id];
      if (!input) continue;
      if (--input.usesLeft === 0 && isInVectorRegister(node.input(i))) this.aliveCount--;
      input.users -= node.id;
    }
    for (let i = 0; i < node.inputCount; i++) this.proposeLastUser(node.input(i));
    for (let follower = entry.followers; follower !== null; follower = this.entries[follower!.id]!.nextFollower) {
      this.entries[follower.id]!.isFollowing = false;
      this.candidates.push(follower);
    }
    this.proposeLastUser(node);
  }

  private proposeLastUser(value: Node): void {
    const entry = this.entries[value.id];
    if (!entry || entry.usesLeft !== 1 || entry.users === 0) return;
    const user = this.schedule.graph.nodes[entry.users];
    if (isArithmetic(user) && isInVectorRegister(user) && isInVectorRegister(value)) this.candidates.push(user);
  }

  private tryMoving(node: Node): void {
    if (!this.isWaiting(node) || this.entries[node.id]!.isFollowing) return;
    const moved = this.moved;
    moved.length = 0;
    moved.push(node);
    for (let i = 0; i < moved.length; i++) {
      for (let j = 0; j < moved[i].inputCount; j++) {
        const input = moved[i].input(j);
        if (!this.isWaiting(input)) continue;
        if (moved.length === MOST_MOVED_NODES || !this.mayComeAlong(input)) {
          this.follow(node, input);
          return;
        }
        moved.push(input);
      }
    }
    while (moved.length > 0) this.place(moved.pop());
  }

  /** Loads with no barrier between them read the same in any order, and trap alike. */
  private mayComeAlong(input: Node): bool {
    if (input.useCount !== 1) return false;
    return isArithmetic(input) || (input.op === Op.LoadMemory && this.schedule.epochs[input.id] === this.epoch);
  }

  private follow(node: Node, input: Node): void {
    const entry = this.entries[node.id]!;
    const leader = this.entries[input.id]!;
    entry.isFollowing = true;
    entry.nextFollower = leader.followers;
    leader.followers = node;
  }
}
