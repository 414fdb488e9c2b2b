// Builds a `call_indirect` as direct calls of the targets that a profile has mostly seen, each behind a test of the index,
// and the indirect call for all others. The table never changes, so a direct call needs none of the checks.

import { IfBuilder } from "../../../ir/builder/control";
import { compareWithConstant } from "../../../ir/builder/fold";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { measuredLikelihood } from "../../../ir/graph/odds";
import { hasFailed } from "../../../support/failure";
import { Vector } from "../../../support/vector";
import { NO_INDEX } from "../module/module";
import { Body } from "./body";

/** Builds a direct call, or the callee in its place. `calls` is how often a profile has seen it made. */
export type CallBuilder = (body: Body, callee: i32, calls: f64) => void;

const TARGETS_PER_CALL: i32 = 2;
/** Of the calls that get as far as a target's test. One that fails more often costs more than it saves. */
const LEAST_GUARDED_SHARE: f64 = 0.35;

/** The arguments have been handed over. */
export function buildGuardedCall(body: Body, typeIndex: i32, table: i32, index: Node, buildCall: CallBuilder): void {
  const environment = body.environment;
  const guidance = body.guidance!;
  const type = body.module.types[typeIndex];
  const counter = body.counter;
  const origin = environment.graph.origin;
  const height = body.operands.height;
  const content = environment.isReachable && !hasFailed() ? body.context.staticTable(table) : null;
  const guards = Vector.create<IfBuilder>();
  let remaining = guidance.countAt(counter);
  for (let i = 1; i <= TARGETS_PER_CALL && content !== null && guidance.isHot(counter); i++) {
    const target = guidance.profile.targetAt(counter + i);
    const calls = guidance.countAt(counter + i);
    const callee = content.functionAt(target, typeIndex);
    if (callee === NO_INDEX || calls <= max<f64>(remaining, 0) * LEAST_GUARDED_SHARE) continue;
    remaining -= calls;
    const isTarget = compareWithConstant(environment, Condition.Equal, index, target);
    const likelihood = measuredLikelihood(calls, max<f64>(remaining, 0));
    guards.push(IfBuilder.begin(environment, isTarget, likelihood, type.parameters.length, type.results.length));
    buildCall(body, callee, calls);
    if (hasFailed()) return;
    // An inlined callee may expect the test of its result to come next, but the merge does.
    environment.junction = null;
    environment.graph.origin = origin;
    body.operands.forgetFrom(height);
    guards.last.beginElse(environment);
  }
  body.instance.callIndirect(typeIndex, table, index);
  body.completeCall(type.results);
  while (guards.length > 0) guards.pop().end(environment);
}
