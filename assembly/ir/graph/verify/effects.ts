// Checks that effects form one chain along every path: within each block, and across each edge.

import { hasFailed } from "../../../support/failure";
import { Slice } from "../../../support/vector";
import { Graph } from "../graph";
import { Node } from "../node";
import { MAKES_EFFECT, Op, USES_EFFECT } from "../operator";
import { Block, Blocks } from "./blocks";
import { describe, reject } from "./fault";

export function verifyEffects(graph: Graph, blocks: Blocks): void {
  const nodes = graph.nodes;
  const list = blocks.list;
  // By block number: the effect that is current at its head, and at its end.
  const entries = Slice.create<Node | null>(list.length);
  const exits = Slice.create<Node | null>(list.length);
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (!node.is(MAKES_EFFECT)) continue;
    const number = blocks.of(node).number;
    if (!node.is(USES_EFFECT)) {
      if (exits[number]) reject(node, "is not the first effect of its block");
      entries[number] = node;
    }
    exits[number] = node;
  }
  for (let i = 1; i < list.length; i++) {
    if (!entries[i]) entries[i] = exits[list[i].predecessors[0].number];
    if (!exits[i]) exits[i] = entries[i];
  }

  const current = entries.clone();
  for (let id = 0; id < nodes.length && !hasFailed(); id++) {
    const node = nodes[id];
    if (!node.is(USES_EFFECT)) continue;
    const number = blocks.of(node).number;
    const expected = (node.op === Op.KeepAlive ? entries[number] : current[number])!;
    if (node.effect !== expected) reject(node, `must come after ${describe(expected)}, not ${describe(node.effect!)}`);
    if (node.is(MAKES_EFFECT)) current[number] = node;
  }
  for (let i = 1; i < list.length && !hasFailed(); i++) verifyIncoming(list[i], entries[i]!, exits);
}

function verifyIncoming(block: Block, entry: Node, exits: Slice<Node | null>): void {
  const hasPhi = entry.control === block.head;
  for (let i = 0; i < block.predecessors.length && !hasFailed(); i++) {
    const incoming = exits[block.predecessors[i].number]!;
    if (incoming === (hasPhi ? entry.input(i) : entry)) continue;
    if (hasPhi) reject(entry, `must have ${describe(incoming)} as input ${i}`);
    else reject(block.head, `joins ${describe(entry)} and ${describe(incoming)} without an effect phi`);
  }
}
