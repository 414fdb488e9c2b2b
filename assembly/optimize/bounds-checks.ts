// Removes checks of a linear memory's bounds that an earlier one of the same index covers. Memories never shrink, so
// that holds across calls. An earlier check grows to cover a later one if nothing between the two can be observed.

import { ControlFlow } from "../ir/flow/block";
import { Node } from "../ir/graph/node";
import { BARRIER, Op } from "../ir/graph/operator";
import { Slice } from "../support/vector";

/** The latest checks of an index are the likeliest to be in force. Looking at all would be quadratic. */
const MOST_CHECKS_SEARCHED: i32 = 8;

/** Returns whether any went. */
export function mergeBoundsChecks(flow: ControlFlow): bool {
  const nodes = flow.graph.nodes;
  // By the id of an index: its latest check. By the id of a check: the one before.
  const earlier = Slice.create<Node | null>(nodes.length);
  // By block index: the id of the last node that wrote something or may have trapped in another way.
  const lastBarriers = Slice.create<i32>(flow.blocks.length);
  let hasRemoved = false;
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (!node.is(BARRIER)) continue;
    const block = flow.blockOf[id].index;
    if (node.op !== Op.CheckBounds) {
      lastBarriers[block] = id;
    } else if (cover(flow, node, earlier, lastBarriers[block])) {
      remove(node);
      hasRemoved = true;
    } else {
      earlier[id] = earlier[node.left.id];
      earlier[node.left.id] = node;
    }
  }
  return hasRemoved;
}

function cover(flow: ControlFlow, check: Node, earlier: Slice<Node | null>, lastBarrier: i32): bool {
  const block = flow.blockOf[check.id];
  let other = earlier[check.left.id];
  for (let count = 0; other !== null && count < MOST_CHECKS_SEARCHED; count++, other = earlier[other!.id]) {
    const home = flow.blockOf[other.id];
    if (other.variant !== check.variant || !home.dominates(block)) continue;
    if ((other.immediate as u64) >= (check.immediate as u64)) return true;
    if (home !== block || other.id < lastBarrier) continue;
    other.immediate = check.immediate;
    return true;
  }
  return false;
}

function remove(check: Node): void {
  const length = check.right;
  check.replaceWith(check.effect!);
  if (--length.useCount === 0 && length.op === Op.Load) length.replaceWith(length.effect!);
}
