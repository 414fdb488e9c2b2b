// Keeps the nodes that the end depends on and drops the rest. On the way it points edges past replaced nodes, and
// counts uses. Ids become dense again and keep their order.

import { Graph } from "../ir/graph/graph";
import { Node } from "../ir/graph/node";
import { Op } from "../ir/graph/operator";
import { Slice, Vector } from "../support/vector";

export function removeDeadCode(graph: Graph): void {
  const nodes = graph.nodes;
  const isLive = Slice.create<bool>(nodes.length);
  // A sweep from the end meets most nodes after their users. Only what a back edge leads to needs a work list.
  const behind = Vector.create<Node>();
  isLive[graph.start.id] = true;
  isLive[graph.end.id] = true;
  for (let id = nodes.length - 1; id >= 0; id--) {
    if (!isLive[id]) continue;
    markEdges(nodes[id], id, isLive, behind);
    while (behind.length > 0) markEdges(behind.pop(), id, isLive, behind);
  }

  let count = 0;
  for (let id = 0; id < nodes.length; id++) {
    if (!isLive[id]) continue;
    const node = nodes[id];
    node.id = count;
    nodes[count++] = node;
  }
  nodes.length = count;
}

/** @inline `sweep` is the id that the sweep has reached. */
function markEdges(node: Node, sweep: i32, isLive: Slice<bool>, behind: Vector<Node>): void {
  const uses = i32(node.op !== Op.EffectPhi);
  for (let i = 0, count = node.inputCount; i < count; i++) {
    let input = node.input(i);
    if (input.op === Op.Identity) {
      input = input.resolved;
      node.setInput(i, input);
    }
    mark(input, uses, sweep, isLive, behind);
  }
  const effect = node.effect;
  if (effect) {
    node.effect = effect.resolved;
    mark(node.effect!, 0, sweep, isLive, behind);
  }
  const control = node.control;
  if (control) {
    node.control = control.resolved;
    mark(node.control!, 0, sweep, isLive, behind);
  }
}

/** @inline Whether a node has been met before cannot be predicted, so the usual way does not branch on it. */
function mark(node: Node, uses: i32, sweep: i32, isLive: Slice<bool>, behind: Vector<Node>): void {
  const id = node.id;
  const wasLive = isLive[id];
  if (id > sweep && !wasLive) behind.push(node);
  isLive[id] = true;
  node.useCount = node.useCount * i32(wasLive) + uses;
}
