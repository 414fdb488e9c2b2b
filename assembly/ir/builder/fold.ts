// Builds floating nodes in their simplest form, so that most are never visited by an optimizer. The rules come first, each
// a pattern and its result; then the functions through which all nodes are built, which evaluate constants and try the
// rules. A constant operand of a commutative operator ends up on the right.

import { carryingSum } from "../graph/carry";
import { Condition, commute, holds, isFloatCondition, negate } from "../graph/condition";
import { isNonNegative, possibleBits } from "../graph/known-bits";
import { Node } from "../graph/node";
import { COMMUTATIVE, hasProperty, Op, SHIFTS } from "../graph/operator";
import { firstFieldOffset, RECORD_FIELD_BYTES } from "../graph/record";
import { bitWidth, isInteger, normalize, Type, unsignedBits } from "../graph/type";
import { reversedBy } from "./byte-swap";
import { Environment } from "./environment";
import { evaluate, evaluateUnary, floatBitsOf, isFoldable, reciprocalBits } from "./evaluate";
import { ANY, RuleTable } from "./rule-table";

/** For `x op c` with an integer constant. Where 0 would leave `x` as it is, they never meet it. */
const WITH_CONSTANT = new RuleTable<i64>();
/** For `x op y`, where `y` is no integer constant. */
const BINARY = new RuleTable<Node>();
/** For `op(x)`, with the type of the result. */
const UNARY = new RuleTable<Type>();
/** For `x == 0` and `x != 0`, with the condition. */
const ZERO_TESTS = new RuleTable<Condition>();

// x - c => x + -c
WITH_CONSTANT.add(Op.Subtract, ANY, (at, x, c) => withConstant(at, Op.Add, x, -c));
// (x + a) + c => x + (a + c)
WITH_CONSTANT.add(Op.Add, Op.Add, (at, sum, c) => (isFreshSum(at, sum) ? addToSum(at, sum, c) : null));
// x rotated left => x rotated right
WITH_CONSTANT.add(Op.RotateLeft, ANY, (at, x, c) => withConstant(at, Op.RotateRight, x, -c));
// x * 0 => 0
WITH_CONSTANT.add(Op.Multiply, ANY, (at, x, c) => (c === 0 ? at.constant(x.type, 0) : null));
// x * 2 ** n => x << n
WITH_CONSTANT.add(Op.Multiply, ANY, (at, x, c) =>
  popcnt(unsignedBits(x.type, c)) === 1 ? withConstant(at, Op.ShiftLeft, x, ctz(c)) : null,
);
// x & 0 => 0
WITH_CONSTANT.add(Op.And, ANY, (at, x, c) => (c === 0 ? at.constant(x.type, 0) : null));
// The tag of an i31 or of a new object => 1 or 0
WITH_CONSTANT.add(Op.And, Op.ReferenceBits, (at, bits, _) =>
  isMade(bits.left) ? at.constant(bits.type, i64(bits.left.op === Op.SmallReference)) : null,
);
// The tag of a fresh record => what its first field's offset implies
WITH_CONSTANT.add(Op.And, Op.Record, (at, record, c) => tagOfRecord(at, record.type, record, c));
WITH_CONSTANT.add(Op.And, Op.ExternalBits, (at, bits, c) => tagOfRecord(at, bits.type, bits.left, c));
// x & c => x, if it has no other bits
WITH_CONSTANT.add(Op.And, ANY, (_, x, c) => ((possibleBits(x) & ~c) === 0 ? x : null));
// (a < b) ^ 1 => a >= b
WITH_CONSTANT.add(Op.Xor, Op.Compare, (at, test, c) => (c === 1 ? negation(at, test) : null));
// (x | tag) >>> c => tag >>> c, if all of x is shifted out
WITH_CONSTANT.add(Op.ShiftRightUnsigned, Op.Or, (at, or, c) =>
  or.right.isConstant && possibleBits(or.left) >> (c as u64) === 0
    ? withConstant(at, Op.ShiftRightUnsigned, or.right, c)
    : null,
);
// (x << 24) >> 24 => extend8(x), and likewise for 16, as modules from before those instructions have it
WITH_CONSTANT.add(Op.ShiftRightSigned, Op.ShiftLeft, (at, shift, c) =>
  shift.type === Type.I32 && (c === 24 || c === 16) && shift.right.equals(c)
    ? unary(at, c === 24 ? Op.SignExtend8 : Op.SignExtend16, Type.I32, shift.left)
    : null,
);

