// Finds the bits that each integer can have set, which also bounds it from above.

import { Graph } from "../graph/graph";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Access, bitWidth, isInteger, Type, unsignedBits } from "../graph/type";
import { Slice } from "../support/vector";

/** By node id. An I32's upper half is zero. */
export type PossibleBits = Slice<u64>;

export function findPossibleBits(graph: Graph): PossibleBits {
  const nodes = graph.nodes;
  const possible = Slice.create<u64>(nodes.length);
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (isInteger(node.type)) possible[id] = unsignedBits(node.type, bitsOf(node, possible) as i64);
  }
  return possible;
}

/** @inline */
export function isNonNegative(type: Type, possible: u64): bool {
  return possible >> ((bitWidth(type) - 1) as u64) === 0;
}

/** @inline All bits up to the highest of these. */
function upTo(bits: u64): u64 {
  return bits === 0 ? 0 : u64.MAX_VALUE >> clz(bits);
}

/** @inline All bits from the lowest of these. */
function from(bits: u64): u64 {
  return bits | -bits;
}

function bitsOf(node: Node, possible: PossibleBits): u64 {
  const all = u64.MAX_VALUE;
  switch (node.op) {
    case Op.Constant:
      return node.immediate as u64;
    case Op.Compare:
      return 1;
    case Op.LoadMemory:
    case Op.Load:
      if (node.access === Access.Unsigned8) return 0xff;
      return node.access === Access.Unsigned16 ? 0xffff : node.access === Access.Unsigned32 ? 0xffff_ffff : all;
    case Op.LeadingZeros:
    case Op.TrailingZeros:
    case Op.PopulationCount:
      return upTo(bitWidth(node.type));
    case Op.ZeroExtend32:
    case Op.Wrap:
      return possible[node.left.id];
    case Op.Select:
      return possible[node.input(1).id] | possible[node.input(2).id];
    case Op.Phi: {
      let bits: u64 = 0;
      for (let i = 0; i < node.inputCount; i++) bits |= node.input(i).id < node.id ? possible[node.input(i).id] : all;
      return bits;
    }
    default:
      return node.inputCount === 2 ? bitsOfBinary(node, possible[node.left.id], possible[node.right.id]) : all;
  }
}

function bitsOfBinary(node: Node, left: u64, right: u64): u64 {
  const count = node.shiftCount as u64;
  switch (node.op) {
    case Op.And:
      return left & right;
    case Op.Or:
    case Op.Xor:
      return left | right;
    case Op.Add:
      return from(left | right) & (left + right < left ? u64.MAX_VALUE : upTo(left + right));
    case Op.Multiply:
      return (left | right) >> 32 === 0 ? upTo(left * right) : u64.MAX_VALUE;
    case Op.ShiftLeft:
      return node.right.isConstant ? left << count : u64.MAX_VALUE;
    case Op.ShiftRightUnsigned:
      return node.right.isConstant ? left >> count : upTo(left);
    case Op.DivideUnsigned:
      return upTo(left);
    case Op.RemainderUnsigned:
      return upTo(min(left, right));
    default:
      return u64.MAX_VALUE;
  }
}
