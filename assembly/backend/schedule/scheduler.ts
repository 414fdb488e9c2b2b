// Schedules a graph that has neither dead code nor loop exit markers. Each node starts in its own block.

import { ControlFlow } from "../../ir/flow/block";
import { findLoops } from "../../ir/flow/loops";
import { enables, Optimization, Optimizations, optimizationsAt } from "../../model/optimizations";
import { allocate } from "../../support/arena";
import { joinCarries } from "./carry-order";
import { hoistInvariants, orderNodes, sinkIntoColdCode } from "./code-motion";
import { estimateFrequencies } from "./frequency";
import { measureFrequencies } from "./measured-frequency";
import { relievePressure } from "./pressure-order";
import { Schedule } from "./schedule";

/** At -O0 nothing asks which blocks dominate, or how often they run. */
export function needsDominators(optimizations: Optimizations): bool {
  return (optimizations & ~optimizationsAt(0)) !== 0;
}

/** The flow becomes the schedule's. */
export function scheduleGraph(flow: ControlFlow, optimizations: Optimizations): Schedule {
  const graph = flow.graph;
  const weighsBlocks = needsDominators(optimizations);
  findLoops(flow);
  if (weighsBlocks && graph.isMeasured) measureFrequencies(flow.blocks, graph.hasLoop);
  else if (weighsBlocks) estimateFrequencies(flow.blocks);
  const schedule = allocate<Schedule>();
  schedule.graph = graph;
  schedule.blocks = flow.blocks;
  schedule.blockOf = flow.blockOf;
  // Without a loop, no move has been seen to pay for the search.
  if (enables(optimizations, Optimization.CodeMotion) && graph.hasLoop) {
    hoistInvariants(schedule);
    sinkIntoColdCode(schedule);
  }
  orderNodes(schedule);
  if (graph.hasCarry && enables(optimizations, Optimization.WideArithmetic)) joinCarries(schedule);
  // It would part the halves of wide arithmetic.
  if (!graph.hasCarry && !graph.hasWideProduct && enables(optimizations, Optimization.PressureOrder))
    relievePressure(schedule);
  return schedule;
}
