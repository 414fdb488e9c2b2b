// The switch builder: a jump to one of several labels, chosen by a number. The front end binds the labels in the order
// of its cases, so fall-through and a default in any position need nothing more.

import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { Condition } from "../graph/condition";
import { Node, SwitchTable } from "../graph/node";
import { measuredLikelihood } from "../graph/odds";
import { Likelihood, Op } from "../graph/operator";
import { Type } from "../graph/type";
import { jumpWhen, successor } from "./control";
import { Environment } from "./environment";
import { binary, compare, compareWithConstant, withConstant } from "./fold";
import { Label } from "./label";

/** Up to this many range checks are quicker than a jump through a table. */
const MOST_RANGE_CHECKS: i32 = 3;
/** A sparser table costs more bytes than the comparisons that it saves. */
const MOST_ENTRIES_PER_CASE: i64 = 4;
/** A case that is taken more often than this gets a test of its own, which costs each of the others a branch. */
const DOMINANT_SHARE: f64 = 0.6;
const MOST_DOMINANT_CASES: i32 = 2;

/** Jumps to `cases[value]`, or to `otherwise` if the value, taken as unsigned, is past the end. For `weights`, see `SwitchTable`. */
export function jumpByIndex(
  environment: Environment,
  value: Node,
  cases: Slice<Label>,
  otherwise: Label,
  weights: Slice<f32> | null = null,
): void {
  if (!environment.isReachable) return;
  if (value.isConstant)
    ((value.index as u32) < (cases.length as u32) ? cases[value.index] : otherwise).jump(environment);
  else if (countRanges(cases, otherwise) <= MOST_RANGE_CHECKS)
    checkRanges(environment, value, cases, otherwise, weights);
  else jumpThroughTable(environment, value, cases, otherwise, weights);
}

/** Goes ahead of `jumpByIndex`: tests for the cases that dominate, and takes them out of the weights. */
export function jumpToDominantCases(
  environment: Environment,
  value: Node,
  cases: Slice<Label>,
  weights: Slice<f32>,
): void {
  for (let tests = 0; tests < MOST_DOMINANT_CASES && cases.length > 0; tests++) {
    let best = 0;
    for (let i = 1; i < cases.length; i++) if (weights[i] > weights[best]) best = i;
    const total = sumOf(weights, 0, weights.length);
    const weight = weights[best] as f64;
    if (weight <= total * DOMINANT_SHARE) return;
    jumpWhen(
      environment,
      isInRange(environment, value, best, best + 1),
      cases[best],
      measuredLikelihood(weight, total - weight),
    );
    weights[best] = 0;
  }
}

/** Likewise for cases of any values, which ascend. A binary search leads to the runs that are dense enough for a table. */
export function jumpByValue(
  environment: Environment,
  value: Node,
  values: Slice<i32>,
  labels: Slice<Label>,
  otherwise: Label,
  first: i32 = 0,
  end: i32 = values.length,
): void {
  if (!environment.isReachable) return;
  const span = first < end ? (values[end - 1] as i64) - (values[first] as i64) + 1 : 0;
  if (span <= ((end - first) as i64) * MOST_ENTRIES_PER_CASE) {
    const lowest = first < end ? values[first] : 0;
    const cases = Slice.create<Label>(span as i32);
    for (let i = 0; i < cases.length; i++) cases[i] = otherwise;
    for (let i = first; i < end; i++) cases[values[i] - lowest] = labels[i];
    jumpByIndex(environment, withConstant(environment, Op.Subtract, value, lowest), cases, otherwise);
    return;
  }
  const middle = (first + end) >> 1;
  const upper = Label.create(environment, environment.stack.length, 0);
  const isUpper = compareWithConstant(environment, Condition.GreaterOrEqual, value, values[middle]);
  jumpWhen(environment, isUpper, upper, Likelihood.Unknown);
  jumpByValue(environment, value, values, labels, otherwise, first, middle);
  upper.bind(environment);
  jumpByValue(environment, value, values, labels, otherwise, middle, end);
}

/** The number of runs of one label, not counting those of the default. */
function countRanges(cases: Slice<Label>, otherwise: Label): i32 {
  let count = 0;
  for (let i = 0; i < cases.length; i++) {
    if (cases[i] !== otherwise && (i === 0 || cases[i] !== cases[i - 1])) count++;
  }
  return count;
}

function sumOf(weights: Slice<f32> | null, start: i32, end: i32): f64 {
  let sum: f64 = 0;
  for (let i = start; weights !== null && i < end; i++) sum += weights[i];
  return sum;
}

function checkRanges(
  environment: Environment,
  value: Node,
  cases: Slice<Label>,
  otherwise: Label,
  weights: Slice<f32> | null,
): void {
  let remaining = sumOf(weights, 0, cases.length + 1);
  for (let start = 0, end = 0; start < cases.length; start = end) {
    while (end < cases.length && cases[end] === cases[start]) end++;
    if (cases[start] !== otherwise) {
      const weight = sumOf(weights, start, end);
      remaining -= weight;
      jumpWhen(
        environment,
        isInRange(environment, value, start, end),
        cases[start],
        measuredLikelihood(weight, remaining),
      );
    }
  }
  otherwise.jump(environment);
}

function isInRange(environment: Environment, value: Node, start: i32, end: i32): Node {
  if (end === start + 1) return compare(environment, Condition.Equal, value, environment.constant(Type.I32, start));
  const distance = binary(environment, Op.Add, value, environment.constant(Type.I32, -start));
  return compare(environment, Condition.Below, distance, environment.constant(Type.I32, end - start));
}

function jumpThroughTable(
  environment: Environment,
  value: Node,
  cases: Slice<Label>,
  otherwise: Label,
  weights: Slice<f32> | null,
): void {
  const successors = Vector.create<Label>();
  const table = allocate<SwitchTable>();
  table.targets = Slice.create<i32>(cases.length);
  for (let i = 0; i < cases.length; i++) table.targets[i] = numberOf(cases[i], successors);
  table.defaultTarget = numberOf(otherwise, successors);
  table.successorCount = successors.length;
  table.weights = weights;

  const node = environment.pinned(Op.Switch, Type.None, 1);
  node.setInput(0, value);
  node.table = table;
  for (let i = 0; i < successors.length; i++) {
    const head = successor(environment, Op.Case, node);
    head.immediate = i;
    successors[i].addEdge(environment, head, environment.scope.addChild());
    successors[i].successorNumber = 0;
  }
  environment.isReachable = false;
}

function numberOf(label: Label, successors: Vector<Label>): i32 {
  if (label.successorNumber === 0) {
    successors.push(label);
    label.successorNumber = successors.length;
  }
  return label.successorNumber - 1;
}
