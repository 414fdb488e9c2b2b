// Escape analysis for a tree's fresh records. One that is only read and written field by field is not allocated: its
// fields become locals of the copier. Frame states may hold it, and then describe it to the deoptimizer instead.

import { buildControlFlow } from "../ir/flow/control-flow";
import { findDominators } from "../ir/flow/dominators";
import { stateOf } from "../ir/graph/frame-state";
import { Graph } from "../ir/graph/graph";
import { Node } from "../ir/graph/node";
import { Op } from "../ir/graph/operator";
import { firstFieldOffset, numberOfRecord, RECORD_FIELD_BYTES } from "../ir/graph/record";
import { Access, Type } from "../ir/graph/type";
import { allocate } from "../support/arena";
import { Slice, Vector } from "../support/vector";
import { accessedValue } from "./aliasing";
import { CopyPlan, copyGraph } from "./copier";
import { MOST_CHANGING_LOCALS, MOST_LOCALS } from "./escape-analysis";

/** The fields of a larger record would not stay in registers. */
const MOST_FIELDS: i32 = 16;
/** Each check may have to describe every field. */
const MOST_DESCRIBED_FIELDS: i32 = 1 << 20;

@unmanaged
class Candidate {
  escapes: bool;
  /** By field: the type of its first value. */
  types: Slice<Type>;
  /** A bit for each field that is written again. */
  changing: u32;
}

/** Returns the changed graph, or null if every record escapes. */
export function replaceRecords(graph: Graph): Graph | null {
  const candidates = findCandidates(graph);
  const flow = findDominators(buildControlFlow(graph));
  if (flow.isIrreducible) return null;
  const plan = CopyPlan.create(flow);
  assignLocals(graph, candidates, plan);
  if (plan.localTypes.length === 0) return null;
  return copyGraph(flow, plan);
}

/** By the id of a record. */
function findCandidates(graph: Graph): Slice<Candidate | null> {
  const nodes = graph.nodes;
  const candidates = Slice.create<Candidate | null>(nodes.length);
  for (let id = 0; id < nodes.length; id++) {
    if (nodes[id].op !== Op.Record || numberOfRecord(nodes[id]) > MOST_FIELDS) continue;
    const candidate = allocate<Candidate>();
    candidate.types = Slice.create<Type>(numberOfRecord(nodes[id]));
    candidates[id] = candidate;
  }
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    for (let i = 0; i < node.inputCount && node.op !== Op.StateValues; i++) {
      const candidate = candidates[node.input(i).id];
      if (candidate !== null && (i > 0 || !noteAccess(candidate, node))) candidate.escapes = true;
    }
  }
  return candidates;
}

/** Returns whether the node moves one whole field, with that field's type. */
function noteAccess(candidate: Candidate, node: Node): bool {
  if ((node.op !== Op.Load && node.op !== Op.Store) || node.access !== Access.Whole) return false;
  const distance = (node.immediate - firstFieldOffset(node.left)) as u64;
  if (distance >= ((candidate.types.length * RECORD_FIELD_BYTES) as u64) || distance % RECORD_FIELD_BYTES !== 0)
    return false;
  const field = fieldOf(node);
  const type = accessedValue(node).type;
  if (candidate.types[field] === Type.None) candidate.types[field] = type;
  else if (node.op === Op.Store) candidate.changing |= 1 << field;
  return candidate.types[field] === type;
}

function fieldOf(access: Node): i32 {
  return (access.index - (firstFieldOffset(access.left) as i32)) / RECORD_FIELD_BYTES;
}

function assignLocals(graph: Graph, candidates: Slice<Candidate | null>, plan: CopyPlan): void {
  const nodes = graph.nodes;
  const locals = Slice.create<i32>(nodes.length);
  const changing = Vector.create<i32>();
  const mostLocals = min(MOST_LOCALS, MOST_DESCRIBED_FIELDS / max(countChecks(graph), 1));
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    const candidate = candidates[id];
    if ((node.op === Op.Load || node.op === Op.Store) && isRemoved(node.left, locals))
      locals[id] = locals[node.left.id] + fieldOf(node);
    for (let i = 0; node.isState && i < node.inputCount; i++) if (isRemoved(node.input(i), locals)) locals[id] = 1;
    if (!candidate || candidate.escapes || plan.localTypes.length + candidate.types.length > mostLocals) continue;
    if (changing.length + (popcnt(candidate.changing) as i32) > MOST_CHANGING_LOCALS) continue;
    locals[id] = plan.localTypes.length + 1;
    for (let i = 0; i < candidate.types.length; i++) {
      if (candidate.changing & (1 << i)) changing.push(plan.localTypes.length);
      plan.localTypes.push(candidate.types[i]);
    }
    const allocation = node.left.left;
    locals[allocation.id] = -1;
    if (allocation.op === Op.CallIndirect) locals[allocation.lastInput.id] = -1;
  }
  plan.recordLocals = locals;
  plan.changingLocals = Slice.create<i32>(changing.length);
  for (let i = 0; i < changing.length; i++) plan.changingLocals[i] = changing[i];
}

/** Whether it is a record that goes, or a part of a state with one in it. */
function isRemoved(node: Node, locals: Slice<i32>): bool {
  return locals[node.id] !== 0 && (node.op === Op.Record || node.isState);
}

function countChecks(graph: Graph): i32 {
  let count = 0;
  for (let id = 0; id < graph.nodes.length; id++) {
    const node = graph.nodes[id];
    if (node.inputCount > 0 && !node.isState && stateOf(node) !== null) count++;
  }
  return count;
}
