// The order in which blocks are written: the scheduler's, with cold blocks at the end, and without the blocks that
// would only jump on.

import { allocate } from "../support/arena";
import { Slice, Vector } from "../support/vector";
import { MachineBlock, MachineCode } from "./code";

@unmanaged
export class Layout {
  blocks: Vector<MachineBlock>;
  /** By block index: the block in the layout that a jump there comes to. */
  destinations: Slice<MachineBlock>;
}

export function layOut(code: MachineCode, framed: Slice<bool>): Layout {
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
  for (let i = 0; i < blocks.length; i++) {
    if (layout.destinations[i] === blocks[i] && !blocks[i].flow.isCold) layout.blocks.push(blocks[i]);
  }
  for (let i = 0; i < blocks.length; i++) {
    if (layout.destinations[i] === blocks[i] && blocks[i].flow.isCold) layout.blocks.push(blocks[i]);
  }
  return layout;
}

/** A loop's header always stays, so that chains of jumps end. */
function onlyJumps(code: MachineCode, block: MachineBlock, framed: Slice<bool>): bool {
  const flow = block.flow;
  if (block.instructions !== null || block.exitMoves !== null || code.moves[block.start] !== null) return false;
  if (flow.isLoopHeader || framed[flow.index] !== framed[flow.successors[0].index]) return false;
  return framed[flow.index] === framed[flow.predecessors[0].index];
}
