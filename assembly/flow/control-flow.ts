// Makes a block of each control head, and finds the dominator tree. Blocks come in the order in which the front end
// filled them.

import { Graph } from "../graph/graph";
import { Node } from "../graph/node";
import { BLOCK_END, BLOCK_HEAD, Op } from "../graph/operator";
import { allocate } from "../support/arena";
import { TreePath } from "../support/tree-path";
import { Slice, Vector } from "../support/vector";
import { Block, ControlFlow } from "./block";

export function buildControlFlow(graph: Graph): ControlFlow {
  const nodes = graph.nodes;
  const flow = allocate<ControlFlow>();
  const blockOf = Slice.create<Block>(nodes.length);
  const headers = Vector.create<Block>();
  flow.graph = graph;
  flow.blockOf = blockOf;
  let count = 0;
  // Until the blocks are in order, the index of each is the id of its last node.
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (node.is(BLOCK_HEAD)) {
      blockOf[id] = beginBlock(flow, node);
      if (node.op === Op.Loop) headers.push(blockOf[id]);
      count++;
    } else if (node.control) {
      const block = blockOf[node.control!.id];
      blockOf[id] = block;
      if (node.op !== Op.KeepAlive) block.index = id;
      if (node.is(BLOCK_END)) endBlock(block, node);
      else if (node.isCall) block.hasCalls = true;
    }
  }
  orderBlocks(flow, count);
  for (let i = 0; i < headers.length; i++) {
    if (!headers[i].dominates(addJump(flow, headers[i], 1))) flow.isIrreducible = true;
  }
  if (flow.isIrreducible) correctDominators(flow);
  return flow;
}

function beginBlock(flow: ControlFlow, head: Node): Block {
  const block = allocate<Block>();
  block.index = head.id;
  block.head = head;
  block.predecessors = Slice.create<Block>(head.inputCount);
  if (head.op === Op.Start) {
    block.dominance = TreePath.root(head.id);
  } else if (head.left.is(BLOCK_HEAD)) {
    let dominator = addJump(flow, block, 0).dominance;
    for (let i = 1; head.op === Op.Merge && i < head.inputCount; i++) {
      dominator = dominator.commonAncestor(addJump(flow, block, i).dominance);
    }
    block.dominance = dominator.addChild(head.id);
  } else {
    const fork = flow.blockOf[head.left.id];
    fork.successors[head.op === Op.Case ? head.index : i32(head.op === Op.IfFalse)] = block;
    block.predecessors[0] = fork;
    block.dominance = fork.dominance.addChild(head.id);
  }
  return block;
}

function endBlock(block: Block, end: Node): void {
  const count = end.op === Op.Branch ? 2 : end.op === Op.Switch ? end.table.successorCount : 0;
  block.end = end;
  block.successors = Slice.create<Block>(count);
}

/** Adds the edge from one input of a merge or loop, and returns its source. */
function addJump(flow: ControlFlow, target: Block, index: i32): Block {
  const source = flow.blockOf[target.head.input(index).id];
  source.successors = Slice.create<Block>(1);
  source.successors[0] = target;
  source.phiIndex = index;
  target.predecessors[index] = source;
  return source;
}

function orderBlocks(flow: ControlFlow, count: i32): void {
  const blocks = Vector.create<Block>(count);
  for (let id = 0; id < flow.blockOf.length; id++) {
    const block = flow.blockOf[id] as Block | null;
    if (block !== null && block.index === id) blocks.push(block);
  }
  for (let i = 0; i < count; i++) blocks[i].index = i;
  flow.blocks = blocks;
}

/** Back edges count too in an irreducible graph: Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". */
function correctDominators(flow: ControlFlow): void {
  const blocks = flow.blocks;
  const parents = Slice.create<i32>(blocks.length);
  for (let i = 1; i < blocks.length; i++) parents[i] = flow.blockOf[blocks[i].dominance.parent.key].index;
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (let i = 1; i < blocks.length; i++) {
      const predecessors = blocks[i].predecessors;
      let parent = parents[i];
      for (let j = 0; j < predecessors.length; j++) {
        for (let other = predecessors[j].index; other !== parent; ) {
          if (other > parent) other = parents[other];
          else parent = parents[parent];
        }
      }
      if (parent !== parents[i]) hasChanged = true;
      parents[i] = parent;
    }
  }
  for (let i = 1; i < blocks.length; i++)
    blocks[i].dominance = blocks[parents[i]].dominance.addChild(blocks[i].head.id);
}
