// The order in which blocks are written: the scheduler's, with loops rotated and cold blocks at the end, and without
// the blocks that would only jump on. With a profile, chains.ts orders them instead.

import { Op } from "../../ir/graph/operator";
import { enables, Optimization, Optimizations } from "../../model/optimizations";
import { Heat } from "../../model/profile/heat";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { Chains } from "./chains";
import { MachineBlock, MachineCode } from "./code";

/** In a larger loop one jump does not count. */
const MOST_ROTATED_BLOCKS: i32 = 32;
/** Two for each block and instruction that is copied into each of an interpreter's handlers. */
const MOST_DISPATCH_POSITIONS: i32 = 24;
/** Padding is spent on loops that are expected to iterate at least this often per call. */
const ALIGNED_LOOP_FREQUENCY: f32 = 4;

@unmanaged
export class Layout {
  blocks: Vector<MachineBlock>;
  /** By block index: the block in the layout that a jump there comes to. */
  destinations: Slice<MachineBlock>;
  /** By block index: whether it is the top of a loop that is worth aligning. */
  isAligned: Slice<bool>;
  duplicatesDispatch: bool;

  /** Whether a block that jumps on had better end in a copy of the short way from there to a switch in its loop. */
  copiesDispatch(source: MachineBlock, framed: Slice<bool>): bool {
    const loop = source.flow.loop;
    if (!this.duplicatesDispatch || loop.depth === 0 || source.flow.isCold) return false;
    let block = source;
    let positions = 0;
    do {
      block = this.destinations[block.flow.successors[0].index];
      positions += block.end - block.start;
      const isAlike = block.flow.loop === loop && framed[block.flow.index] === framed[source.flow.index];
      if (!isAlike || block.flow.hasCalls || positions > MOST_DISPATCH_POSITIONS) return false;
    } while (!block.flow.end);
    return block.flow.end!.op === Op.Switch;
  }
}

export function layOut(code: MachineCode, framed: Slice<bool>, optimizations: Optimizations): Layout {
  const blocks = code.blocks;
  const layout = allocate<Layout>();
  layout.blocks = Vector.create<MachineBlock>(blocks.length);
  layout.destinations = Slice.create<MachineBlock>(blocks.length);
  for (let i = blocks.length - 1; i >= 0; i--) {
    const block = blocks[i];
    let destination = block;
    if (onlyJumps(code, block, framed)) {
      const successor = code.successor(block, 0);
      destination = successor.flow.index > i ? layout.destinations[successor.flow.index] : successor;
    }
    layout.destinations[i] = destination;
  }
  layout.duplicatesDispatch = enables(optimizations, Optimization.DispatchDuplication);
  layout.isAligned = Slice.create<bool>(blocks.length);
  const graph = code.schedule.graph;
  if (graph.isMeasured && enables(optimizations, Optimization.Rotation)) {
    orderByFrequency(layout, code, framed);
    if (graph.heat === Heat.Hot && enables(optimizations, Optimization.Alignment)) alignHotLoops(layout);
  } else {
    orderAsScheduled(layout, blocks, optimizations);
  }
  return layout;
}

function orderByFrequency(layout: Layout, code: MachineCode, framed: Slice<bool>): void {
  const chains = Chains.create(code, layout.destinations);
  for (let i = 0; i < code.blocks.length; i++) {
    const block = code.blocks[i];
    const end = block.flow.end;
    if (layout.destinations[i] !== block || (end ? end.op !== Op.Branch : layout.copiesDispatch(block, framed)))
      continue;
    for (let j = 0; j < block.flow.successors.length; j++) chains.offer(block, j);
  }
  chains.arrange(layout.blocks);
}

/** A loop's top is the first of its blocks that most iterations pass. */
function alignHotLoops(layout: Layout): void {
  // By the index of a header.
  const hasTop = Slice.create<bool>(layout.isAligned.length);
  for (let i = 1; i < layout.blocks.length; i++) {
    const block = layout.blocks[i].flow;
    const loop = block.loop;
    if (loop.depth === 0 || hasTop[loop.header.index] || block.frequency * 2 < loop.header.frequency) continue;
    hasTop[loop.header.index] = true;
    layout.isAligned[block.index] = min(loop.iterations, block.frequency) >= ALIGNED_LOOP_FREQUENCY;
  }
}

function orderAsScheduled(layout: Layout, blocks: Slice<MachineBlock>, optimizations: Optimizations): void {
  for (let i = 0; i < blocks.length; i++) {
    if (layout.destinations[i] === blocks[i] && !blocks[i].flow.isCold) layout.blocks.push(blocks[i]);
  }
  for (let i = layout.blocks.length - 1; i > 0; i--) {
    const header = layout.blocks[i].flow;
    if (!header.isLoopHeader) continue;
    if (enables(optimizations, Optimization.Rotation)) rotate(layout.blocks, i);
    const isHot = !header.loop.hasCalls && header.frequency >= ALIGNED_LOOP_FREQUENCY;
    layout.isAligned[layout.blocks[i].flow.index] = isHot && enables(optimizations, Optimization.Alignment);
  }
  for (let i = 0; i < blocks.length; i++) {
    if (layout.destinations[i] === blocks[i] && blocks[i].flow.isCold) layout.blocks.push(blocks[i]);
  }
}

/** A loop that tests at its top and jumps back at its bottom saves that jump with its header last. */
function rotate(blocks: Vector<MachineBlock>, first: i32): void {
  const header = blocks[first];
  const loop = header.flow.loop;
  const exits = header.flow.successors;
  if (
    exits.length !== 2 ||
    (loop.contains(exits[0]) && loop.contains(exits[1])) ||
    loop.blockCount > MOST_ROTATED_BLOCKS
  )
    return;
  let last = first;
  while (last + 1 < blocks.length && loop.contains(blocks[last + 1].flow)) last++;
  if (last === first || blocks[last].flow.end !== null || blocks[last].flow.loop !== loop) return;
  for (let i = first; i < last; i++) blocks[i] = blocks[i + 1];
  blocks[last] = header;
}

/** A loop's header always stays, so that chains of jumps end. */
function onlyJumps(code: MachineCode, block: MachineBlock, framed: Slice<bool>): bool {
  const flow = block.flow;
  if (block.instructions !== null || block.exitMoves !== null || code.moves[block.start] !== null) return false;
  if (flow.isLoopHeader || framed[flow.index] !== framed[flow.successors[0].index]) return false;
  return framed[flow.index] === framed[flow.predecessors[0].index];
}
