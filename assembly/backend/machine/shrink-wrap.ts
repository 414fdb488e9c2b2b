// Decides which blocks run with the frame set up, so that a quick way through a function saves no registers. The frame
// covers the blocks that need it and the paths between those; it is built and taken down on the edges that cross over.

import { Block } from "../../ir/flow/block";
import { Slice } from "../../support/vector";
import { MachineCode } from "./code";

/** Each crossing is a copy of the prologue or the epilogue. */
const MOST_CROSSINGS: i32 = 6;
/** The share of calls that must get by without a frame, to be worth those copies. */
const LEAST_SAVING: f32 = 0.2;

/** By block index. */
export function frameEverywhere(code: MachineCode): Slice<bool> {
  const framed = Slice.create<bool>(code.blocks.length);
  for (let i = 0; i < framed.length; i++) framed[i] = true;
  return framed;
}

/** By block index, or null if the frame had better cover everything. */
export function shrinkWrap(code: MachineCode): Slice<bool> | null {
  const blocks = code.schedule.blocks;
  if (code.blocks[0].needsFrame || code.schedule.graph.frameBytes > 0) return null;
  const follows = Slice.create<bool>(blocks.length);
  const framed = Slice.create<bool>(blocks.length);
  // A loop nest is framed as a whole, which leaves only forward edges to follow.
  for (let start = 0, end = 0; start < blocks.length; start = end) {
    end = start + (blocks[start].isLoopHeader ? blocks[start].loop.blockCount : 1);
    let needs: bool = false;
    let isBehind: bool = false;
    for (let i = start; i < end; i++) {
      needs = needs || code.blocks[i].needsFrame;
      isBehind = isBehind || anyOf(blocks[i].predecessors, follows);
    }
    for (let i = start; i < end; i++) {
      framed[i] = needs;
      follows[i] = needs || isBehind;
    }
  }
  for (let end = blocks.length, start = end; end > 0; end = start) {
    const outermost = code.schedule.enclosingLoop(blocks[end - 1].loop, 1);
    start = outermost.depth === 0 ? end - 1 : outermost.header.index;
    // A trap ends the program's path, so taking the frame down before it would be wasted.
    let leads = framed[start] || (blocks[start].isCold && allOf(blocks[start].predecessors, follows));
    for (let i = start; i < end; i++) leads = leads || anyOf(blocks[i].successors, framed);
    for (let i = start; i < end; i++) framed[i] = leads && follows[i];
  }
  return pays(code, framed) ? framed : null;
}

function pays(code: MachineCode, framed: Slice<bool>): bool {
  const blocks = code.schedule.blocks;
  let crossings = 0;
  let building: f32 = 0;
  for (let i = 1; i < blocks.length; i++) {
    const predecessors = blocks[i].predecessors;
    for (let j = 0; j < predecessors.length; j++) {
      if (framed[predecessors[j].index] === framed[i]) continue;
      crossings++;
      if (framed[i]) building += min(predecessors[j].frequency, blocks[i].frequency);
    }
  }
  return crossings <= MOST_CROSSINGS && building <= 1 - LEAST_SAVING;
}

function anyOf(blocks: Slice<Block>, marks: Slice<bool>): bool {
  for (let i = 0; i < blocks.length; i++) if (marks[blocks[i].index]) return true;
  return false;
}

function allOf(blocks: Slice<Block>, marks: Slice<bool>): bool {
  for (let i = 0; i < blocks.length; i++) if (!marks[blocks[i].index]) return false;
  return true;
}
