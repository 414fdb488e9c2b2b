// Makes a block of each control head. Blocks come in the order in which the front end filled them.

import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { Graph } from "../graph/graph";
import { Node } from "../graph/node";
import { BLOCK_END, BLOCK_HEAD, Op } from "../graph/operator";
import { Block, ControlFlow } from "./block";

const WORD_SHIFT: i32 = 6;

export function buildControlFlow(graph: Graph): ControlFlow {
  const nodes = graph.nodes;
  const flow = allocate<ControlFlow>();
  const blockOf = Slice.create<Block>(nodes.length);
  const headers = Vector.create<Block>();
  flow.graph = graph;
  flow.blockOf = blockOf;
  const blocks = Vector.create<Block>();
  // Until the blocks are in order, the index of each is the id of its last node. A loop's header goes by its head, and so
  // comes before its back edge even if it was filled later.
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (node.is(BLOCK_HEAD)) {
      blockOf[id] = beginBlock(flow, node);
      if (node.op === Op.Loop) headers.push(blockOf[id]);
      blocks.push(blockOf[id]);
    } else if (node.control) {
      const block = blockOf[node.control!.id];
      blockOf[id] = block;
      if (node.control!.op !== Op.Loop) block.index = id;
      if (node.is(BLOCK_END)) endBlock(block, node);
      else if (node.isCall) block.hasCalls = true;
    }
  }
  orderBlocks(flow, blocks);
  for (let i = 0; i < headers.length; i++) addJump(flow, headers[i], 1);
  return flow;
}

function beginBlock(flow: ControlFlow, head: Node): Block {
  const block = allocate<Block>();
  block.index = head.id;
  block.head = head;
  block.predecessors = Slice.create<Block>(head.inputCount);
  if (head.op === Op.Start) return block;
  if (head.left.is(BLOCK_HEAD)) {
    const forwardCount = head.op === Op.Merge ? head.inputCount : 1;
    for (let i = 0; i < forwardCount; i++) addJump(flow, block, i);
  } else {
    const fork = flow.blockOf[head.left.id];
    fork.successors[head.op === Op.Case ? head.index : i32(head.op === Op.IfFalse)] = block;
    block.predecessors[0] = fork;
  }
  return block;
}

function endBlock(block: Block, end: Node): void {
  const count = end.op === Op.Branch ? 2 : end.op === Op.Switch ? end.table.successorCount : 0;
  block.end = end;
  block.successors = Slice.create<Block>(count);
}

/** Adds the edge from one input of a merge or loop. */
function addJump(flow: ControlFlow, target: Block, index: i32): void {
  const source = flow.blockOf[target.head.input(index).id];
  source.successors = Slice.create<Block>(1);
  source.successors[0] = target;
  source.phiIndex = index;
  target.predecessors[index] = source;
}

/** By the ids that their indices hold, which a set of bits sorts. */
function orderBlocks(flow: ControlFlow, blocks: Vector<Block>): void {
  const ids = Slice.create<u64>((flow.blockOf.length >> WORD_SHIFT) + 1);
  for (let i = 0; i < blocks.length; i++) {
    const id = blocks[i].index;
    ids[id >> WORD_SHIFT] |= (1 as u64) << (id as u64);
  }
  for (let word = 0, index = 0; word < ids.length; word++) {
    for (let rest = ids[word]; rest !== 0; rest &= rest - 1, index++) {
      blocks[index] = flow.blockOf[(word << WORD_SHIFT) + (ctz(rest) as i32)];
      blocks[index].index = index;
    }
  }
  flow.blocks = blocks;
}
