// The control-flow graph that lies in the sea of nodes, and the place of each node in it. No edge is
// critical: a block with several successors leads only to blocks that have no other predecessor.

import { TreePath } from "../../support/tree-path";
import { Slice, Vector } from "../../support/vector";
import { Graph } from "../graph/graph";
import { Node } from "../graph/node";

@unmanaged
export class Loop {
  /** Null for the pseudo-loop that is the whole function. */
  parent: Loop | null;
  header: Block;
  /** Its place in the tree of loops. The key is the index of its header. */
  nesting: TreePath;
  /** Its blocks, those of inner loops included, are this many from the header on. */
  blockCount: i32;
  hasCalls: bool;
  /** Some block in front of it leads in past the header, so it is irreducible. */
  hasSideEntries: bool;
  /** How often it is entered. */
  entryFrequency: f32;
  /** How often its header runs each time. Only a profile tells. */
  iterations: f32;

  @inline
  get depth(): i32 {
    return this.nesting.depth;
  }

  /** Valid once blocks are in their final order. */
  @inline
  contains(block: Block): bool {
    return ((block.index - this.header.index) as u32) < (this.blockCount as u32);
  }

  /** The block that enters the header from outside. */
  get preheader(): Block {
    return this.header.predecessors[0];
  }
}

@unmanaged
export class Block {
  index: i32;
  head: Node;
  /** A branch, switch, return or trap. Null if the block just goes on to its one successor. */
  end: Node | null;
  predecessors: Slice<Block>;
  /** A branch's first successor is the one for true. */
  successors: Slice<Block>;
  /** Which input of its successor's phis a block without an `end` supplies. */
  phiIndex: i32;
  /** The key is the id of the head. */
  dominance: TreePath;
  /** The innermost one. */
  loop: Loop;
  hasCalls: bool;

  // The scheduler sets the rest.
  isCold: bool;
  /** Expected executions per call of the function, or 0 at -O0. */
  frequency: f32;
  /** Lists through `Schedule.previous`. The nodes include neither head, end nor phis. */
  lastNode: Node | null;
  lastPhi: Node | null;

  @inline
  get isLoopHeader(): bool {
    return this.loop.header === this && this.index !== 0;
  }

  @inline
  dominates(other: Block): bool {
    return this.dominance.contains(other.dominance);
  }
}

@unmanaged
export class ControlFlow {
  graph: Graph;
  /** Back edges, and no others, lead to the same or an earlier block. Once loops are found, each is contiguous. */
  blocks: Vector<Block>;
  /** By node id. Constants are in no block. */
  blockOf: Slice<Block>;
  /** Some loop can be entered past its header. Set with the dominators. */
  isIrreducible: bool;
}
