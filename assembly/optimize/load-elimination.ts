// Replaces a load with the value that was last loaded from its address or stored there. It searches back along the
// chain of effects, through merges and around loops; every path must end at the same value, which then dominates the
// load. That access has passed the bounds, so the load could not have trapped.

import { Graph } from "../ir/graph/graph";
import { Node } from "../ir/graph/node";
import { JOINS, LOADS, Op, STORES } from "../ir/graph/operator";
import { Access } from "../ir/graph/type";
import { Slice, Vector } from "../support/vector";
import { accessedValue, coincide, isKnownEverywhere, mayChange, pointerOf } from "./aliasing";

/** The effects that one search may visit. A value from further away would hold a register for long. */
const MOST_STEPS: i32 = 64;

/** Returns whether any load went. */
export function eliminateLoads(graph: Graph): bool {
  const nodes = graph.nodes;
  const pending = Vector.create<Node>();
  // By id: the load whose search has last been here.
  const visitors = Slice.create<Node | null>(nodes.length);
  // By id of a load: its value. Loads stay as they are until the end, since later searches pass through them.
  const values = Slice.create<Node | null>(nodes.length);
  const redundant = Vector.create<Node>();
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (redundant.length > 0) useKnownValues(node, values);
    if (!node.is(LOADS)) continue;
    values[id] = findValue(node, pending, visitors, values);
    if (values[id]) redundant.push(node);
  }
  for (let id = 0; id < nodes.length && redundant.length > 0; id++) {
    if (nodes[id].is(JOINS)) useKnownValues(nodes[id], values);
  }
  for (let i = 0; i < redundant.length; i++) redundant[i].replaceWith(redundant[i].effect!);
  return redundant.length > 0;
}

/** Points a node's value inputs past redundant loads. What still points to one afterwards means its effect. */
export function useKnownValues(node: Node, values: Slice<Node | null>): void {
  for (let i = 0; i < node.inputCount && node.op !== Op.EffectPhi; i++) {
    const value = values[node.input(i).id];
    if (value) node.setInput(i, value);
  }
}

function findValue(
  load: Node,
  pending: Vector<Node>,
  visitors: Slice<Node | null>,
  values: Slice<Node | null>,
): Node | null {
  const pointer = pointerOf(load);
  const earliest = isKnownEverywhere(pointer) ? 0 : pointer.id;
  let found: Node | null = null;
  visitors[load.id] = null;
  pending.length = 0;
  pending.push(load.effect!);
  for (let steps = 0; pending.length > 0; steps++) {
    const effect = pending.pop();
    if (visitors[effect.id] === load) continue;
    if (effect.id <= earliest || steps >= MOST_STEPS) return null;
    visitors[effect.id] = load;
    if (effect.op === Op.EffectPhi) {
      // The way into a loop is tried first, as the likeliest to fail.
      for (let i = effect.inputCount - 1; i >= 0 && i < MOST_STEPS; i--) pending.push(effect.input(i));
      if (effect.inputCount > MOST_STEPS) return null;
    } else if (effect.id < load.id && supplies(effect, load)) {
      const value = values[effect.id] ? values[effect.id] : accessedValue(effect);
      if (found !== null && found !== value) return null;
      found = value;
    } else if (mayChange(effect, load)) {
      return null;
    } else {
      pending.push(effect.effect!);
    }
  }
  return found;
}

/** @inline */
function supplies(effect: Node, load: Node): bool {
  const isAlike = effect.is(LOADS)
    ? effect.access === load.access
    : effect.is(STORES) && effect.access === Access.Whole && load.access === Access.Whole;
  return isAlike && accessedValue(effect).type === load.type && coincide(effect, load);
}
