// Writes a value of 64 bits as an exact sum of terms, with nothing lost to wrapping or to a shift. A term is plus or
// minus a power of two times two factors, none of them negative. Each rule is an identity between integers:
//
//   x + y, x | y   =  x + y                          if the sum cannot wrap, or no bit is in both
//   x >> k         =  (x - x mod 2^k) / 2^k
//   x << k         =  (x mod 2^(64 - k)) * 2^k
//   x & (2^k - 1)  =  x mod 2^k
//   s < x          =  (x + y - s) / 2^64             where s is x + y, wrapped
//
// A remainder is a factor, and so is a value that no rule takes apart.

import { carryingSum } from "../../ir/graph/carry";
import { possibleBits } from "../../ir/graph/known-bits";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";

/** Names a number, so that equal names mean equal numbers: a constant below 2^32, or else some bits of a node. */
export type Factor = u64;

export const HALF_BITS: i32 = 32;
export const HALF_MASK: u64 = 0xffff_ffff;
const WORD_BITS: i32 = 64;
/** How many operators deep the rules and the bounds look. The longest known spelling needs five. */
const MOST_DEPTH: i32 = 6;

@unmanaged
export class Term {
  /** The lesser name comes last, so a lone factor is followed by the constant 1. */
  first: Factor;
  second: Factor;
  /** The most that the factors' product can be. */
  bound: u64;
  shift: i32;
  /** 1 or -1. */
  sign: i32;

  static create(first: Factor, second: Factor, bound: u64, shift: i32, sign: i32): Term {
    const term = allocate<Term>();
    term.first = max(first, second);
    term.second = min(first, second);
    term.bound = bound;
    term.shift = shift;
    term.sign = sign;
    return term;
  }

  /** Whether they differ in sign at most. */
  isLike(other: Term): bool {
    return this.first === other.first && this.second === other.second && this.shift === other.shift;
  }
}

export function isConstantFactor(factor: Factor): bool {
  return factor <= HALF_MASK;
}

function bitsOf(node: Node, start: i32, count: i32): Factor {
  return (((node.id + 1) as u64) << 32) | (((start << 8) | count) as u64);
}

export function upperHalfOf(node: Node): Factor {
  return node.isConstant ? (node.immediate as u64) >> 32 : bitsOf(node, HALF_BITS, HALF_BITS);
}

/** The builder drops the mask from a value that has no upper half. */
export function lowerHalfOf(node: Node): Factor {
  return possibleBits(node) <= HALF_MASK ? factorOf(node) : maskedHalfOf(node);
}

function maskedHalfOf(node: Node): Factor {
  return node.isConstant ? (node.immediate as u64) & HALF_MASK : bitsOf(node, 0, HALF_BITS);
}

/** For a value below 2^32. */
function factorOf(node: Node): Factor {
  if (node.isConstant) return node.immediate as u64;
  if (node.isShiftBy(Op.ShiftRightUnsigned, HALF_BITS)) return upperHalfOf(node.left);
  if (node.op === Op.And && node.right.equals(HALF_MASK as i64)) return maskedHalfOf(node.left);
  return isWrappedHalf(node) ? maskedHalfOf(node.left.left) : bitsOf(node, 0, WORD_BITS);
}

function isWrappedHalf(node: Node): bool {
  return node.op === Op.ZeroExtend32 && node.left.op === Op.Wrap;
}

/** Sharper than the possible bits: a product of halves leaves just room for two more halves. */
function upperBound(node: Node, depth: i32): u64 {
  if (depth > 0 && node.op === Op.ShiftRightUnsigned && node.right.isConstant) {
    return upperBound(node.left, depth - 1) >> (node.shiftCount as u64);
  }
  if (depth > 0 && (node.op === Op.Add || node.op === Op.Multiply)) {
    const left = upperBound(node.left, depth - 1);
    const right = upperBound(node.right, depth - 1);
    if (node.op === Op.Add) return left <= ~right ? left + right : u64.MAX_VALUE;
    return (left | right) <= HALF_MASK ? left * right : u64.MAX_VALUE;
  }
  return possibleBits(node);
}

export function isAlwaysZero(node: Node): bool {
  if (node.op !== Op.Select) return upperBound(node, MOST_DEPTH) === 0;
  const sum = Vector.create<Term>();
  addValue(sum, node, WORD_BITS, 1);
  return sum.length === 0;
}

/** No two terms of a sum are alike: they cancel, or become one. */
export function addTerm(sum: Vector<Term>, term: Term): void {
  let added = term;
  for (let i = 0; i < sum.length; i++) {
    const other = sum[i];
    if (!other.isLike(added)) continue;
    sum[i] = sum.last;
    sum.pop();
    if (other.sign !== added.sign) return;
    added = Term.create(added.first, added.second, added.bound, added.shift + 1, added.sign);
    i = -1;
  }
  sum.push(added);
}

