// Removes the allocation of an object that is only read and written at constant offsets. Each of its fields becomes a local
// of the copier, which makes the phis where paths merge. An object that only such a one refers to is free in the next round.

import { buildControlFlow } from "../ir/flow/control-flow";
import { findDominators } from "../ir/flow/dominators";
import { Graph } from "../ir/graph/graph";
import { Node } from "../ir/graph/node";
import { ON_OBJECT, Op } from "../ir/graph/operator";
import { accessBytes, INITIALIZES, Type } from "../ir/graph/type";
import { SLOT_BYTES } from "../model/abi/heap";
import { allocate } from "../support/arena";
import { Slice, Vector } from "../support/vector";
import { CopyPlan, copyGraph } from "./copier";

/** The locals of one round. Each may need a phi at every merge. */
export const MOST_LOCALS: i32 = 256;
/** So many of them may be written behind their allocation. Each of those gets a phi in every loop at first. */
export const MOST_CHANGING_LOCALS: i32 = 48;
/** The fields of a larger object would not stay in registers. */
const MOST_OBJECT_BYTES: i64 = 128;

/** One field of an object that stays. */
@unmanaged
class FieldLocal {
  offset: u32;
  type: Type;
  bytes: i32;
  index: i32;
  isChanging: bool;
  next: FieldLocal | null;
}

/** Returns the changed graph, or null if every object escapes. */
export function replaceObjects(graph: Graph): Graph | null {
  if (!graph.usesHeap) return null;
  const stays = findStaying(graph);
  if (!stays) return null;
  const flow = findDominators(buildControlFlow(graph));
  if (flow.isIrreducible) return null;
  const plan = CopyPlan.create(flow);
  assignLocals(graph, stays, plan);
  return copyGraph(flow, plan);
}

/** By id: whether it is the allocation of an object that does not escape, and fits the budgets. Null if none is. */
function findStaying(graph: Graph): Slice<bool> | null {
  const nodes = graph.nodes;
  const stays = Slice.create<bool>(nodes.length);
  const laterStores = Slice.create<i32>(nodes.length);
  for (let id = 0; id < nodes.length; id++)
    stays[id] = nodes[id].op === Op.Allocate && nodes[id].immediate <= MOST_OBJECT_BYTES;
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    for (let i = 0; i < node.inputCount && node.op !== Op.EffectPhi; i++) {
      const isAccessed = i === 1 && node.is(ON_OBJECT) && !node.elementOffset;
      if (!isAccessed) stays[node.input(i).id] = false;
    }
    if (node.op === Op.StoreField && (node.variant & INITIALIZES) === 0) laterStores[node.object.id] += 1;
  }
  let locals = 0;
  let changing = 0;
  for (let id = 0; id < nodes.length; id++) {
    if (!stays[id]) continue;
    const slots = nodes[id].index / SLOT_BYTES;
    const changed = min(laterStores[id], slots);
    stays[id] = locals + slots <= MOST_LOCALS && changing + changed <= MOST_CHANGING_LOCALS;
    if (stays[id]) locals += slots;
    if (stays[id]) changing += changed;
  }
  return locals > 0 ? stays : null;
}

function assignLocals(graph: Graph, stays: Slice<bool>, plan: CopyPlan): void {
  const nodes = graph.nodes;
  const locals = Slice.create<i32>(nodes.length);
  // By the id of an allocation.
  const fields = Slice.create<FieldLocal | null>(nodes.length);
  const all = Vector.create<FieldLocal>();
  let changingCount = 0;
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (stays[id]) locals[id] = 1;
    if (!node.is(ON_OBJECT) || !stays[node.object.id]) continue;
    const field = findField(node, fields, all);
    locals[id] = field.index + 1;
    if (node.op !== Op.StoreField || node.variant & INITIALIZES || field.isChanging) continue;
    field.isChanging = true;
    changingCount++;
  }
  plan.fieldLocals = locals;
  plan.changingLocals = Slice.create<i32>(changingCount);
  for (let i = 0, next = 0; i < all.length; i++) {
    plan.localTypes.push(all[i].type);
    if (all[i].isChanging) plan.changingLocals[next++] = i;
  }
}

/** Code behind a cast that always fails may take a field for one of another type. That gets a local of its own. */
function findField(access: Node, fields: Slice<FieldLocal | null>, all: Vector<FieldLocal>): FieldLocal {
  const type = access.op === Op.StoreField ? access.lastInput.type : access.type;
  const bytes = accessBytes(access.access, type);
  for (let known = fields[access.object.id]; known !== null; known = known!.next) {
    if (known.offset === access.fieldOffset && known.type === type && known.bytes === bytes) return known;
  }
  const field = allocate<FieldLocal>();
  field.offset = access.fieldOffset;
  field.type = type;
  field.bytes = bytes;
  field.index = all.length;
  field.next = fields[access.object.id];
  fields[access.object.id] = field;
  all.push(field);
  return field;
}
