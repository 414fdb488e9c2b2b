// Builds floating nodes in their simplest form, so that most are never visited by an optimizer. A constant operand of
// a commutative operator ends up on the right. Float arithmetic is never folded: the bits of a NaN result would depend
// on the machine that Gyre runs on.

import { carryingSum } from "../graph/carry";
import { Condition, commute, holds, isFloatCondition, negate } from "../graph/condition";
import { isNonNegative, possibleBits } from "../graph/known-bits";
import { Node } from "../graph/node";
import { COMMUTATIVE, hasProperty, INTEGER_UNARY, Op, SAME_BITS, SHIFTS } from "../graph/operator";
import { firstFieldOffset, RECORD_FIELD_BYTES } from "../graph/record";
import { bitWidth, isInteger, normalize, Type, unsignedBits } from "../graph/type";
import { reversedBy } from "./byte-swap";
import { Environment } from "./environment";

/** An operation whose two operands and result have one type. */
export function binary(environment: Environment, op: Op, first: Node, second: Node): Node {
  const swaps = first.isConstant && hasProperty(op, COMMUTATIVE);
  const left = swaps ? second : first;
  let right = swaps ? first : second;
  const type = left.type;
  if (!environment.isReachable) return environment.placeholder;
  if (op === Op.Multiply && left.isShiftBy(Op.ShiftRightUnsigned, 32)) environment.graph.hasProductOfHalves = true;
  if (right.isConstant && isInteger(type)) return withConstant(environment, op, left, right.immediate);
  if (op === Op.FloatDivide && right.isConstant && reciprocalBits(right) !== 0) {
    return environment.floating(
      Op.FloatMultiply,
      type,
      0,
      0,
      left,
      environment.constant(type, reciprocalBits(right)),
      null,
    );
  }
  if (left === right && isInteger(type)) {
    if (op === Op.And || op === Op.Or) return left;
    if (op === Op.Xor || op === Op.Subtract) return environment.constant(type, 0);
  }
  const reversed: Node | null = op === Op.Or ? reversedBy(left, right) : null;
  if (reversed) return unary(environment, Op.SwapBytes, type, reversed);
  if (hasProperty(op, SHIFTS) && right.op === Op.And && right.right.equals(bitWidth(type) - 1)) right = right.left;
  return environment.floating(op, type, 0, 0, left, right, null);
}

/** For a power of two with a normal reciprocal, by which a multiplication is exactly the division. Else 0. */
function reciprocalBits(divisor: Node): i64 {
  const fractionBits: i64 = divisor.type === Type.F32 ? 23 : 52;
  const bias: i64 = divisor.type === Type.F32 ? 127 : 1023;
  const exponent = divisor.immediate >> fractionBits;
  const isPower = divisor.immediate === exponent << fractionBits && exponent > 0 && exponent < 2 * bias;
  return isPower ? (2 * bias - exponent) << fractionBits : 0;
}

/** An integer operation whose right operand is a constant. */
export function withConstant(environment: Environment, op: Op, left: Node, bits: i64): Node {
  const type = left.type;
  const value = hasProperty(op, SHIFTS) ? bits & (bitWidth(type) - 1) : normalize(type, bits);
  if (left.isConstant && op !== Op.MultiplyHighSigned && op !== Op.MultiplyHighUnsigned) {
    return environment.constant(type, evaluate(op, type, left.immediate, value));
  }
  switch (op) {
    case Op.Add:
      if (value === 0) return left;
      if (isFreshSum(environment, left)) return addToSum(environment, left, value);
      break;
    case Op.Subtract:
      return withConstant(environment, Op.Add, left, -value);
    case Op.RotateLeft:
      return withConstant(environment, Op.RotateRight, left, -value);
    case Op.Multiply:
      if (value === 0) return environment.constant(type, 0);
      if (popcnt(unsignedBits(type, value)) === 1) return withConstant(environment, Op.ShiftLeft, left, ctz(value));
      break;
    case Op.And:
      if (value === 0) return environment.constant(type, 0);
      if (left.op === Op.ReferenceBits && isMade(left.left))
        return environment.constant(type, i64(left.left.op === Op.SmallReference));
      if (environment.graph.hasRecords && (value as u64) < (RECORD_FIELD_BYTES as u64)) {
        const tagged = left.op === Op.ExternalBits ? left.left : left;
        if (tagged.op === Op.Record) return environment.constant(type, -(firstFieldOffset(tagged) as i64) & value);
      }
      if ((possibleBits(left) & ~value) === 0) return left;
      break;
    case Op.Xor:
      if (value === 1 && left.op === Op.Compare) return negation(environment, left);
      if (value === 0) return left;
      break;
    case Op.ShiftRightUnsigned:
      if (value === 0) return left;
      // The tag of a value that has just been tagged.
      if (left.op === Op.Or && left.right.isConstant && possibleBits(left.left) >> (value as u64) === 0) {
        return withConstant(environment, op, left.right, value);
      }
      break;
    case Op.ShiftRightSigned:
      if (value === 0) return left;
      // Modules from before the sign extension instructions shift up and down again.
      if (type === Type.I32 && (value === 24 || value === 16) && left.op === Op.ShiftLeft && left.right.equals(value)) {
        return unary(environment, value === 24 ? Op.SignExtend8 : Op.SignExtend16, type, left.left);
      }
      break;
    case Op.MultiplyHighSigned:
    case Op.MultiplyHighUnsigned:
      break;
    default:
      if (value === 0) return left;
  }
  return environment.floating(op, type, 0, 0, left, environment.constant(type, value), null);
}

