// Estimates how often each block runs, from loops, hints, and paths that can only end in a trap.

import { Likelihood, Op } from "../graph/operator";
import { Slice, Vector } from "../support/vector";
import { Block, Loop, Schedule } from "./block";

const ITERATIONS_PER_LOOP: f32 = 8;
/** Keeps the sums over deep nests finite. */
const HIGHEST_FREQUENCY: f32 = 1e9;
/** The weight of a cold edge, where an ordinary one has 1. */
const COLD_WEIGHT: f32 = 1.0 / 1024;
/** Of its loop's header. A long chain of even branches says little about which of them matter. */
const LEAST_WARM_SHARE: f32 = 1.0 / 64;

export function estimateFrequencies(schedule: Schedule): void {
  const blocks = schedule.blocks;
  markDoomed(blocks);
  // By the index of a header: the frequencies of its loop's exits, before they are scaled to match its entry.
  const exitSums = Slice.create<f32>(blocks.length);
  blocks[0].frequency = 1;
  blocks[0].isCold = false;
  for (let i = 0; i < blocks.length; i++) {
    const block = blocks[i];
    if (i > 0) settle(block, exitSums);
    if (block.successors.length > 0 && block.end) distribute(block, exitSums);
  }
}

function markDoomed(blocks: Vector<Block>): void {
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
  if (block.isLoopHeader) {
    block.frequency = min(first.frequency * ITERATIONS_PER_LOOP, HIGHEST_FREQUENCY);
    block.isCold = first.isCold;
    return;
  }
  let frequency = block.frequency;
  if (!first.end) {
    block.isCold = true;
    for (let i = 0; i < block.predecessors.length; i++) {
      frequency += block.predecessors[i].frequency;
      block.isCold = block.isCold && block.predecessors[i].isCold;
    }
  } else if (first.loop !== block.loop && !block.isCold) {
    const left = outermostLeft(first, block);
    frequency *= left.preheader.frequency / exitSums[left.header.index];
  }
  const ceiling = block.loop.header.frequency;
  block.frequency = min(max(frequency, ceiling * LEAST_WARM_SHARE * (block.isCold ? COLD_WEIGHT : 1)), ceiling);
}

/** Shares a fork's frequency among its successors. */
function distribute(fork: Block, exitSums: Slice<f32>): void {
  const successors = fork.successors;
  const end = fork.end!;
  if (end.op === Op.Branch && end.likelihood !== Likelihood.Unknown) {
    successors[i32(end.likelihood === Likelihood.Likely)].isCold = true;
  }
  let total: f32 = 0;
  let allCold: bool = true;
  for (let i = 0; i < successors.length; i++) {
    const successor = successors[i];
    allCold = allCold && successor.isCold;
    successor.frequency = successor.isCold ? COLD_WEIGHT : successor.loop === fork.loop ? 1 : 1 / ITERATIONS_PER_LOOP;
    total += successor.frequency;
  }
  for (let i = 0; i < successors.length; i++) {
    const successor = successors[i];
    successor.frequency *= fork.frequency / total;
    // Where every way ends in a trap, as in a program that leaves through a call, none is special.
    if (fork.isCold || allCold) successor.isCold = fork.isCold;
    if (successor.loop !== fork.loop) exitSums[outermostLeft(fork, successor).header.index] += successor.frequency;
  }
}

function outermostLeft(source: Block, target: Block): Loop {
  let loop = source.loop;
  while (loop.parent !== target.loop) loop = loop.parent!;
  return loop;
}
