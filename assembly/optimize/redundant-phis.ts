// Removes phis that can only ever have one value, also where they feed each other in cycles. It assumes the best of
// every back edge, and corrects that in sweeps until nothing changes.

import { Graph } from "../graph/graph";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Slice, Vector } from "../support/vector";

/** A deep nest may need a sweep for each level. Past this, it keeps its phis. */
const MOST_SWEEPS: i32 = 8;

/** Returns whether any phi went. */
export function removeRedundantPhis(graph: Graph): bool {
  const nodes = graph.nodes;
  const phis = Vector.create<Node>();
  for (let id = 0; id < nodes.length; id++) if (isPhi(nodes[id])) phis.push(nodes[id]);
  if (phis.length === 0) return false;
  // By id of a phi: the node that it equals, which may be itself. Null until the sweep gets there.
  const values = Slice.create<Node | null>(nodes.length);
  for (let sweeps = 1; sweep(phis, values); sweeps++) if (sweeps === MOST_SWEEPS) return false;
  let hasRemoved = false;
  for (let i = 0; i < phis.length; i++) {
    const phi = phis[i];
    if (values[phi.id] === phi) continue;
    phi.replaceWith(values[phi.id]!);
    hasRemoved = true;
  }
  return hasRemoved;
}

/** @inline */
function isPhi(node: Node): bool {
  return node.op === Op.Phi || node.op === Op.EffectPhi;
}

/** Returns whether anything changed. */
function sweep(phis: Vector<Node>, values: Slice<Node | null>): bool {
  let hasChanged = false;
  for (let i = 0; i < phis.length; i++) {
    const phi = phis[i];
    if (values[phi.id] === phi) continue;
    let common: Node | null = null;
    for (let j = 0; j < phi.inputCount && common !== phi; j++) {
      const input = phi.input(j);
      const value: Node | null = isPhi(input) ? values[input.id] : input;
      if (value !== null && value !== common && input !== phi) common = common ? phi : value;
    }
    if (common !== values[phi.id]) hasChanged = true;
    values[phi.id] = common;
  }
  return hasChanged;
}
