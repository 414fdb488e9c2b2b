// Every phase from a graph to machine code, in order.

import { Arm64Target } from "./arm64/target";
import { Graph } from "./graph/graph";
import { verifyGraph } from "./graph/verifier";
import { Fragment } from "./machine/fragment";
import { frameEverywhere, shrinkWrap } from "./machine/shrink-wrap";
import { Target } from "./machine/target";
import { removeDeadCode } from "./optimize/dead-code";
import { Architecture, Options } from "./options";
import { allocateRegisters } from "./regalloc/allocate";
import { checkAllocation } from "./regalloc/checker";
import { scheduleGraph } from "./schedule/scheduler";
import { hasFailed } from "./support/failure";
import { X64Target } from "./x64/target";

export function targetFor(architecture: Architecture): Target {
  if (architecture === Architecture.Arm64) return new Arm64Target();
  return new X64Target();
}

export function compileGraph(graph: Graph, target: Target, options: Options): Fragment | null {
  const optimizes = options.optimizationLevel > 0;
  removeDeadCode(graph);
  if (options.verify) verifyGraph(graph);
  if (hasFailed()) return null;
  const code = target.selector.run(scheduleGraph(graph, optimizes));
  allocateRegisters(code, target.convention, optimizes && code.hasCalls ? shrinkWrap(code) : null);
  if (hasFailed()) return null;
  const wrapped = optimizes ? shrinkWrap(code) : null;
  const framed = wrapped ? wrapped : frameEverywhere(code);
  if (options.verify) checkAllocation(code, target.convention, framed);
  return hasFailed() ? null : target.emitter.run(code, framed);
}
