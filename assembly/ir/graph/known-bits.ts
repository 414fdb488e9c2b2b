// The bits that an integer can have set, which also bound it from above. Few nodes are ever asked about, so a short
// search from the node costs less than a sweep over the graph, and works while the graph is being built.

import { Node } from "./node";
import { Op } from "./operator";
import { Access, bitWidth, unsignedBits } from "./type";

/** How many operators the search looks through. Each more may double its time. */
const SEARCH_DEPTH: i32 = 4;
const ALL: u64 = u64.MAX_VALUE;

/** An I32's upper half is zero. */
export function possibleBits(value: Node, depth: i32 = SEARCH_DEPTH): u64 {
  const node = value.resolved;
  return unsignedBits(node.type, node.isConstant ? node.immediate : depth > 0 ? (bitsOf(node, depth - 1) as i64) : -1);
}

export function isNonNegative(node: Node): bool {
  return possibleBits(node) >> ((bitWidth(node.type) - 1) as u64) === 0;
}

/** @inline All bits up to the highest of these. */
function upTo(bits: u64): u64 {
  return bits === 0 ? 0 : ALL >> clz(bits);
}

/** @inline All bits from the lowest of these. */
function from(bits: u64): u64 {
  return bits | -bits;
}

function bitsOf(node: Node, depth: i32): u64 {
  switch (node.op) {
    case Op.Compare:
      return 1;
    case Op.LoadMemory:
    case Op.Load:
    case Op.AtomicLoad:
    case Op.LoadField:
    case Op.LoadConstantField:
      if (node.access === Access.Unsigned8) return 0xff;
      return node.access === Access.Unsigned16 ? 0xffff : node.access === Access.Unsigned32 ? 0xffff_ffff : ALL;
    case Op.LeadingZeros:
    case Op.TrailingZeros:
    case Op.PopulationCount:
      return upTo(bitWidth(node.type));
    case Op.ZeroExtend32:
    case Op.Wrap:
      return possibleBits(node.left, depth);
    case Op.Select:
      return possibleBits(node.input(1), depth) | possibleBits(node.input(2), depth);
    case Op.And:
      return possibleBits(node.left, depth) & possibleBits(node.right, depth);
    case Op.Or:
    case Op.Xor:
      return possibleBits(node.left, depth) | possibleBits(node.right, depth);
    case Op.Add:
      return bitsOfSum(possibleBits(node.left, depth), possibleBits(node.right, depth));
    case Op.Multiply:
      return bitsOfProduct(possibleBits(node.left, depth), possibleBits(node.right, depth));
    case Op.ShiftLeft:
      return node.right.isConstant ? possibleBits(node.left, depth) << (node.shiftCount as u64) : ALL;
    case Op.ShiftRightUnsigned: {
      const bits = possibleBits(node.left, depth);
      return node.right.isConstant ? bits >> (node.shiftCount as u64) : upTo(bits);
    }
    case Op.DivideUnsigned:
      return upTo(possibleBits(node.left, depth));
    case Op.RemainderUnsigned:
      return upTo(min(possibleBits(node.left, depth), possibleBits(node.right, depth)));
    default:
      return ALL;
  }
}

function bitsOfSum(left: u64, right: u64): u64 {
  return from(left | right) & (left + right < left ? ALL : upTo(left + right));
}

function bitsOfProduct(left: u64, right: u64): u64 {
  return (left | right) >> 32 === 0 ? upTo(left * right) : ALL;
}
