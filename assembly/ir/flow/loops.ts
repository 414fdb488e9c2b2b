// Finds the loop tree, and reorders the blocks so that each loop is contiguous. A loop holds the later blocks that
// reach its back edge; code that the source wrote inside it but that can only leave it moves behind it.
//
// A side entry may lead into thousands of nested loops at once. It is noted only once, when the sweep reaches its source,
// at the outermost loop that it enters: any loop that is found later and holds that one holds the source too.

import { allocate } from "../../support/arena";
import { TreePath } from "../../support/tree-path";
import { Slice, Vector } from "../../support/vector";
import { Op } from "../graph/operator";
import { Block, ControlFlow, Loop } from "./block";

export function findLoops(flow: ControlFlow): void {
  const blocks = flow.blocks;
  const root = allocate<Loop>();
  root.header = blocks[0];
  root.nesting = TreePath.root();
  let finder: LoopFinder | null = null;
  // From the end, so that inner loops are complete before the loops around them.
  for (let i = blocks.length - 1; i >= 0; i--) {
    const block = blocks[i];
    block.loop = root;
    if (finder !== null && finder.hasSideEntries) finder.noteEntriesFrom(block);
    if (block.head.op !== Op.Loop) continue;
    if (!finder) finder = LoopFinder.create(root, blocks.length);
    finder.collect(block);
  }
  root.blockCount = blocks.length;
  if (finder) makeContiguous(flow, root);
}

@unmanaged
class LoopFinder {
  hasSideEntries: bool;
  private root: Loop;
  private pending: Vector<Block>;
  // By the index of a header.
  /** A loop around its own, as in a union-find forest. */
  private enclosing: Slice<Loop | null>;
  /** The least index of the source of a side entry, or else its own. */
  private firstSource: Slice<i32>;
  /** The sources of the side entries that lead into its loop, and into none around that. */
  private sources: Slice<Vector<Block> | null>;

  static create(root: Loop, blockCount: i32): LoopFinder {
    const finder = allocate<LoopFinder>();
    finder.root = root;
    finder.pending = Vector.create<Block>();
    finder.enclosing = Slice.create<Loop | null>(blockCount);
    finder.firstSource = Slice.create<i32>(blockCount);
    finder.sources = Slice.create<Vector<Block> | null>(blockCount);
    return finder;
  }

  /** The loops that begin behind the block are complete, and no others have been begun. */
  noteEntriesFrom(source: Block): void {
    for (let i = 0; i < source.successors.length; i++) {
      const target = source.successors[i];
      if (target.index <= source.index || target.loop === this.root) continue;
      const header = this.outermost(target.loop).header;
      if (header === target) continue;
      if (!this.sources[header.index]) this.sources[header.index] = Vector.create<Block>();
      this.sources[header.index]!.push(source);
    }
  }

  collect(header: Block): void {
    const loop = allocate<Loop>();
    loop.parent = this.root;
    loop.header = header;
    this.add(loop, header);
    const pending = this.pending;
    let firstSource = header.index;
    pending.push(header.predecessors[1]);
    while (pending.length > 0) {
      const block = pending.pop();
      if (block.index < header.index) {
        firstSource = min(firstSource, block.index);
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
      firstSource = min(firstSource, this.firstSource[inner.header.index]);
      const sources = this.sources[inner.header.index];
      for (let i = 0; sources !== null && i < sources.length; i++) pending.push(sources[i]);
    }
    this.firstSource[header.index] = firstSource;
    loop.hasSideEntries = firstSource < header.index;
    this.hasSideEntries = this.hasSideEntries || loop.hasSideEntries;
  }

  private add(loop: Loop, block: Block): void {
    block.loop = loop;
    loop.blockCount++;
    loop.hasCalls = loop.hasCalls || block.hasCalls;
  }

  private outermost(loop: Loop): Loop {
    const enclosing = this.enclosing;
    let outer = loop;
    while (enclosing[outer.header.index]) {
      const above = enclosing[outer.header.index]!;
      if (enclosing[above.header.index]) enclosing[outer.header.index] = enclosing[above.header.index];
      outer = above;
    }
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
      block.index = cursors[parent.header.index];
      loop.nesting = parent.nesting.addChild(block.index);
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
