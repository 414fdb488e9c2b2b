// Checks that nothing leaves a marked loop but through its markers. A block is in the marked loops whose headers lie
// on the way to it, and whose exits do not.

import { hasFailed } from "../../../support/failure";
import { TreePath } from "../../../support/tree-path";
import { Slice } from "../../../support/vector";
import { Graph } from "../graph";
import { JOINS, Op, UNPLACED } from "../operator";
import { Block, Blocks } from "./blocks";
import { describe, reject } from "./fault";

export function verifyLoopExits(graph: Graph, blocks: Blocks): void {
  const nests = findNests(blocks);
  for (let i = 1; i < blocks.list.length && !hasFailed(); i++) verifyEntries(blocks.list[i], nests);
  for (let id = 0; id < graph.nodes.length && !hasFailed(); id++) {
    const node = graph.nodes[id];
    if (!node.control) continue;
    const block = blocks.of(node);
    const effect = node.effect;
    if (node.op === Op.Return && nests[block.number].depth > 0) reject(node, "leaves a loop without a marker");
    if (effect && !nests[blocks.of(effect).number].contains(nests[block.number])) {
      reject(node, `comes after ${describe(effect)} without passing the exit of its loop`);
    }
    for (let i = 0; i < node.inputCount; i++) {
      const input = node.input(i);
      const place = node.is(JOINS) ? block.predecessors[i] : block;
      if (input.is(UNPLACED) || nests[blocks.of(input).number].contains(nests[place.number])) continue;
      reject(node, `uses ${describe(input)} without passing the exit of its loop`);
    }
  }
}

/** By block number: its innermost marked loop. */
function findNests(blocks: Blocks): Slice<TreePath> {
  const nests = Slice.create<TreePath>(blocks.list.length);
  nests[0] = TreePath.root();
  for (let i = 1; i < nests.length; i++) {
    const head = blocks.list[i].head;
    const before = nests[blocks.list[i].predecessors[0].number];
    if (head.op === Op.LoopExit && before.depth === 0) reject(head, "is in no marked loop");
    nests[i] = head.op === Op.LoopExit ? before.parent : head.isMarkedLoop ? before.addChild() : before;
  }
  return nests;
}

function verifyEntries(block: Block, nests: Slice<TreePath>): void {
  for (let i = 1; i < block.predecessors.length; i++) {
    const predecessor = block.predecessors[i];
    if (nests[predecessor.number] === nests[block.number]) continue;
    reject(block.head, `is reached from ${describe(predecessor.head)} across the bounds of a marked loop`);
  }
}
