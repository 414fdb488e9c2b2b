// Finds the loop tree, and reorders the blocks so that each loop is contiguous. A loop holds the later blocks that
// reach its back edge; code that the source wrote inside it but that can only leave it moves behind it.

import { Op } from "../graph/operator";
import { allocate } from "../support/arena";
import { Slice, Vector } from "../support/vector";
import { Block, ControlFlow, Loop } from "./block";

export function findLoops(flow: ControlFlow): void {
  const blocks = flow.blocks;
  const root = allocate<Loop>();
  root.header = blocks[0];
  let finder: LoopFinder | null = null;
  // From the end, so that inner loops are complete before the loops around them.
  for (let i = blocks.length - 1; i >= 0; i--) {
    const block = blocks[i];
    block.loop = root;
    if (block.head.op !== Op.Loop) continue;
    if (!finder) finder = LoopFinder.create(root, blocks.length);
    finder.collect(block);
  }
  root.blockCount = blocks.length;
  if (finder) makeContiguous(flow, root);
}

@unmanaged
class LoopFinder {
  private root: Loop;
  private pending: Vector<Block>;
  /** By the index of a header: a loop around it, as in a union-find forest. */
  private enclosing: Slice<Loop | null>;

  static create(root: Loop, blockCount: i32): LoopFinder {
    const finder = allocate<LoopFinder>();
    finder.root = root;
    finder.pending = Vector.create<Block>();
    finder.enclosing = Slice.create<Loop | null>(blockCount);
    return finder;
  }

  collect(header: Block): void {
    const loop = allocate<Loop>();
    loop.parent = this.root;
    loop.header = header;
    this.add(loop, header);
    const pending = this.pending;
    pending.push(header.predecessors[1]);
    while (pending.length > 0) {
      const block = pending.pop();
      if (block.index < header.index) {
        if (!loop.sideEntries) loop.sideEntries = Vector.create<Block>();
        loop.sideEntries!.push(block);
        continue;
      }
      if (block.loop === this.root) {
        this.add(loop, block);
        for (let i = 0; i < block.predecessors.length; i++) pending.push(block.predecessors[i]);
        continue;
      }
      const inner = this.outermost(block.loop);
      if (inner === loop) continue;
      inner.parent = loop;
      this.enclosing[inner.header.index] = loop;
      loop.blockCount += inner.blockCount;
      loop.hasCalls = loop.hasCalls || inner.hasCalls;
      pending.push(inner.preheader);
      const entries = inner.sideEntries;
      for (let i = 0; entries !== null && i < entries.length; i++) pending.push(entries[i]);
    }
  }

  private add(loop: Loop, block: Block): void {
    block.loop = loop;
    loop.blockCount++;
    loop.hasCalls = loop.hasCalls || block.hasCalls;
  }

  private outermost(loop: Loop): Loop {
    let outer = loop;
    while (this.enclosing[outer.header.index]) outer = this.enclosing[outer.header.index]!;
    if (outer !== loop) this.enclosing[loop.header.index] = outer;
    return outer;
  }
}

function makeContiguous(flow: ControlFlow, root: Loop): void {
  const blocks = flow.blocks;
  const ordered = Vector.create<Block>(blocks.length);
  ordered.length = blocks.length;
  // By the new index of a header: where its loop's next block goes.
  const cursors = Slice.create<i32>(blocks.length);
  for (let i = 0; i < blocks.length; i++) {
    const block = blocks[i];
    const loop = block.loop;
    if (loop.header === block && loop !== root) {
      const parent = loop.parent!;
      loop.depth = parent.depth + 1;
      block.index = cursors[parent.header.index];
      cursors[parent.header.index] += loop.blockCount;
      cursors[block.index] = block.index + 1;
    } else {
      block.index = cursors[loop.header.index];
      cursors[loop.header.index] += 1;
    }
    ordered[block.index] = block;
  }
  flow.blocks = ordered;
}
