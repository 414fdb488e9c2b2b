// Replaces a product of 128 bits that is made of four products of 32-bit halves with a node for each of its own halves.
// The two stand side by side, so that selection can make one instruction of them.

import { Graph } from "../../ir/graph/graph";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { proveUpperHalf, WideProduct } from "./proof";
import { isAlwaysZero } from "./terms";

/** An upper half has up to four addends, among which a producer may have mixed others. */
const MOST_ADDENDS: i32 = 10;
/** How far from the upper half the lower one is looked for, in nodes. */
const MOST_STEPS_TO_LOWER_HALF: i32 = 24;

@unmanaged
class Replacement {
  product: WideProduct;
  /** Of the upper half and the product's other addends. */
  sum: Node;
  lowerHalf: Node | null;
  /** Made where the first of those two stands. */
  newUpperHalf: Node | null;
}

/** Returns whether any was found. */
export function replaceWideProducts(graph: Graph): bool {
  if (!graph.hasProductOfHalves) return false;
  const nodes = graph.nodes;
  // By id, for the sums and the lower halves.
  const replacements = Slice.create<Replacement | null>(nodes.length);
  const addends = Vector.create<Node>();
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (node.op !== Op.Add || node.type !== Type.I64 || replacements[id]) continue;
    gatherAddends(node, addends, replacements);
    const product = proveUpperHalf(addends);
    if (!product) continue;
    const replacement = allocate<Replacement>();
    replacement.product = product;
    replacement.sum = node;
    replacements[id] = replacement;
    const lowerHalf = findLowerHalf(nodes, replacement, replacements);
    replacement.lowerHalf = lowerHalf;
    if (lowerHalf) replacements[lowerHalf.id] = replacement;
    graph.hasWideProduct = true;
  }
  if (!graph.hasWideProduct) return false;
  rebuild(graph, replacements);
  removeEmptyCarries(graph.nodes);
  return true;
}

/** With a narrow operand, some addends of the upper half are always 0, and so a part of the sum is proved without them. */
function removeEmptyCarries(nodes: Vector<Node>): void {
  // Backwards, since bounds do not see through a node that has been replaced.
  for (let id = nodes.length - 1; id >= 0; id--) {
    const node = nodes[id];
    if (node.op !== Op.Add || node.type !== Type.I64) continue;
    if (isAlwaysZero(node.right)) node.replaceWith(node.left);
    else if (isAlwaysZero(node.left)) node.replaceWith(node.right);
  }
}

function gatherAddends(sum: Node, addends: Vector<Node>, replacements: Slice<Replacement | null>): void {
  addends.length = 0;
  addends.push(sum.left);
  addends.push(sum.right);
  for (let i = 0; i < addends.length && addends.length < MOST_ADDENDS; ) {
    const addend = addends[i];
    if (addend.op === Op.Add && addend.useCount === 1 && !replacements[addend.id]) {
      addends[i] = addend.left;
      addends.push(addend.right);
    } else {
      i++;
    }
  }
}

function findLowerHalf(nodes: Vector<Node>, upper: Replacement, replacements: Slice<Replacement | null>): Node | null {
  const product = upper.product;
  const sum = upper.sum;
  const first = max(sum.id - MOST_STEPS_TO_LOWER_HALF, max(product.left.id, product.right.id) + 1);
  const end = min(sum.id + MOST_STEPS_TO_LOWER_HALF, nodes.length);
  for (let id = first; id < end; id++) {
    const node = nodes[id];
    const isCandidate = node.type === Type.I64 && node.control === sum.control && !replacements[id];
    if (isCandidate && product.hasLowerHalf(node)) return node;
  }
  return null;
}

/** Numbers the nodes afresh, with the new ones in front of those that they replace. */
function rebuild(graph: Graph, replacements: Slice<Replacement | null>): void {
  const nodes = graph.nodes;
  graph.nodes = Vector.create<Node>(nodes.length);
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    const replacement = replacements[id];
    if (replacement) replace(graph, node, replacement);
    node.id = graph.nodes.length;
    graph.nodes.push(node);
  }
}

function replace(graph: Graph, node: Node, replacement: Replacement): void {
  const product = replacement.product;
  graph.origin = node.origin;
  if (!replacement.newUpperHalf) {
    const right = product.right.isConstant ? graph.add(Op.Constant, Type.I64, 0) : product.right;
    if (right.isConstant) right.immediate = product.right.immediate;
    const lowerHalf = replacement.lowerHalf;
    const control = node.control;
    if (lowerHalf) lowerHalf.replaceWith(addBinary(graph, control, Op.Multiply, product.left, right));
    replacement.newUpperHalf = addBinary(graph, control, Op.MultiplyHighUnsigned, product.left, right);
  }
  if (node !== replacement.sum) return;
  let sum = replacement.newUpperHalf!;
  for (let i = 0; i < product.otherAddends.length; i++) {
    sum = addBinary(graph, node.control, Op.Add, sum, product.otherAddends[i]);
  }
  node.replaceWith(sum);
}

function addBinary(graph: Graph, control: Node | null, op: Op, left: Node, right: Node): Node {
  const node = graph.add(op, Type.I64, 2);
  node.control = control;
  node.setInput(0, left);
  node.setInput(1, right);
  return node;
}