// x & x => x, x | x => x
BINARY.add(Op.And, ANY, (_, x, y) => (x === y ? x : null));
BINARY.add(Op.Or, ANY, (_, x, y) => (x === y ? x : null));
// x ^ x => 0, x - x => 0
BINARY.add(Op.Xor, ANY, (at, x, y) => (x === y ? at.constant(x.type, 0) : null));
BINARY.add(Op.Subtract, ANY, (at, x, y) => (x === y ? at.constant(x.type, 0) : null));
// Some bytes of z | its other bytes => swap_bytes(z), if each has gone to its mirror image
BINARY.add(Op.Or, ANY, (at, x, y) => swapIfAny(at, reversedBy(x, y)));
// x / 2 ** n => x * 2 ** -n
BINARY.add(Op.FloatDivide, ANY, (at, x, y) =>
  y.isConstant && reciprocalBits(y) !== 0
    ? plain(at, Op.FloatMultiply, x, at.constant(x.type, reciprocalBits(y)))
    : null,
);

// A constant integer as a float => its bits
UNARY.add(Op.SignedToFloat, Op.Constant, (at, c, type) => at.constant(type, floatBitsOf(c.immediate, type)));
// reinterpret(reinterpret(x)) => x
UNARY.add(Op.Reinterpret, Op.Reinterpret, (_, inner, __) => inner.left);
// An extension of a sign that is 0 => x, or its extension with zeros
UNARY.add(Op.SignExtend8, ANY, (_, x, __) => (possibleBits(x) <= (i8.MAX_VALUE as u64) ? x : null));
UNARY.add(Op.SignExtend16, ANY, (_, x, __) => (possibleBits(x) <= (i16.MAX_VALUE as u64) ? x : null));
UNARY.add(Op.SignExtend32, ANY, (at, x, type) => (isNonNegative(x) ? unary(at, Op.ZeroExtend32, type, x) : null));
// zero_extend(wrap(x)) => x, if its upper half is 0
UNARY.add(Op.ZeroExtend32, Op.Wrap, (_, wrap, __) => (possibleBits(wrap.left) >> 32 === 0 ? wrap.left : null));
// wrap(extend(x)) => x
UNARY.add(Op.Wrap, Op.ZeroExtend32, (_, extension, __) => extension.left);
UNARY.add(Op.Wrap, Op.SignExtend32, (_, extension, __) => extension.left);
// wrap(x | c << 32) => wrap(x)
UNARY.add(Op.Wrap, Op.Or, (at, or, _) => (or.right.isConstant && or.right.index === 0 ? lowHalf(at, or.left) : null));
// wrap(x + c) => wrap(x) + c. Go computes addresses in 64 bits, and then none needs an instruction to wrap it.
UNARY.add(Op.Wrap, Op.Add, (at, sum, _) =>
  sum.right.isConstant ? withConstant(at, Op.Add, lowHalf(at, sum.left), sum.right.immediate) : null,
);

// (a < b) != 0 => a < b, (a < b) == 0 => a >= b
ZERO_TESTS.add(Op.Compare, Op.Compare, (at, test, wanted) => (wanted === Condition.Equal ? negation(at, test) : test));
// A fresh record != 0 => 1
ZERO_TESTS.add(Op.Compare, Op.Record, (at, _, wanted) => at.constant(Type.I32, i64(wanted === Condition.NotEqual)));
// zero_extend(x) == 0 => x == 0
ZERO_TESTS.add(Op.Compare, Op.ZeroExtend32, (at, wide, wanted) => compareWithConstant(at, wanted, wide.left, 0));

