// Removes checks of a linear memory's bounds that an earlier one covers. Memories never shrink, so that holds across
// calls. An earlier check grows to cover a later one of the same index, if nothing between the two can be observed.
//
// Indices are compared as a root plus a constant. The sum wraps; but from an index that has passed a check up to the
// end of what was checked, nothing does. So an index in that span is the earlier one plus an offset, which is free.

import { ControlFlow } from "../ir/flow/block";
import { Node } from "../ir/graph/node";
import { BARRIER, LINEAR, Op } from "../ir/graph/operator";
import { SPECULATION_GUARD_BYTES } from "../model/abi/instance";
import { allocate } from "../support/arena";
import { Slice } from "../support/vector";
import { accessedBytes, addendOf, rootOf } from "./aliasing";

/** The latest checks of a root are the likeliest to be in force. Looking at all would be quadratic. */
const MOST_CHECKS_SEARCHED: i32 = 12;

/** Returns whether any went. */
export function mergeBoundsChecks(flow: ControlFlow): bool {
  return allocate<CheckMerger>().run(flow);
}

@unmanaged
class CheckMerger {
  private flow: ControlFlow;
  /** By the id of a root: its latest check. */
  private latest: Slice<Node | null>;
  /** By the id of a check: the one before. */
  private earlier: Slice<Node | null>;

  run(flow: ControlFlow): bool {
    const nodes = flow.graph.nodes;
    this.flow = flow;
    this.latest = Slice.create<Node | null>(nodes.length);
    this.earlier = Slice.create<Node | null>(nodes.length);
    // By block index: the id of the last node that wrote something or may have trapped in another way.
    const lastBarriers = Slice.create<i32>(flow.blocks.length);
    let hasRemoved = false;
    for (let id = 0; id < nodes.length; id++) {
      const node = nodes[id];
      if (!node.is(BARRIER)) continue;
      const block = flow.blockOf[id].index;
      if (node.op !== Op.CheckBounds) {
        lastBarriers[block] = id;
        continue;
      }
      const cover = this.findCover(node, lastBarriers[block]);
      if (cover) {
        if (cover.left !== node.left) this.rebase(node, cover);
        remove(node);
        hasRemoved = true;
      } else {
        this.earlier[id] = this.latest[rootOf(node.left).id];
        this.latest[rootOf(node.left).id] = node;
      }
    }
    return hasRemoved;
  }

  private findCover(check: Node, lastBarrier: i32): Node | null {
    const block = this.flow.blockOf[check.id];
    let other = this.latest[rootOf(check.left).id];
    for (let count = 0; other !== null && count < MOST_CHECKS_SEARCHED; count++, other = this.earlier[other!.id]) {
      const home = this.flow.blockOf[other.id];
      if (other.variant !== check.variant || !home.dominates(block)) continue;
      const gap = gapBetween(other, check);
      const reach = other.immediate as u64;
      if (gap <= reach && (check.immediate as u64) <= reach - gap) return other;
      if (gap !== 0 || home !== block || other.id < lastBarrier) continue;
      other.immediate = check.immediate;
      return other;
    }
    return null;
  }

  /**
   * The access that a check was made for comes right behind it, unless load elimination has taken that. Only a memory
   * behind its instance is sure to have a reservation that confines any index.
   */
  private rebase(check: Node, cover: Node): void {
    const access = this.flow.graph.nodes[check.id + 1];
    if (!access.is(LINEAR) || access.effect !== check || access.left !== check.right) return;
    const gap = gapBetween(cover, check);
    const reach = gap + (access.immediate as u64) + accessedBytes(access);
    if (access.right !== check.left || reach > SPECULATION_GUARD_BYTES) return;
    access.setInput(1, cover.left);
    access.immediate += gap;
  }
}

/** From the index of one check up to that of another with the same root, modulo 2^32. */
function gapBetween(from: Node, to: Node): u64 {
  return (addendOf(to.left) - addendOf(from.left)) as u64;
}

function remove(check: Node): void {
  const length = check.right;
  check.replaceWith(check.effect!);
  if (--length.useCount === 0 && length.op === Op.Load) length.replaceWith(length.effect!);
}