/** Adds `sign * node * 2^shift`. */
export function addValue(sum: Vector<Term>, node: Node, shift: i32, sign: i32, depth: i32 = MOST_DEPTH): void {
  if (depth > 0 && addParts(sum, node, shift, sign, depth - 1)) return;
  addTerm(sum, Term.create(bitsOf(node, 0, WORD_BITS), 1, upperBound(node, MOST_DEPTH), shift, sign));
}

/** Returns false if no rule applies. */
function addParts(sum: Vector<Term>, node: Node, shift: i32, sign: i32, depth: i32): bool {
  switch (node.op) {
    case Op.Add:
    case Op.Or:
      if (!isExactSum(node)) return false;
      addValue(sum, node.left, shift, sign, depth);
      addValue(sum, node.right, shift, sign, depth);
      return true;
    case Op.Multiply: {
      const left = possibleBits(node.left);
      const right = possibleBits(node.right);
      if ((left | right) > HALF_MASK) return false;
      addTerm(sum, Term.create(factorOf(node.left), factorOf(node.right), left * right, shift, sign));
      return true;
    }
    case Op.ShiftRightUnsigned:
      if (!node.right.isConstant || node.shiftCount > shift) return false;
      addValue(sum, node.left, shift - node.shiftCount, sign, depth);
      addRemainder(sum, node.left, node.shiftCount, shift - node.shiftCount, -sign, depth);
      return true;
    case Op.ShiftLeft:
      if (!node.right.isConstant || node.shiftCount === 0) return false;
      addRemainder(sum, node.left, WORD_BITS - node.shiftCount, shift + node.shiftCount, sign, depth);
      return true;
    case Op.And: {
      const mask = node.right.immediate;
      if (!node.right.isConstant || mask < 0 || (mask & (mask + 1)) !== 0) return false;
      addRemainder(sum, node.left, popcnt(mask) as i32, shift, sign, depth);
      return true;
    }
    case Op.ZeroExtend32:
      if (!isWrappedHalf(node)) return addCarry(sum, node.left, shift, sign, depth);
      addRemainder(sum, node.left.left, HALF_BITS, shift, sign, depth);
      return true;
    case Op.Select:
      return addChosenCarry(sum, node, shift, sign, depth);
    default:
      return false;
  }
}

function isExactSum(node: Node): bool {
  if (node.op === Op.Or) return (possibleBits(node.left) & possibleBits(node.right)) === 0;
  return upperBound(node.left, MOST_DEPTH) <= ~upperBound(node.right, MOST_DEPTH);
}

/** Of `node mod 2^bits`, for fewer than 64 bits. */
function addRemainder(sum: Vector<Term>, node: Node, bits: i32, shift: i32, sign: i32, depth: i32): void {
  const mask = ((1 as u64) << (bits as u64)) - 1;
  if (upperBound(node, MOST_DEPTH) <= mask) addValue(sum, node, shift, sign, depth);
  else addTerm(sum, Term.create(bitsOf(node, 0, bits), 1, mask, shift, sign));
}

function addCarry(sum: Vector<Term>, test: Node, shift: i32, sign: i32, depth: i32): bool {
  const wrapped = carryingSum(test);
  if (!wrapped || shift < WORD_BITS) return false;
  addValue(sum, wrapped.left, shift - WORD_BITS, sign, depth);
  addValue(sum, wrapped.right, shift - WORD_BITS, sign, depth);
  addValue(sum, wrapped, shift - WORD_BITS, -sign, depth);
  return true;
}

/** `carry ? 2^k : 0` */
function addChosenCarry(sum: Vector<Term>, choice: Node, shift: i32, sign: i32, depth: i32): bool {
  const weight = choice.input(1);
  if (!weight.isConstant || popcnt(weight.immediate) !== 1 || !choice.input(2).equals(0)) return false;
  return addCarry(sum, choice.left, shift + (ctz(weight.immediate) as i32), sign, depth);
}

/** Whether the sum is sure to lie in [0, 2^64). */
export function fitsWord(sum: Vector<Term>): bool {
  let room = u64.MAX_VALUE;
  for (let i = 0; i < sum.length; i++) {
    const term = sum[i];
    if (term.bound === 0) continue;
    if (term.sign < 0 || term.shift >= WORD_BITS || term.bound > room >> (term.shift as u64)) return false;
    room -= term.bound << (term.shift as u64);
  }
  return true;
}
