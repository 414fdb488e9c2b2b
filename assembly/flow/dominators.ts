// Finds the dominator tree. Blocks come after their forward predecessors, so one sweep is enough for a reducible graph.

import { Op } from "../graph/operator";
import { TreePath } from "../support/tree-path";
import { Slice } from "../support/vector";
import { ControlFlow } from "./block";

/** Returns its argument. */
export function findDominators(flow: ControlFlow): ControlFlow {
  const blocks = flow.blocks;
  blocks[0].dominance = TreePath.root(blocks[0].head.id);
  for (let i = 1; i < blocks.length; i++) {
    const block = blocks[i];
    const predecessors = block.predecessors;
    let dominator = predecessors[0].dominance;
    for (let j = 1; j < predecessors.length && block.head.op === Op.Merge; j++) {
      dominator = dominator.commonAncestor(predecessors[j].dominance);
    }
    block.dominance = dominator.addChild(block.head.id);
    const jumpsBack = !block.end && block.successors[0].index <= i;
    if (jumpsBack && !block.successors[0].dominates(block)) flow.isIrreducible = true;
  }
  if (flow.isIrreducible) correctDominators(flow);
  return flow;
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
