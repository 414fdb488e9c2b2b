// Removes branches and checks whose outcome follows from those that dominate them. Each test that has been passed is a
// fact about its left operand; facts against constants, and the operand's known bits, narrow a range of its values.

import { Block, ControlFlow } from "../ir/flow/block";
import { Condition, isFloatCondition, negate } from "../ir/graph/condition";
import { Graph } from "../ir/graph/graph";
import { possibleBits } from "../ir/graph/known-bits";
import { Node } from "../ir/graph/node";
import { Op } from "../ir/graph/operator";
import { Type } from "../ir/graph/type";
import { allocate } from "../support/arena";
import { Slice } from "../support/vector";
import { mergeBoundsChecks } from "./bounds-checks";
import { CopyPlan, copyGraph } from "./copier";
import { Range, Verdict } from "./range";

/** The latest facts about a value are the likeliest to be in force. Looking at all would be quadratic. */
const MOST_FACTS_SEARCHED: i32 = 8;

/** `left + addend condition right`. */
@unmanaged
class Test {
  left: Node;
  condition: Condition;
  /** Null for the constant `bits`. */
  right: Node | null;
  bits: i64;
  /** Only for an object's header, whose range a cast tests. */
  addend: i64;
  /** As a fact: it holds in what this block dominates, from the present node on. */
  block: Block;
  /** An older fact about the same value. */
  next: Test | null;
}

/** Returns the changed graph, which may be a copy, or null. */
export function eliminateBranches(flow: ControlFlow): Graph | null {
  return allocate<BranchEliminator>().run(flow);
}

@unmanaged
class BranchEliminator {
  private flow: ControlFlow;
  /** By the id of the left operand, the latest first. */
  private facts: Slice<Test | null>;
  private range: Range;
  private plan: CopyPlan | null;

  run(flow: ControlFlow): Graph | null {
    const graph = flow.graph;
    const nodes = graph.nodes;
    let hasRemovedCheck = false;
    let checksBounds = false;
    this.flow = flow;
    this.facts = Slice.create<Test | null>(nodes.length);
    this.range = allocate<Range>();
    for (let id = 0; id < nodes.length; id++) {
      const node = nodes[id];
      if (node.op === Op.Branch) this.visitBranch(node);
      else if (node.isCheck && this.removeCheck(node)) hasRemovedCheck = true;
      else if (node.op === Op.CheckBounds) checksBounds = true;
    }
    if (checksBounds && mergeBoundsChecks(this.flow)) hasRemovedCheck = true;
    const plan = this.plan;
    return plan ? copyGraph(this.flow, plan) : hasRemovedCheck ? graph : null;
  }

  private visitBranch(node: Node): void {
    const block = this.flow.blockOf[node.id];
    const test = testOf(node.left, true);
    // The copier cannot rebuild an irreducible graph.
    const verdict = this.flow.isIrreducible ? Verdict.Open : this.decide(test, block);
    if (verdict === Verdict.Open) {
      this.learn(test, block.successors[0]);
      this.learn(testOf(node.left, false), block.successors[1]);
      return;
    }
    if (!this.plan) this.plan = CopyPlan.create(this.flow);
    this.plan!.outcomes[block.index] = block.successors[i32(verdict === Verdict.Fails)];
  }

  private removeCheck(node: Node): bool {
    const block = this.flow.blockOf[node.id];
    const passes = testOf(node.left, false);
    const isRedundant = this.decide(passes, block) === Verdict.Holds;
    if (isRedundant) node.replaceWith(node.effect!);
    else this.learn(passes, block);
    return isRedundant;
  }

  private learn(fact: Test, block: Block): void {
    fact.block = block;
    fact.next = this.facts[fact.left.id];
    this.facts[fact.left.id] = fact;
  }

  private decide(test: Test, block: Block): Verdict {
    const range = this.range;
    const left = test.left;
    const hasRange = !test.right;
    if (hasRange) range.reset(left.type, possibleBits(left));
    let fact = this.facts[left.id];
    for (let count = 0; fact !== null && count < MOST_FACTS_SEARCHED; count++, fact = fact!.next) {
      if (fact.right !== test.right || !fact.block.dominates(block)) continue;
      if (fact.bits === test.bits && fact.addend === test.addend && (fact.condition | 1) === (test.condition | 1)) {
        return fact.condition === test.condition ? Verdict.Holds : Verdict.Fails;
      }
      if (hasRange && fact.addend === 0) range.assume(fact.condition, fact.bits);
      else if (hasRange && fact.condition === Condition.Below) range.assumeWithin(-fact.addend, fact.bits);
    }
    if (test.addend !== 0) return range.decideWithin(-test.addend, test.bits, test.condition === Condition.Below);
    return hasRange ? range.decide(test.condition, test.bits) : Verdict.Open;
  }
}

/** What it means for a value to be true, or to be false. */
function testOf(value: Node, isTrue: bool): Test {
  const test = allocate<Test>();
  const isComparison = value.op === Op.Compare;
  const condition = isComparison ? value.condition : Condition.NotEqual;
  test.left = isComparison ? value.left : value;
  test.condition = isTrue ? condition : negate(condition);
  if (isComparison && value.right.isConstant && !isFloatCondition(condition)) test.bits = value.right.immediate;
  else if (isComparison) test.right = value.right;
  if (isRangeOfHeaders(test)) {
    test.addend = test.left.right.immediate;
    test.left = test.left.left;
  }
  return test;
}

/** @inline Whether it asks if a header lies in a range that does not wrap. */
function isRangeOfHeaders(test: Test): bool {
  const sum = test.left;
  if (sum.op !== Op.Add || sum.left.op !== Op.LoadConstantField || !sum.right.isConstant || test.right !== null)
    return false;
  const isShort = sum.right.immediate < 0 && test.bits > 0 && test.bits - sum.right.immediate <= (i32.MAX_VALUE as i64);
  return isShort && sum.type === Type.I32 && (test.condition | 1) === Condition.AboveOrEqual;
}