/** Adding to an older sum's input would keep that alive; a counter's would outlive its step, and cost a move. */
function isFreshSum(environment: Environment, node: Node): bool {
  return node.op === Op.Add && node.right.isConstant && node.control === environment.control && node.left.op !== Op.Phi;
}

function addToSum(environment: Environment, sum: Node, value: i64): Node {
  const total = environment.constant(sum.type, sum.right.immediate + value);
  return total.equals(0) ? sum.left : environment.floating(Op.Add, sum.type, 0, 0, sum.left, total, null);
}

/** An `Op.Confine`, unless the index's bits alone keep it below the bound. */
export function confine(environment: Environment, index: Node, bound: Node): Node {
  if (bound.isConstant && possibleBits(index) < unsignedBits(bound.type, bound.immediate)) return index;
  return environment.floating(Op.Confine, index.type, 0, 0, index, bound, null);
}

/** An operation of one operand with a result of the given type. */
export function unary(environment: Environment, op: Op, type: Type, input: Node): Node {
  if (input.isConstant && isFoldable(op)) return environment.constant(type, evaluateUnary(op, input));
  if (op === Op.SignedToFloat && input.isConstant) {
    const bits = input.immediate;
    return environment.constant(
      type,
      type === Type.F32 ? (reinterpret<i32>(bits as f32) as i64) : reinterpret<i64>(bits as f64),
    );
  }
  if (op === Op.Reinterpret && input.op === Op.Reinterpret) return input.left;
  if (op === Op.SignExtend8 && possibleBits(input) <= (i8.MAX_VALUE as u64)) return input;
  if (op === Op.SignExtend16 && possibleBits(input) <= (i16.MAX_VALUE as u64)) return input;
  if (op === Op.SignExtend32 && isNonNegative(input)) return unary(environment, Op.ZeroExtend32, type, input);
  if (op === Op.ZeroExtend32 && input.op === Op.Wrap && possibleBits(input.left) >> 32 === 0) return input.left;
  if (op === Op.ZeroExtend32 && input.op === Op.Compare && carryingSum(input)) environment.graph.hasCarry = true;
  if (op === Op.Wrap) {
    if (input.op === Op.ZeroExtend32 || input.op === Op.SignExtend32) return input.left;
    if (input.op === Op.Or && input.right.isConstant && input.right.index === 0) {
      return input.left.op === Op.ZeroExtend32
        ? input.left.left
        : environment.floating(op, type, 0, 0, input.left, null, null);
    }
    // An address computed in 64 bits, as Go does, is the same in 32, and then needs no instruction to wrap it.
    if (input.op === Op.Add && input.right.isConstant) {
      const base = input.left;
      const narrow = base.op === Op.ZeroExtend32 ? base.left : environment.floating(op, type, 0, 0, base, null, null);
      return withConstant(environment, Op.Add, narrow, input.right.immediate);
    }
  }
  return environment.floating(op, type, 0, 0, input, null, null);
}

