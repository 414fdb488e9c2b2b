// Every phase from a graph to machine code, in order.

import { Graph } from "./graph/graph";
import { Fragment } from "./machine/fragment";
import { Target } from "./machine/target";
import { removeDeadCode } from "./optimize/dead-code";
import { Architecture, Options } from "./options";
import { FailureKind, fail } from "./support/failure";

export function targetFor(_architecture: Architecture): Target {
  return changetype<Target>(0);
}

export function compileGraph(graph: Graph, _target: Target, _options: Options): Fragment | null {
  removeDeadCode(graph);
  fail(FailureKind.Unsupported, "there is no back end for this target");
  return null;
}
