// Makes a block of each control head, in the order of ids, and finds the dominator tree.

import { Graph } from "../graph/graph";
import { Node } from "../graph/node";
import { BLOCK_END, BLOCK_HEAD, Op } from "../graph/operator";
import { allocate } from "../support/arena";
import { TreePath } from "../support/tree-path";
import { Slice, Vector } from "../support/vector";
import { Block, Schedule } from "./block";

/** Compilers' output has about this many nodes in a block. */
const NODES_PER_BLOCK: i32 = 4;

export function buildControlFlow(graph: Graph): Schedule {
  const nodes = graph.nodes;
  const schedule = allocate<Schedule>();
  schedule.graph = graph;
  schedule.blocks = Vector.create<Block>(nodes.length / NODES_PER_BLOCK + 1);
  schedule.blockOf = Slice.create<Block>(nodes.length);
  const headers = Vector.create<Block>();
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (node.is(BLOCK_HEAD)) {
      const block = beginBlock(schedule, node);
      if (node.op === Op.Loop) headers.push(block);
    } else if (node.control) {
      const block = schedule.blockOf[node.control!.id];
      schedule.blockOf[id] = block;
      if (node.is(BLOCK_END)) endBlock(block, node);
      else if (node.op === Op.Call || node.op === Op.CallIndirect) block.hasCalls = true;
    }
  }
  for (let i = 0; i < headers.length; i++) addJump(schedule, headers[i], 1);
  return schedule;
}

function beginBlock(schedule: Schedule, head: Node): Block {
  const block = allocate<Block>();
  block.index = schedule.blocks.length;
  block.head = head;
  block.predecessors = Slice.create<Block>(head.inputCount);
  schedule.blocks.push(block);
  schedule.blockOf[head.id] = block;
  if (head.op === Op.Start) {
    block.dominance = TreePath.root(head.id);
  } else if (head.op === Op.Merge || head.op === Op.Loop) {
    let dominator = addJump(schedule, block, 0).dominance;
    for (let i = 1; head.op === Op.Merge && i < head.inputCount; i++) {
      dominator = dominator.commonAncestor(addJump(schedule, block, i).dominance);
    }
    block.dominance = dominator.addChild(head.id);
  } else {
    const fork = schedule.blockOf[head.left.id];
    fork.successors[head.op === Op.Case ? head.index : i32(head.op === Op.IfFalse)] = block;
    block.predecessors[0] = fork;
    block.dominance = fork.dominance.addChild(head.id);
  }
  return block;
}

function endBlock(block: Block, end: Node): void {
  block.end = end;
  block.successors = Slice.create<Block>(
    end.op === Op.Branch ? 2 : end.op === Op.Switch ? end.table.successorCount : 0,
  );
}

/** Adds the edge from one input of a merge or loop, and returns its source. */
function addJump(schedule: Schedule, target: Block, index: i32): Block {
  const source = schedule.blockOf[target.head.input(index).id];
  source.successors = Slice.create<Block>(1);
  source.successors[0] = target;
  source.phiIndex = index;
  target.predecessors[index] = source;
  return source;
}