export function compare(environment: Environment, condition: Condition, left: Node, right: Node): Node {
  if (!environment.isReachable) return environment.placeholder;
  if (!isFloatCondition(condition)) {
    if (left === right) return environment.constant(Type.I32, i64(holds(condition, 0, 0)));
    if (left.type === Type.Reference && areDistinct(left, right))
      return environment.constant(Type.I32, i64(condition === Condition.NotEqual));
    if (left.isConstant) {
      if (!right.isConstant) return compare(environment, commute(condition), right, left);
      return environment.constant(Type.I32, i64(holds(condition, left.immediate, right.immediate)));
    }
    if (right.equals(0) && condition <= Condition.NotEqual) {
      if (left.op === Op.Compare) return condition === Condition.Equal ? negation(environment, left) : left;
      if (left.op === Op.Record) return environment.constant(Type.I32, i64(condition === Condition.NotEqual));
      if (left.op === Op.ZeroExtend32) return compareWithConstant(environment, condition, left.left, 0);
    }
  }
  return environment.floating(Op.Compare, Type.I32, condition, 0, left, right, null);
}

/** Whether a reference is made on the spot, and so is known to be an `i31` or a new object. */
function isMade(reference: Node): bool {
  return reference.op === Op.Allocate || reference.op === Op.SmallReference;
}

/** For two different nodes. */
function areDistinct(left: Node, right: Node): bool {
  if (left.op === Op.Allocate) return right.isConstant || right.op === Op.Parameter || isMade(right);
  return right.op === Op.Allocate ? areDistinct(right, left) : left.op === Op.SmallReference && right.equals(0);
}

export function compareWithConstant(environment: Environment, condition: Condition, left: Node, bits: i64): Node {
  return compare(environment, condition, left, environment.constant(left.type, bits));
}

export function choose(environment: Environment, value: Node, ifTrue: Node, ifFalse: Node): Node {
  const condition = foldCondition(value);
  if (condition.isConstant) return condition.immediate !== 0 ? ifTrue : ifFalse;
  if (ifTrue === ifFalse) return ifTrue;
  return environment.floating(Op.Select, ifTrue.type, 0, 0, condition, ifTrue, ifFalse);
}

/** The simplest I32 that is zero exactly when the value is. */
export function foldCondition(value: Node): Node {
  const isTest = value.op === Op.Compare && value.condition === Condition.NotEqual && value.right.equals(0);
  return isTest && value.left.type === Type.I32 ? value.left : value;
}

function negation(environment: Environment, comparison: Node): Node {
  return environment.floating(
    Op.Compare,
    Type.I32,
    negate(comparison.condition),
    0,
    comparison.left,
    comparison.right,
    null,
  );
}

/** Shift counts are in range. The caller cuts the result to the type's width. */
function evaluate(op: Op, type: Type, left: i64, right: i64): i64 {
  switch (op) {
    case Op.Add:
      return left + right;
    case Op.Subtract:
      return left - right;
    case Op.Multiply:
      return left * right;
    case Op.And:
      return left & right;
    case Op.Or:
      return left | right;
    case Op.Xor:
      return left ^ right;
    case Op.ShiftLeft:
      return left << right;
    case Op.ShiftRightSigned:
      return left >> right;
    case Op.ShiftRightUnsigned:
      return (unsignedBits(type, left) >> (right as u64)) as i64;
    case Op.RotateLeft:
      return type === Type.I32 ? (rotl<i32>(left as i32, right as i32) as i64) : rotl<i64>(left, right);
    default:
      assert(op === Op.RotateRight);
      return type === Type.I32 ? (rotr<i32>(left as i32, right as i32) as i64) : rotr<i64>(left, right);
  }
}

/** @inline */
function isFoldable(op: Op): bool {
  return hasProperty(op, INTEGER_UNARY | SAME_BITS) || op === Op.Reinterpret;
}

function evaluateUnary(op: Op, input: Node): i64 {
  const width = bitWidth(input.type) as i64;
  const bits = unsignedBits(input.type, input.immediate) as i64;
  switch (op) {
    case Op.LeadingZeros:
      return clz(bits) - (64 - width);
    case Op.TrailingZeros:
      return min(ctz(bits), width);
    case Op.PopulationCount:
      return popcnt(bits);
    case Op.SwapBytes:
      return bswap(bits) >> (64 - width);
    case Op.SignExtend8:
      return bits as i8 as i64;
    case Op.SignExtend16:
      return bits as i16 as i64;
    case Op.SignExtend32:
      return bits as i32 as i64;
    default:
      return bits;
  }
}