/** An operation whose two operands and result have one type. */
export function binary(environment: Environment, op: Op, first: Node, second: Node): Node {
  const swaps = first.isConstant && hasProperty(op, COMMUTATIVE);
  const left = swaps ? second : first;
  const right = swaps ? first : second;
  const type = left.type;
  if (!environment.isReachable) return environment.placeholder;
  if (op === Op.Multiply && left.isShiftBy(Op.ShiftRightUnsigned, 32)) environment.graph.hasProductOfHalves = true;
  if (right.isConstant && isInteger(type)) return withConstant(environment, op, left, right.immediate);
  const simpler = BINARY.apply(environment, op, left, right);
  if (simpler) return simpler;
  const masksCount = hasProperty(op, SHIFTS) && right.op === Op.And && right.right.equals(bitWidth(type) - 1);
  return plain(environment, op, left, masksCount ? right.left : right);
}

/** An integer operation whose right operand is a constant. */
export function withConstant(environment: Environment, op: Op, left: Node, bits: i64): Node {
  const type = left.type;
  const value = hasProperty(op, SHIFTS) ? bits & (bitWidth(type) - 1) : normalize(type, bits);
  if (op !== Op.MultiplyHighSigned && op !== Op.MultiplyHighUnsigned) {
    if (left.isConstant) return environment.constant(type, evaluate(op, type, left.immediate, value));
    if (value === 0 && op !== Op.Multiply && op !== Op.And) return left;
  }
  const simpler = WITH_CONSTANT.apply(environment, op, left, value);
  return simpler ? simpler : plain(environment, op, left, environment.constant(type, value));
}

/** An operation of one operand with a result of the given type. */
export function unary(environment: Environment, op: Op, type: Type, input: Node): Node {
  if (input.isConstant && isFoldable(op)) return environment.constant(type, evaluateUnary(op, input));
  if (op === Op.ZeroExtend32 && input.op === Op.Compare && carryingSum(input)) environment.graph.hasCarry = true;
  const simpler = UNARY.apply(environment, op, input, type);
  return simpler ? simpler : environment.floating(op, type, 0, 0, input, null, null);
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
      const simpler = ZERO_TESTS.apply(environment, Op.Compare, left, condition);
      if (simpler) return simpler;
    }
  }
  return environment.floating(Op.Compare, Type.I32, condition, 0, left, right, null);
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

/** An `Op.Confine`, unless the index's bits alone keep it below the bound. */
export function confine(environment: Environment, index: Node, bound: Node): Node {
  if (bound.isConstant && possibleBits(index) < unsignedBits(bound.type, bound.immediate)) return index;
  return environment.floating(Op.Confine, index.type, 0, 0, index, bound, null);
}

/** @inline A binary operation as it stands. */
function plain(environment: Environment, op: Op, left: Node, right: Node): Node {
  return environment.floating(op, left.type, 0, 0, left, right, null);
}

/** Adding to an older sum's input would keep that alive; a counter's would outlive its step, and cost a move. */
function isFreshSum(environment: Environment, node: Node): bool {
  return node.right.isConstant && node.control === environment.control && node.left.op !== Op.Phi;
}

function addToSum(environment: Environment, sum: Node, value: i64): Node {
  const total = environment.constant(sum.type, sum.right.immediate + value);
  return total.equals(0) ? sum.left : plain(environment, Op.Add, sum.left, total);
}

function lowHalf(environment: Environment, wide: Node): Node {
  return wide.op === Op.ZeroExtend32 ? wide.left : environment.floating(Op.Wrap, Type.I32, 0, 0, wide, null, null);
}

function swapIfAny(environment: Environment, value: Node | null): Node | null {
  return value ? unary(environment, Op.SwapBytes, value.type, value) : null;
}

function tagOfRecord(environment: Environment, type: Type, tagged: Node, mask: i64): Node | null {
  if (tagged.op !== Op.Record || (mask as u64) >= (RECORD_FIELD_BYTES as u64)) return null;
  return environment.constant(type, -(firstFieldOffset(tagged) as i64) & mask);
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
