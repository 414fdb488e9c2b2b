// Estimates how often each block runs, from loops, hints, and paths that can only end in a trap.

import { Block, Loop } from "../../ir/flow/block";
import { isMeasured } from "../../ir/graph/odds";
import { Likelihood, Op } from "../../ir/graph/operator";
import { Slice, Vector } from "../../support/vector";
import { SideEntries } from "./side-entries";

export const ITERATIONS_PER_LOOP: f32 = 8;
/** Keeps the sums over deep nests finite. */
export const HIGHEST_FREQUENCY: f32 = 1e9;
/** The weight of a cold edge, where an ordinary one has 1. */
export const COLD_WEIGHT: f32 = 1.0 / 1024;
/** Of its loop's header. A long chain of even branches says little about which of them matter. */
const LEAST_WARM_SHARE: f32 = 1.0 / 64;

/** An exit from more loops at once counts for the last of so many. */
const MOST_LOOPS_LEFT: i32 = 32;

export function estimateFrequencies(blocks: Vector<Block>): void {
  let sideEntries: SideEntries | null = null;
  markDoomed(blocks);
  // By the index of a header: the frequencies of its loop's exits, before they are scaled to match its entry.
  const exitSums = Slice.create<f32>(blocks.length);
  blocks[0].frequency = 1;
  blocks[0].isCold = false;
  for (let i = 0; i < blocks.length; i++) {
    const block = blocks[i];
    if (block.isLoopHeader) {
      if (block.loop.hasSideEntries && !sideEntries) sideEntries = SideEntries.create(blocks);
      enterLoop(block.loop, sideEntries);
    } else if (i > 0) {
      settle(block, exitSums);
    }
    if (block.successors.length > 0 && block.end) distribute(block, exitSums);
  }
}

/** Makes those blocks cold that can only end in a trap. */
export function markDoomed(blocks: Vector<Block>): void {
  for (let i = blocks.length - 1; i >= 0; i--) {
    const block = blocks[i];
    const successors = block.successors;
    let isDoomed: bool = successors.length > 0 || block.end!.op === Op.Trap;
    for (let j = 0; j < successors.length && isDoomed; j++) isDoomed = successors[j].isCold;
    block.isCold = isDoomed;
  }
}

/** Fixes the frequency of a block whose forward predecessors are all settled. */
function settle(block: Block, exitSums: Slice<f32>): void {
  const first = block.predecessors[0];
  let frequency = block.frequency;
  if (!first.end) {
    block.isCold = true;
    for (let i = 0; i < block.predecessors.length; i++) {
      frequency += block.predecessors[i].frequency;
      block.isCold = block.isCold && block.predecessors[i].isCold;
    }
  } else if (!first.loop.contains(block) && !block.isCold) {
    const left = outermostLeft(first, block);
    frequency *= left.entryFrequency / exitSums[left.header.index];
  }
  const ceiling = block.loop.header.frequency;
  block.frequency = min(max(frequency, ceiling * LEAST_WARM_SHARE * (block.isCold ? COLD_WEIGHT : 1)), ceiling);
}

function enterLoop(loop: Loop, sideEntries: SideEntries | null): void {
  const header = loop.header;
  loop.entryFrequency = loop.preheader.frequency;
  header.isCold = loop.preheader.isCold;
  if (loop.hasSideEntries) {
    const traffic = sideEntries!.into(loop);
    loop.entryFrequency += traffic.frequency;
    header.isCold = header.isCold && !traffic.isWarm;
  }
  header.frequency = min(loop.entryFrequency * ITERATIONS_PER_LOOP, HIGHEST_FREQUENCY);
}

/** Shares a fork's frequency among its successors. */
function distribute(fork: Block, exitSums: Slice<f32>): void {
  const successors = fork.successors;
  const end = fork.end!;
  if (end.op === Op.Branch && end.likelihood !== Likelihood.Unknown && !isMeasured(end.likelihood)) {
    successors[i32(end.likelihood === Likelihood.Likely)].isCold = true;
  }
  let total: f32 = 0;
  let allCold: bool = true;
  for (let i = 0; i < successors.length; i++) {
    const successor = successors[i];
    allCold = allCold && successor.isCold;
    successor.frequency = successor.isCold ? COLD_WEIGHT : fork.loop.contains(successor) ? 1 : 1 / ITERATIONS_PER_LOOP;
    total += successor.frequency;
  }
  for (let i = 0; i < successors.length; i++) {
    const successor = successors[i];
    successor.frequency *= fork.frequency / total;
    // Where every way ends in a trap, as in a program that leaves through a call, none is special.
    if (fork.isCold || allCold) successor.isCold = fork.isCold;
    if (!fork.loop.contains(successor)) exitSums[outermostLeft(fork, successor).header.index] += successor.frequency;
  }
}

export function outermostLeft(source: Block, target: Block): Loop {
  let loop = source.loop;
  for (let left = 1; left < MOST_LOOPS_LEFT && !loop.parent!.contains(target); left++) loop = loop.parent!;
  return loop;
}
