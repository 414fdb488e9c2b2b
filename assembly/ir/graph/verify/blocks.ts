// Finds the control-flow graph and checks its shape. It shares nothing with the scheduler, whose input it vouches for.

import { allocate } from "../../../support/arena";
import { hasFailed } from "../../../support/failure";
import { Slice, Vector } from "../../../support/vector";
import { Graph } from "../graph";
import { Node } from "../node";
import { BLOCK_END, BLOCK_HEAD, Op } from "../operator";
import { describe, reject } from "./fault";

@unmanaged
export class Block {
  head: Node;
  /** Its place in `Blocks.list`. */
  number: i32;
  /** The node that ends it, or the merge or loop that it runs into. */
  end: Node | null;
  /** In the order of the head's inputs. */
  predecessors: Slice<Block>;
  /** In the order of a fork's outcomes. */
  successors: Slice<Block | null>;
}

@unmanaged
export class Blocks {
  /** In the order of their heads, so each block but the start comes after its first predecessor. */
  list: Vector<Block>;
  private byHead: Slice<Block>;

  static create(graph: Graph): Blocks {
    const blocks = allocate<Blocks>();
    blocks.list = Vector.create<Block>();
    blocks.byHead = Slice.create<Block>(graph.nodes.length);
    return blocks;
  }

  add(head: Node): void {
    const block = allocate<Block>();
    block.head = head;
    block.number = this.list.length;
    block.predecessors = Slice.create<Block>(head.inputCount);
    this.list.push(block);
    this.byHead[head.id] = block;
  }

  /** The node is a head, or has a control edge. */
  of(node: Node): Block {
    const control = node.control;
    return this.byHead[control ? control.id : node.id];
  }
}

export function findBlocks(graph: Graph): Blocks {
  const nodes = graph.nodes;
  const blocks = Blocks.create(graph);
  for (let id = 0; id < nodes.length && !hasFailed(); id++) {
    const node = nodes[id];
    if (node.is(BLOCK_HEAD)) blocks.add(node);
    else if (node.is(BLOCK_END)) close(blocks.of(node), node, countOutcomes(node));
    else if (node.control && node.op !== Op.KeepAlive) {
      const end = blocks.of(node).end;
      if (end) reject(node, `comes after ${describe(end)}, which ends its block`);
    }
  }
  const list = blocks.list;
  for (let i = 0; i < list.length && !hasFailed(); i++) connect(blocks, list[i]);
  for (let i = 0; i < list.length && !hasFailed(); i++) verifyComplete(list[i]);
  return blocks;
}

function close(block: Block, end: Node, successorCount: i32): void {
  const earlier = block.end;
  if (earlier) reject(block.head, `leads to both ${describe(earlier)} and ${describe(end)}`);
  block.end = end;
  block.successors = Slice.create<Block | null>(successorCount);
}

function countOutcomes(end: Node): i32 {
  if (end.op !== Op.Switch) return end.op === Op.Branch ? 2 : 0;
  const table = end.table;
  let highest = table.defaultTarget as u32;
  for (let i = 0; i < table.targets.length; i++) highest = max(highest, table.targets[i] as u32);
  if (table.successorCount > 0 && highest === ((table.successorCount - 1) as u32)) return table.successorCount;
  reject(end, `has ${table.successorCount} successors, but its highest target is ${highest}`);
  return 0;
}

function connect(blocks: Blocks, block: Block): void {
  const head = block.head;
  for (let i = 0; i < head.inputCount; i++) {
    const input = head.input(i);
    const predecessor = blocks.of(input);
    if (input.is(BLOCK_HEAD)) close(predecessor, head, 1);
    const outcome = head.op === Op.Case ? head.index : i32(head.op === Op.IfFalse);
    const successors = predecessor.successors;
    if ((outcome as u32) >= (successors.length as u32)) reject(head, `is no outcome of ${describe(input)}`);
    else if (successors[outcome]) reject(head, `repeats an outcome of ${describe(input)}`);
    else successors[outcome] = block;
    block.predecessors[i] = predecessor;
  }
}

function verifyComplete(block: Block): void {
  const end = block.end;
  if (!end) {
    reject(block.head, "leads nowhere");
    return;
  }
  for (let i = 0; i < block.successors.length; i++) {
    if (block.successors[i]) continue;
    reject(end, `lacks successor ${i}`);
    return;
  }
}
