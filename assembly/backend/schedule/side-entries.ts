// How often an irreducible loop is entered past its header. One edge may enter thousands of nested loops, so no loop
// lists its entries. A loop's blocks are consecutive, and a segment tree over the blocks sums what has arrived in them.

import { Block, Loop } from "../../ir/flow/block";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";

/** What some edges bring in all. */
@unmanaged
export class Traffic {
  frequency: f32;
  /** One of them comes from a block that is not cold. */
  isWarm: bool;
}

@unmanaged
export class SideEntries {
  private blocks: Vector<Block>;
  /** The edges from the blocks in front of this index are in the tree. */
  private counted: i32;
  // By node of the tree. Node `n` covers nodes `2n` and `2n + 1`, and the blocks' own nodes are the upper half.
  private frequencies: Slice<f32>;
  private isWarm: Slice<bool>;

  static create(blocks: Vector<Block>): SideEntries {
    const entries = allocate<SideEntries>();
    entries.blocks = blocks;
    entries.frequencies = Slice.create<f32>(2 * blocks.length);
    entries.isWarm = Slice.create<bool>(2 * blocks.length);
    return entries;
  }

  /** Loops come in the order of their headers, each once the blocks in front of it have their frequencies. */
  into(loop: Loop): Traffic {
    const first = loop.header.index;
    for (; this.counted < first; this.counted++) this.addEdgesFrom(this.blocks[this.counted], first);
    const traffic = allocate<Traffic>();
    const header = this.blocks.length + first;
    for (let low = header + 1, high = header + loop.blockCount; low < high; low >>= 1, high >>= 1) {
      if ((low & 1) !== 0) this.collect(low++, traffic);
      if ((high & 1) !== 0) this.collect(--high, traffic);
    }
    return traffic;
  }

  /** No loop that is yet to come has a block in front of `first`. */
  private addEdgesFrom(source: Block, first: i32): void {
    for (let i = 0; i < source.successors.length; i++) {
      const target = source.successors[i].index;
      if (target <= first) continue;
      for (let node = this.blocks.length + target; node > 0; node >>= 1) {
        this.frequencies[node] += source.frequency;
        if (!source.isCold) this.isWarm[node] = true;
      }
    }
  }

  private collect(node: i32, traffic: Traffic): void {
    traffic.frequency += this.frequencies[node];
    if (this.isWarm[node]) traffic.isWarm = true;
  }
}
