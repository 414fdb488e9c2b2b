// Checks that every value is computed on each path to its uses. Within one block, topological ids see to that.

import { hasFailed } from "../../../support/failure";
import { Graph } from "../graph";
import { JOINS, Op, UNPLACED } from "../operator";
import { Blocks } from "./blocks";
import { findDominators } from "./dominators";
import { describe, reject } from "./fault";

export function verifyDominance(graph: Graph, blocks: Blocks): void {
  const paths = findDominators(blocks.list);
  for (let id = 0; id < graph.nodes.length && !hasFailed(); id++) {
    const node = graph.nodes[id];
    if (!node.control || node.op === Op.EffectPhi || node.op === Op.ExitEffect) continue;
    const block = blocks.of(node);
    for (let i = 0; i < node.inputCount && !hasFailed(); i++) {
      const input = node.input(i);
      if (input.is(UNPLACED)) continue;
      const place = node.is(JOINS) ? block.predecessors[i] : block;
      if (!paths[blocks.of(input).number].contains(paths[place.number])) {
        reject(node, `uses ${describe(input)}, whose block does not dominate ${describe(place.head)}`);
      }
    }
  }
}
