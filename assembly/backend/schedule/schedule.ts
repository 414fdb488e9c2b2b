// A graph with each node in a block, and the blocks and their nodes in an order.

import { Block, Loop } from "../../ir/flow/block";
import { Graph } from "../../ir/graph/graph";
import { Node } from "../../ir/graph/node";
import { TreePath } from "../../support/tree-path";
import { Slice, Vector } from "../../support/vector";

@unmanaged
export class Schedule {
  graph: Graph;
  /** Every edge but a loop's back edge leads to a later block, and each loop is contiguous. */
  blocks: Vector<Block>;
  /** By node id. Constants are in no block. */
  blockOf: Slice<Block>;
  /** By node id: the node before it in its block. */
  previous: Slice<Node | null>;
  /** By node id. Two nodes have the same epoch if they share a block and no barrier runs between them. */
  epochs: Slice<i32>;

  /** The innermost loop that holds both. */
  commonLoop(first: Loop, second: Loop): Loop {
    return this.loopAt(first.nesting.commonAncestor(second.nesting));
  }

  /** The loop around `inner` that lies at this depth, or `inner` if that lies no deeper. */
  enclosingLoop(inner: Loop, depth: i32): Loop {
    return this.loopAt(inner.nesting.ancestorAt(depth));
  }

  private loopAt(nesting: TreePath): Loop {
    return this.blocks[nesting.key].loop;
  }
}
