// Peels and unrolls small innermost loops. Peeling runs the first iteration in front of the loop, so that an invariant
// load or check has been done before the loop begins, and load and branch elimination can take it out. Unrolling
// repeats the body with all its exits, and so saves jumps.

import { Block, ControlFlow } from "../ir/flow/block";
import { buildControlFlow } from "../ir/flow/control-flow";
import { findDominators } from "../ir/flow/dominators";
import { Graph } from "../ir/graph/graph";
import { Node } from "../ir/graph/node";
import { CLOBBERS, FLOATING, JOINS, LOADS, Op, STORES } from "../ir/graph/operator";
import { allocate } from "../support/arena";
import { Slice, Vector } from "../support/vector";
import { mayChange } from "./aliasing";
import { CopyPlan, copyGraph, LoopPlan } from "./copier";

/** Sizes count the nodes that become instructions. Larger limits cost code and compile time. */
const MOST_PEELED_NODES: i32 = 80;
/** A larger body already hides the cost of its back edge. */
const MOST_UNROLLED_NODES: i32 = 10;
const UNROLLED_COPIES: i32 = 2;

@unmanaged
class Candidate {
  body: Vector<Block>;
  size: i32;
  /** It has a loop or a call in it. */
  isUnfit: bool;
  writes: Vector<Node>;
  /** Loads and checks whose inputs do not change. */
  invariants: Vector<Node>;
}

/** Returns null if no loop gains. */
export function copyLoops(graph: Graph, peels: bool, unrolls: bool): Graph | null {
  if (!graph.hasMarkedLoop) return null;
  const flow = findDominators(buildControlFlow(graph));
  if (flow.isIrreducible) return null;
  const candidates = findCandidates(flow);
  survey(flow, candidates);
  let plan: CopyPlan | null = null;
  for (let i = 0; i < candidates.length; i++) {
    const candidate = candidates[i];
    if (!candidate || candidate.isUnfit || candidate.body[0].index !== i) continue;
    const loop = allocate<LoopPlan>();
    loop.body = candidate.body;
    loop.peels = peels && gainsFromPeeling(candidate);
    loop.copies = unrolls && candidate.size <= MOST_UNROLLED_NODES ? UNROLLED_COPIES : 1;
    if (!loop.peels && loop.copies === 1) continue;
    if (!plan) plan = CopyPlan.create(flow);
    for (let j = 0; j < loop.body.length; j++) plan.loops[loop.body[j].index] = loop;
  }
  return plan ? copyGraph(flow, plan) : null;
}

/** By block index: the marked loop that it is in, if no other loop lies between. */
function findCandidates(flow: ControlFlow): Slice<Candidate | null> {
  const candidates = Slice.create<Candidate | null>(flow.blocks.length);
  for (let i = 1; i < candidates.length; i++) {
    const block = flow.blocks[i];
    const op = block.head.op;
    let candidate = op !== Op.LoopExit ? candidates[block.predecessors[0].index] : null;
    if (candidate && (op === Op.Loop || callsAndGoesOn(block))) candidate.isUnfit = true;
    if (op === Op.Loop) candidate = block.head.isMarkedLoop ? newCandidate(block) : null;
    if (candidate) candidate.body.push(block);
    candidates[i] = candidate;
  }
  return candidates;
}

/** A call that only reports an error before a trap does not disturb the loop. */
function callsAndGoesOn(block: Block): bool {
  return block.hasCalls && !(block.end !== null && block.end!.op === Op.Trap);
}

function newCandidate(header: Block): Candidate {
  const candidate = allocate<Candidate>();
  candidate.body = Vector.create<Block>();
  candidate.writes = Vector.create<Node>();
  candidate.invariants = Vector.create<Node>();
  candidate.isUnfit = header.hasCalls;
  return candidate;
}

function survey(flow: ControlFlow, candidates: Slice<Candidate | null>): void {
  const nodes = flow.graph.nodes;
  const varies = Slice.create<bool>(nodes.length);
  for (let id = 1; id < nodes.length; id++) {
    const node = nodes[id];
    const candidate = node.control ? candidates[flow.blockOf[id].index] : null;
    if (!candidate || candidate.isUnfit || node.op === Op.KeepAlive) continue;
    varies[id] = true;
    if (node.is(JOINS) || node.isState) continue;
    if (node.op !== Op.InstanceAddress && ++candidate.size > MOST_PEELED_NODES) candidate.isUnfit = true;
    // A call that is left ends in a trap, and so changes nothing that a later iteration reads.
    if (node.is(STORES | CLOBBERS) && !node.isCall) candidate.writes.push(node);
    const header = candidate.body[0];
    let isInvariant = true;
    for (let i = 0; i < node.inputCount; i++) {
      const input = node.input(i);
      if (input.id > header.head.id && varies[input.id] && !input.isState) isInvariant = false;
    }
    if (!isInvariant) continue;
    if (node.is(FLOATING)) varies[id] = false;
    // Only what every iteration does is known to be done once the first is over.
    const isCertain = flow.blockOf[id].dominates(header.predecessors[1]);
    if (isCertain && (node.is(LOADS) || node.op === Op.LoadConstantField || isTest(node)))
      candidate.invariants.push(node);
  }
}

function isTest(node: Node): bool {
  return node.isCheck || node.op === Op.CheckBounds || node.op === Op.Branch;
}

function gainsFromPeeling(candidate: Candidate): bool {
  const writes = candidate.writes;
  for (let i = 0; i < candidate.invariants.length; i++) {
    const node = candidate.invariants[i];
    let clear = 0;
    while (clear < writes.length && !(node.is(LOADS) && mayChange(writes[clear], node))) clear++;
    if (clear === writes.length) return true;
  }
  return false;
}
