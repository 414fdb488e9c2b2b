// Makes operations cheaper where the known bits of their inputs allow it. What needs no such knowledge, such as a
// division by a constant, the builder has reduced already.

import { Graph } from "../graph/graph";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Type, unsignedBits } from "../graph/type";
import { isNonNegative, PossibleBits } from "./known-bits";

/** Keeps an offset and the memory's base within one displacement. */
const LARGEST_FOLDED_OFFSET: i64 = 1 << 27;

/** Returns whether anything changed. Every node keeps its value, so the known bits still hold. */
export function reduceStrength(graph: Graph, possible: PossibleBits): bool {
  const nodes = graph.nodes;
  let hasChanged = false;
  for (let id = 0; id < nodes.length; id++) if (reduce(nodes[id], possible)) hasChanged = true;
  return hasChanged;
}

function reduce(node: Node, possible: PossibleBits): bool {
  switch (node.op) {
    case Op.LoadMemory:
    case Op.StoreMemory:
      return foldOffset(node, possible);
    case Op.And:
      return node.right.isConstant && dropIfWithin(node, possible, node.right.immediate as u64);
    case Op.SignExtend8:
      return dropIfWithin(node, possible, i8.MAX_VALUE);
    case Op.SignExtend16:
      return dropIfWithin(node, possible, i16.MAX_VALUE);
    case Op.SignExtend32:
      return makeUnsigned(node, possible, Op.ZeroExtend32);
    case Op.DivideSigned:
      return makeUnsigned(node, possible, Op.DivideUnsigned);
    case Op.RemainderSigned:
      return makeUnsigned(node, possible, Op.RemainderUnsigned);
    case Op.ZeroExtend32:
      if (node.left.op !== Op.Wrap || possible[node.left.left.id] >> 32 !== 0) return false;
      node.replaceWith(node.left.left);
      return true;
    case Op.ShiftRightSigned:
      return matchExtension(node);
    default:
      return false;
  }
}

/** A constant added to an index becomes part of the offset if the sum cannot wrap. */
function foldOffset(access: Node, possible: PossibleBits): bool {
  const sum = access.right;
  if (sum.op !== Op.Add || !sum.right.isConstant || sum.right.immediate < 0) return false;
  const offset = access.immediate + sum.right.immediate;
  const largest = possible[sum.left.id] + (sum.right.immediate as u64);
  if (offset > LARGEST_FOLDED_OFFSET || largest > unsignedBits(Type.I32, -1) || sum.type !== Type.I32) return false;
  access.immediate = offset;
  access.setInput(1, sum.left);
  return true;
}

function dropIfWithin(node: Node, possible: PossibleBits, kept: u64): bool {
  if ((possible[node.left.id] & ~kept) !== 0) return false;
  node.replaceWith(node.left);
  return true;
}

function makeUnsigned(node: Node, possible: PossibleBits, op: Op): bool {
  if (!isNonNegative(node.left.type, possible[node.left.id] | possible[node.lastInput.id])) return false;
  node.become(op, node.inputCount);
  return true;
}

/** Modules from before the sign extension instructions shift up and down again. */
function matchExtension(node: Node): bool {
  const shifted = node.left;
  const count = node.right;
  if (node.type !== Type.I32 || shifted.op !== Op.ShiftLeft || shifted.right !== count) return false;
  if (!count.equals(24) && !count.equals(16)) return false;
  node.become(count.equals(24) ? Op.SignExtend8 : Op.SignExtend16, 1);
  node.setInput(0, shifted.left);
  return true;
}
