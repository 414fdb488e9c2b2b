// Puts each node of a graph without dead code into a block, and the blocks into an order.

import { Graph } from "../graph/graph";
import { Schedule } from "./block";
import { hoistInvariants, orderNodes, sinkIntoColdCode } from "./code-motion";
import { buildControlFlow } from "./control-flow";
import { estimateFrequencies } from "./frequency";
import { findLoops } from "./loops";

export function scheduleGraph(graph: Graph, movesCode: bool): Schedule {
  const schedule = buildControlFlow(graph);
  findLoops(schedule);
  estimateFrequencies(schedule);
  if (movesCode && schedule.blocks.length > 1) {
    hoistInvariants(schedule);
    sinkIntoColdCode(schedule);
  }
  orderNodes(schedule);
  return schedule;
}
