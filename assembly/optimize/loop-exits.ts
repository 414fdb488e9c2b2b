// Takes the loop exit markers out again, once no pass needs them.

import { Graph } from "../ir/graph/graph";
import { Op } from "../ir/graph/operator";

/** Returns whether there were any. */
export function removeLoopExits(graph: Graph): bool {
  if (!graph.hasMarkedLoop) return false;
  for (let id = 0; id < graph.nodes.length; id++) {
    const node = graph.nodes[id];
    if (node.op === Op.Loop) node.variant = 0;
    if (node.op === Op.LoopExit || node.op === Op.ExitValue || node.op === Op.ExitEffect) node.replaceWith(node.left);
  }
  return true;
}
