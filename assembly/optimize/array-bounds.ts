// Removes checks of an array's bounds that other passes cannot decide: those of a counter that runs up to the length, and
// one of a constant index that an earlier check can make too. Peeling takes the invariant ones out of loops.

import { Block, ControlFlow } from "../ir/flow/block";
import { buildControlFlow } from "../ir/flow/control-flow";
import { findDominators } from "../ir/flow/dominators";
import { Condition, commute, negate } from "../ir/graph/condition";
import { Graph } from "../ir/graph/graph";
import { isNonNegative } from "../ir/graph/known-bits";
import { Node } from "../ir/graph/node";
import { BARRIER, BLOCK_HEAD, LINEAR, Op } from "../ir/graph/operator";
import { LENGTH_OFFSET } from "../model/abi/heap";
import { Trap } from "../model/abi/trap";
import { Vector } from "../support/vector";

/** The branches above a block that are searched for a comparison. */
const MOST_DOMINATORS_SEARCHED: i32 = 16;

/** Returns whether any went. */
export function removeArrayChecks(graph: Graph): bool {
  if (!graph.usesHeap) return false;
  const nodes = graph.nodes;
  let flow: ControlFlow | null = null;
  let hasRemoved = false;
  // The last check of a constant index, while nothing that can be observed has followed it.
  let widened: Node | null = null;
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (!isArrayCheck(node)) {
      if (node.is(BARRIER | LINEAR | BLOCK_HEAD)) widened = null;
      continue;
    }
    const test = node.left;
    const isCounted = test.condition === Condition.AboveOrEqual && test.left.op === Op.Phi;
    if (isCounted && !flow) flow = findDominators(buildControlFlow(graph));
    if (isCounted ? countsUpTo(flow!, node) : widened !== null && widen(widened, node)) {
      node.replaceWith(node.effect!);
      hasRemoved = true;
    } else if (test.right.isConstant) {
      widened = node;
    }
  }
  if (hasRemoved) putConstantsFirst(graph);
  return hasRemoved;
}

/** A widened check has taken a later one's constant, and every edge must lead to a lower id. */
function putConstantsFirst(graph: Graph): void {
  const nodes = graph.nodes;
  const others = Vector.create<Node>(nodes.length);
  let count = 1;
  for (let id = 1; id < nodes.length; id++) {
    if (nodes[id].isConstant) nodes[count++] = nodes[id];
    else others.push(nodes[id]);
  }
  for (let i = 0; i < others.length; i++) nodes[count + i] = others[i];
  for (let id = 1; id < nodes.length; id++) nodes[id].id = id;
}

function isArrayCheck(node: Node): bool {
  return node.op === Op.TrapIf && node.trap === Trap.ArrayOutOfBounds && node.left.op === Op.Compare;
}

/** Both fail if a length is at most a constant. Makes the first as strict as the second, if it is of the same length. */
function widen(first: Node, second: Node): bool {
  const own = first.left;
  const other = second.left;
  const isAlike =
    own.left === other.left && own.condition === Condition.BelowOrEqual && other.condition === own.condition;
  if (!isAlike || first.control !== second.control || !other.right.isConstant || own.useCount > 1) return false;
  if ((other.right.immediate as u64) <= (own.right.immediate as u64)) return true;
  own.setInput(1, other.right);
  return true;
}

/** Whether the index starts at 0 or above, grows by 1, and is compared with the length before each use. */
function countsUpTo(flow: ControlFlow, check: Node): bool {
  const index = check.left.left;
  const length = check.left.right;
  if (flow.isIrreducible || index.control!.op !== Op.Loop || !isLength(length) || !isNonNegative(index.left))
    return false;
  const next = index.right;
  if (next.op !== Op.Add || next.left !== index || !next.right.equals(1)) return false;
  const edges = flow.blockOf[index.id].predecessors;
  // The index is below a length when it grows, and so cannot wrap.
  if (isBelowAt(flow, edges[1], index, length)) return isBelowAt(flow, flow.blockOf[check.id], index, length);
  return isBelowAt(flow, edges[0], index.left, length) && isBelowAt(flow, edges[1], next, length);
}

/** No length is negative. */
function isLength(node: Node): bool {
  return node.op === Op.LoadConstantField && node.fieldOffset === LENGTH_OFFSET;
}

/** Whether a branch on every way to the block has found a value below the bound, in either order of numbers. */
function isBelowAt(flow: ControlFlow, start: Block, value: Node, bound: Node): bool {
  let block = start;
  for (let count = 0; block.index !== 0 && count < MOST_DOMINATORS_SEARCHED; count++) {
    const head = block.head;
    const test = head.op === Op.IfTrue || head.op === Op.IfFalse ? head.left.left : null;
    if (test !== null && test.op === Op.Compare) {
      const holding = head.op === Op.IfTrue ? test.condition : negate(test.condition);
      const isStraight = test.left === value && test.right === bound;
      const condition = isStraight ? holding : commute(holding);
      const isOfBoth = isStraight || (test.left === bound && test.right === value);
      if (isOfBoth && (condition === Condition.Less || condition === Condition.Below)) return true;
    }
    block = flow.blockOf[block.dominance.ancestorAt(block.dominance.depth - 1).key];
  }
  return false;
}
