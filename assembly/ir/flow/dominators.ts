// Finds the dominator tree. Blocks come after their forward predecessors, so one sweep is enough for a reducible graph.

import { allocate } from "../../support/arena";
import { TreePath } from "../../support/tree-path";
import { Slice, Vector } from "../../support/vector";
import { Op } from "../graph/operator";
import { Block, ControlFlow } from "./block";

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

/**
 * Back edges count too in an irreducible graph. A block's dominator is the common ancestor of its parent in a
 * depth-first search and its semidominator (Lengauer and Tarjan), which takes n log n time on any graph.
 */
function correctDominators(flow: ControlFlow): void {
  const search = DepthFirstSearch.of(flow);
  const order = search.order;
  const semidominators = findSemidominators(search);
  for (let i = 1; i < order.length; i++) {
    const dominator = order[search.parents[i]].dominance.commonAncestor(order[semidominators[i]].dominance);
    order[i].dominance = dominator.addChild(order[i].head.id);
  }
}

/** A block's number is its place in `order`. */
@unmanaged
class DepthFirstSearch {
  order: Vector<Block>;
  /** By block index. */
  numbers: Slice<i32>;
  /** By number. */
  parents: Slice<i32>;

  static of(flow: ControlFlow): DepthFirstSearch {
    const search = allocate<DepthFirstSearch>();
    const count = flow.blocks.length;
    const lastFinders = Slice.create<i32>(count);
    const pending = Vector.create<Block>();
    search.order = Vector.create<Block>(count);
    search.numbers = Slice.create<i32>(count);
    search.parents = Slice.create<i32>(count);
    // No edge leads to the start, so 0 can stand for a block that has no number yet.
    for (pending.push(flow.blocks[0]); pending.length > 0; ) {
      const block = pending.pop();
      if (search.numbers[block.index] !== 0) continue;
      const number = search.order.length;
      search.order.push(block);
      search.numbers[block.index] = number;
      search.parents[number] = lastFinders[block.index];
      for (let i = 0; i < block.successors.length; i++) {
        lastFinders[block.successors[i].index] = number;
        pending.push(block.successors[i]);
      }
    }
    return search;
  }
}

/** By number: the least number from which a path leads to the block through greater numbers than its own. */
function findSemidominators(search: DepthFirstSearch): Slice<i32> {
  const count = search.order.length;
  const semidominators = Slice.create<i32>(count);
  // Shortcuts up the search's tree, and the least semidominator of the blocks that each leaves behind.
  const ancestors = Slice.create<i32>(count);
  const leastPassed = Slice.create<i32>(count);
  for (let number = count - 1; number > 0; number--) {
    const predecessors = search.order[number].predecessors;
    let least = number;
    for (let i = 0; i < predecessors.length; i++) {
      let other = search.numbers[predecessors[i].index];
      least = min(least, other);
      for (; other > number; other = ancestors[other]) {
        const above = ancestors[other];
        if (above > number) {
          leastPassed[other] = min(leastPassed[other], leastPassed[above]);
          ancestors[other] = ancestors[above];
        }
        least = min(least, leastPassed[other]);
      }
    }
    semidominators[number] = least;
    leastPassed[number] = least;
    ancestors[number] = search.parents[number];
  }
  return semidominators;
}
