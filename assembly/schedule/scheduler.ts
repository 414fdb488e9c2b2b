// Schedules a graph that has neither dead code nor loop exit markers. Each node starts in its own block.

import { buildControlFlow } from "../flow/control-flow";
import { findLoops } from "../flow/loops";
import { Graph } from "../graph/graph";
import { allocate } from "../support/arena";
import { hoistInvariants, orderNodes, sinkIntoColdCode } from "./code-motion";
import { estimateFrequencies } from "./frequency";
import { Schedule } from "./schedule";

export function scheduleGraph(graph: Graph, movesCode: bool): Schedule {
  const flow = buildControlFlow(graph);
  findLoops(flow);
  estimateFrequencies(flow.blocks);
  const schedule = allocate<Schedule>();
  schedule.graph = graph;
  schedule.blocks = flow.blocks;
  schedule.blockOf = flow.blockOf;
  // Without a loop, no move has been seen to pay for the search.
  if (movesCode && graph.hasLoop) {
    hoistInvariants(schedule);
    sinkIntoColdCode(schedule);
  }
  orderNodes(schedule);
  return schedule;
}
