// Proves that some addends of a sum are the upper half H of a product of 128 bits, however they are spelled. One addend
// names the operands, since it multiplies their upper halves. If the terms of `a * b - H * 2^64` cancel down to
// something in [0, 2^64), then H is the upper half, and what is left is the lower one.

import { possibleBits } from "../../ir/graph/known-bits";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";
import {
  addTerm,
  addValue,
  Factor,
  fitsWord,
  HALF_BITS,
  HALF_MASK,
  isAlwaysZero,
  isConstantFactor,
  lowerHalfOf,
  Term,
  upperHalfOf,
} from "./terms";

const UPPER_SHIFT: i32 = 2 * HALF_BITS;

@unmanaged
export class WideProduct {
  left: Node;
  /** May be a constant that is not in the graph. */
  right: Node;
  /** The addends that are no part of the upper half. */
  otherAddends: Vector<Node>;
  lowerTerms: Vector<Term>;

  /** Whether a node computes the lower half. */
  hasLowerHalf(node: Node): bool {
    if (node.op === Op.Multiply)
      return this.hasOperands(node.left, node.right) || this.hasOperands(node.right, node.left);
    if (node.op !== Op.Add && node.op !== Op.Or) return false;
    if (!node.left.isShiftBy(Op.ShiftLeft, HALF_BITS) && !node.right.isShiftBy(Op.ShiftLeft, HALF_BITS)) return false;
    const difference = Vector.create<Term>();
    addValue(difference, node, 0, -1);
    addAll(difference, this.lowerTerms);
    return difference.length === 0;
  }

  private hasOperands(left: Node, right: Node): bool {
    return (
      left === this.left && (right === this.right || (this.right.isConstant && right.equals(this.right.immediate)))
    );
  }
}

export function proveUpperHalf(addends: Vector<Node>): WideProduct | null {
  for (let i = 0; i < addends.length; i++) {
    const addend = addends[i];
    if (addend.op !== Op.Multiply || !addend.left.isShiftBy(Op.ShiftRightUnsigned, HALF_BITS)) continue;
    const left = addend.left.left;
    const isShifted = addend.right.isShiftBy(Op.ShiftRightUnsigned, HALF_BITS);
    const right: Node | null = isShifted ? addend.right.left : guessConstant(addends, left, addend.right);
    if (!right) continue;
    const product = left.isConstant ? prove(addends, right, left) : prove(addends, left, right);
    if (product) return product;
  }
  return null;
}

/** A constant operand comes already halved. Its lower half is what else the other's upper half is multiplied by. */
function guessConstant(addends: Vector<Node>, other: Node, upperHalf: Node): Node | null {
  if (!upperHalf.isConstant) return null;
  const sum = Vector.create<Term>();
  for (let i = 0; i < addends.length; i++) addValue(sum, addends[i], UPPER_SHIFT, 1);
  for (let i = 0; i < sum.length; i++) {
    const term = sum[i];
    if (term.shift !== HALF_BITS || term.first !== upperHalfOf(other) || !isConstantFactor(term.second)) continue;
    const constant = Node.create(Op.Constant, Type.I64, 0);
    constant.immediate = (upperHalf.immediate << 32) | (term.second as i64);
    return constant;
  }
  return null;
}

function prove(addends: Vector<Node>, left: Node, right: Node): WideProduct | null {
  const wanted = multiplyByHalves(left, right);
  const remainder = Vector.create<Term>();
  addAll(remainder, wanted);
  let otherAddends = subtractSharing(remainder, addends, wanted);
  // What is left of a sum that has wrapped shows no product, and belongs only because that sum's carry does.
  if (!fitsWord(remainder)) otherAddends = subtractSharing(remainder, otherAddends, remainder);
  if (!fitsWord(remainder)) return null;
  const product = allocate<WideProduct>();
  product.left = left;
  product.right = right;
  product.otherAddends = otherAddends;
  product.lowerTerms = remainder;
  return product;
}

/** Takes the addends that have a term of `wanted` off the remainder, and returns the others. */
function subtractSharing(remainder: Vector<Term>, addends: Vector<Node>, wanted: Vector<Term>): Vector<Node> {
  const others = Vector.create<Node>();
  const terms = Vector.create<Term>();
  for (let i = 0; i < addends.length; i++) {
    terms.length = 0;
    addValue(terms, addends[i], UPPER_SHIFT, -1);
    if (shareTerm(terms, wanted)) addAll(remainder, terms);
    else if (!isAlwaysZero(addends[i])) others.push(addends[i]);
  }
  return others;
}

/** The four terms of the whole product. */
function multiplyByHalves(left: Node, right: Node): Vector<Term> {
  const terms = Vector.create<Term>();
  for (let leftShift = 0; leftShift <= HALF_BITS; leftShift += HALF_BITS) {
    for (let rightShift = 0; rightShift <= HALF_BITS; rightShift += HALF_BITS) {
      const bound = boundOfHalf(left, leftShift) * boundOfHalf(right, rightShift);
      terms.push(Term.create(halfOf(left, leftShift), halfOf(right, rightShift), bound, leftShift + rightShift, 1));
    }
  }
  return terms;
}

function halfOf(node: Node, shift: i32): Factor {
  return shift === 0 ? lowerHalfOf(node) : upperHalfOf(node);
}

function boundOfHalf(node: Node, shift: i32): u64 {
  return (possibleBits(node) >> (shift as u64)) & HALF_MASK;
}

/** In a square two terms are alike, and may have become one. */
function shareTerm(terms: Vector<Term>, wanted: Vector<Term>): bool {
  for (let i = 0; i < terms.length; i++) {
    for (let j = 0; j < wanted.length; j++) {
      const hasFactors = terms[i].first === wanted[j].first && terms[i].second === wanted[j].second;
      if (hasFactors && ((terms[i].shift - wanted[j].shift) as u32) <= 1) return true;
    }
  }
  return false;
}

function addAll(sum: Vector<Term>, terms: Vector<Term>): void {
  for (let i = 0; i < terms.length; i++) addTerm(sum, terms[i]);
}
