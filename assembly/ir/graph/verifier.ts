// Checks every invariant of a graph from which dead code has been removed. Each check relies on those before it, so the
// first fault ends the run. The work is all but linear, and nothing recurses.

import { hasFailed } from "../../support/failure";
import { Graph } from "./graph";
import { findBlocks } from "./verify/blocks";
import { verifyDominance } from "./verify/dominance";
import { verifyEdges } from "./verify/edges";
import { verifyEffects } from "./verify/effects";
import { verifyLoopExits } from "./verify/loop-exits";
import { verifyTypes } from "./verify/types";

/** Reports the first fault as an internal failure that names the node. */
export function verifyGraph(graph: Graph): void {
  verifyEdges(graph);
  if (!hasFailed()) verifyTypes(graph);
  if (hasFailed()) return;
  const blocks = findBlocks(graph);
  if (!hasFailed()) verifyEffects(graph, blocks);
  if (!hasFailed()) verifyDominance(graph, blocks);
  if (!hasFailed()) verifyLoopExits(graph, blocks);
}
