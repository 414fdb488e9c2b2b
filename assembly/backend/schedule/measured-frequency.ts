// Works out how often each block runs, where a profile has given the forks their odds.
//
// A loop's iterations follow from the share of its header's runs that leave it, and that share is right only once the
// iterations of its inner loops are. Solving from the inside out would be quadratic in the depth. So there are a few
// sweeps, each with the iterations of the last, and exits are scaled to match their loop's entries, which keeps a wrong
// number of iterations from mattering outside its loop.

import { Block, Loop } from "../../ir/flow/block";
import { BENEFIT_OF_DOUBT, isMeasured, oddsOf } from "../../ir/graph/odds";
import { Likelihood, Op } from "../../ir/graph/operator";
import { Slice, Vector } from "../../support/vector";
import { COLD_WEIGHT, HIGHEST_FREQUENCY, ITERATIONS_PER_LOOP, markDoomed, outermostLeft } from "./frequency";
import { SideEntries } from "./side-entries";

const SWEEPS: i32 = 3;
const MOST_ITERATIONS: f32 = 4096;
/** Keeps every share finite. */
const LOWEST_FREQUENCY: f32 = 1e-12;
/** A block is cold if it runs less often than this for each call of its function. */
const COLD_FREQUENCY: f32 = 1.0 / 512;

export function measureFrequencies(blocks: Vector<Block>, hasLoop: bool): void {
  markDoomed(blocks);
  // By the index of a fork's successor: how much of the fork's runs it gets.
  const shares = Slice.create<f32>(blocks.length);
  for (let i = 0; i < blocks.length; i++) {
    if (blocks[i].end !== null && blocks[i].successors.length > 0) divide(blocks[i], shares);
    blocks[i].loop.iterations = ITERATIONS_PER_LOOP;
  }
  for (let left = hasLoop ? SWEEPS : 1; left > 0; left--) sweep(blocks, shares);
  for (let i = 0; i < blocks.length; i++) blocks[i].isCold = blocks[i].frequency < COLD_FREQUENCY;
}

function divide(fork: Block, shares: Slice<f32>): void {
  const successors = fork.successors;
  const end = fork.end!;
  const weights = end.op === Op.Switch ? end.table.weights : null;
  for (let i = 0; i < successors.length; i++) {
    shares[successors[i].index] = weights ? (BENEFIT_OF_DOUBT as f32) : weightOf(fork, i);
  }
  for (let i = 0; weights !== null && i < weights.length; i++) {
    const target = i < end.table.targets.length ? end.table.targets[i] : end.table.defaultTarget;
    shares[successors[target].index] += weights[i];
  }
  let total: f32 = 0;
  for (let i = 0; i < successors.length; i++) total += shares[successors[i].index];
  for (let i = 0; i < successors.length; i++) shares[successors[i].index] /= total;
}

/** The compiler's own forks have no odds, nor do those that never ran. */
function weightOf(fork: Block, outcome: i32): f32 {
  const likelihood = fork.end!.op === Op.Branch ? fork.end!.likelihood : Likelihood.Unknown;
  if (isMeasured(likelihood)) return outcome === 0 ? oddsOf(likelihood) : 1;
  const successor = fork.successors[outcome];
  if (successor.isCold || likelihood === (outcome === 0 ? Likelihood.Unlikely : Likelihood.Likely))
    return COLD_WEIGHT * COLD_WEIGHT;
  return fork.loop.contains(successor) ? 1 : 1 / ITERATIONS_PER_LOOP;
}

function sweep(blocks: Vector<Block>, shares: Slice<f32>): void {
  let sideEntries: SideEntries | null = null;
  // By the index of a header: the frequencies of its loop's exits, before they are scaled.
  const exitSums = Slice.create<f32>(blocks.length);
  blocks[0].frequency = 1;
  for (let i = 0; i < blocks.length; i++) {
    const block = blocks[i];
    const loop = block.loop;
    if (block.isLoopHeader) {
      if (loop.hasSideEntries && !sideEntries) sideEntries = SideEntries.create(blocks);
      loop.entryFrequency = loop.preheader.frequency + (loop.hasSideEntries ? sideEntries!.into(loop).frequency : 0);
      block.frequency = min(loop.entryFrequency * loop.iterations, HIGHEST_FREQUENCY);
    } else if (i > 0) {
      block.frequency = min(max(arrivalsAt(block, exitSums), LOWEST_FREQUENCY), loop.header.frequency);
    }
    for (let j = 0; block.end !== null && j < block.successors.length; j++) {
      const successor = block.successors[j];
      successor.frequency = block.frequency * shares[successor.index];
      if (!loop.contains(successor)) exitSums[outermostLeft(block, successor).header.index] += successor.frequency;
    }
  }
  for (let i = 1; i < blocks.length; i++) {
    const header = blocks[i];
    if (!header.isLoopHeader) continue;
    header.loop.iterations = min(
      max<f32>(header.frequency / departuresFrom(header.loop, exitSums), 1),
      MOST_ITERATIONS,
    );
  }
}

function arrivalsAt(block: Block, exitSums: Slice<f32>): f32 {
  const first = block.predecessors[0];
  if (first.end) {
    if (first.loop.contains(block)) return block.frequency;
    const left = outermostLeft(first, block);
    return (block.frequency / departuresFrom(left, exitSums)) * left.entryFrequency;
  }
  let sum: f32 = 0;
  for (let i = 0; i < block.predecessors.length; i++) sum += block.predecessors[i].frequency;
  return sum;
}

/** The sum lacks the exits that leave outer loops too, and the difference is imprecise where it is small. */
function departuresFrom(loop: Loop, exitSums: Slice<f32>): f32 {
  const header = loop.header;
  return max(max(exitSums[header.index], header.frequency - header.predecessors[1].frequency), LOWEST_FREQUENCY);
}
