// Makes use of the stretches in which no collection can happen. Objects that one block allocates in such a stretch share
// one allocation. And since a new object is young until the stretch ends, a store to it needs no barrier.

import { Graph } from "../ir/graph/graph";
import { Node } from "../ir/graph/node";
import { Op } from "../ir/graph/operator";
import { INITIALIZES, SKIPS_BARRIER, Type } from "../ir/graph/type";
import { Slice } from "../support/vector";

/** Far below the least nursery, and what one addition on arm64 holds. */
const MOST_FOLDED_BYTES: i64 = 1024;

/** It comes behind every pass that copies the graph, which would part the objects again. */
export function foldAllocations(graph: Graph): void {
  const nodes = graph.nodes;
  if (!graph.usesHeap) return;
  const starts = Slice.create<Node | null>(nodes.length);
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    const first = node.op === Op.Allocate ? starts[node.effect!.id] : null;
    if (first !== null && first.control === node.control && first.immediate + node.immediate <= MOST_FOLDED_BYTES) {
      const bytes = node.immediate;
      node.become(Op.AllocateBehind, 1);
      node.setInput(0, first);
      node.immediate = first.immediate;
      first.immediate += bytes;
      first.useCount++;
    }
    followStretch(node, starts);
  }
}

export function removeBarriers(graph: Graph): void {
  const nodes = graph.nodes;
  if (!graph.usesHeap) return;
  const starts = Slice.create<Node | null>(nodes.length);
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    followStretch(node, starts);
    if (node.op !== Op.StoreField || node.variant & INITIALIZES || node.lastInput.type !== Type.Reference) continue;
    const allocation = node.object.op === Op.AllocateBehind ? node.object.left : node.object;
    if (allocation === starts[id]) node.variant |= SKIPS_BARRIER as u8;
  }
}

/** `starts` has by the id of each effect the allocation that is the last safepoint on every way there, if one is. */
function followStretch(node: Node, starts: Slice<Node | null>): void {
  if (node.op === Op.Allocate) {
    starts[node.id] = node;
  } else if (node.op === Op.EffectPhi) {
    // The sweep has not seen a back edge yet, so a loop ends the stretch.
    let shared = starts[node.left.id];
    for (let i = 1; i < node.inputCount; i++) if (starts[node.input(i).id] !== shared) shared = null;
    starts[node.id] = shared;
  } else if (node.effect && !node.isCall) {
    starts[node.id] = starts[node.effect!.id];
  }
}
