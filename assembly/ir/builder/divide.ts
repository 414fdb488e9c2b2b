// Integer division with its traps. A constant divisor becomes a multiplication by its reciprocal, after Granlund and
// Montgomery, "Division by Invariant Integers using Multiplication" (1994).

import { Trap } from "../../model/abi/trap";
import { Condition } from "../graph/condition";
import { isNonNegative } from "../graph/known-bits";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { bitWidth, Type, unsignedBits } from "../graph/type";
import { Environment } from "./environment";
import { binary, choose, compareWithConstant, unary, withConstant } from "./fold";

/** `op` is one of the four dividing operators. */
export function divide(environment: Environment, op: Op, dividend: Node, divisor: Node): Node {
  if ((op === Op.DivideSigned || op === Op.RemainderSigned) && isNonNegative(divisor) && isNonNegative(dividend)) {
    return divide(environment, op === Op.DivideSigned ? Op.DivideUnsigned : Op.RemainderUnsigned, dividend, divisor);
  }
  environment.trapIf(compareWithConstant(environment, Condition.Equal, divisor, 0), Trap.DivisionByZero);
  if (op === Op.DivideSigned) checkOverflow(environment, dividend, divisor);
  if (!environment.isReachable) return environment.placeholder;
  if (divisor.isConstant) return divideByConstant(environment, op, dividend, divisor.immediate);

  let safeDivisor = divisor;
  if (op === Op.RemainderSigned) {
    // The least integer modulo -1 is 0 and must not overflow. Modulo 1 gives the same for every dividend.
    const isMinusOne = compareWithConstant(environment, Condition.Equal, divisor, -1);
    safeDivisor = choose(environment, isMinusOne, environment.constant(divisor.type, 1), divisor);
  }
  return environment.effectful(op, dividend.type, 0, 0, dividend, safeDivisor, null);
}

function checkOverflow(environment: Environment, dividend: Node, divisor: Node): void {
  const least = (1 as i64) << ((bitWidth(dividend.type) - 1) as i64);
  if ((divisor.isConstant && !divisor.equals(-1)) || !environment.isReachable) return;
  const difference = binary(
    environment,
    Op.Or,
    withConstant(environment, Op.Xor, dividend, least),
    withConstant(environment, Op.Add, divisor, 1),
  );
  environment.trapIf(compareWithConstant(environment, Condition.Equal, difference, 0), Trap.IntegerOverflow);
}

function divideByConstant(environment: Environment, op: Op, dividend: Node, divisor: i64): Node {
  const isSigned = op === Op.DivideSigned || op === Op.RemainderSigned;
  const magnitude = unsignedBits(dividend.type, isSigned ? abs(divisor) : divisor);
  if (op === Op.RemainderUnsigned && popcnt(magnitude) === 1) {
    return withConstant(environment, Op.And, dividend, divisor - 1);
  }
  const quotient = isSigned
    ? signedQuotient(environment, dividend, magnitude)
    : unsignedQuotient(environment, dividend, magnitude);
  if (op === Op.RemainderSigned || op === Op.RemainderUnsigned) {
    return binary(environment, Op.Subtract, dividend, withConstant(environment, Op.Multiply, quotient, magnitude));
  }
  if (!isSigned || divisor > 0) return quotient;
  return binary(environment, Op.Subtract, environment.constant(dividend.type, 0), quotient);
}

/** The low 64 bits of 2 ** exponent / divisor, rounded up. The divisor is no power of two. */
function reciprocal(exponent: i32, divisor: u64): u64 {
  let quotient: u64 = 0;
  let remainder: u64 = 1;
  for (let i = 0; i < exponent; i++) {
    const fits = remainder >= divisor - remainder;
    remainder = fits ? remainder - (divisor - remainder) : remainder << 1;
    quotient = (quotient << 1) | u64(fits);
  }
  return quotient + 1;
}

/** @inline */
function floorLog2(value: u64): i32 {
  return 63 - (clz(value) as i32);
}

function unsignedQuotient(environment: Environment, dividend: Node, divisor: u64): Node {
  const log = floorLog2(divisor);
  if (popcnt(divisor) === 1) return withConstant(environment, Op.ShiftRightUnsigned, dividend, log);
  const width = bitWidth(dividend.type);
  const multiplier = reciprocal(width + log, divisor);
  // A multiplier of the dividend's own width is exact when rounding it up added at most 2 ** log to its product.
  const excess = multiplier * divisor - (width === 32 ? (1 as u64) << ((32 + log) as u64) : 0);
  const isExact = excess <= (1 as u64) << (log as u64);

  if (width === 32) {
    const wide = unary(environment, Op.ZeroExtend32, Type.I64, dividend);
    const quotient = isExact
      ? withConstant(
          environment,
          Op.ShiftRightUnsigned,
          withConstant(environment, Op.Multiply, wide, multiplier),
          32 + log,
        )
      : withConstant(environment, Op.MultiplyHighUnsigned, wide, reciprocal(64, divisor));
    return unary(environment, Op.Wrap, Type.I32, quotient);
  }
  let high = withConstant(
    environment,
    Op.MultiplyHighUnsigned,
    dividend,
    isExact ? multiplier : reciprocal(65 + log, divisor),
  );
  if (!isExact) {
    // The multiplier's 65th bit adds the dividend; halving first keeps the sum from overflowing.
    const half = withConstant(environment, Op.ShiftRightUnsigned, binary(environment, Op.Subtract, dividend, high), 1);
    high = binary(environment, Op.Add, half, high);
  }
  return withConstant(environment, Op.ShiftRightUnsigned, high, log);
}

function signedQuotient(environment: Environment, dividend: Node, divisor: u64): Node {
  if (divisor === 1) return dividend;
  const log = floorLog2(divisor);
  const width = bitWidth(dividend.type);
  if (popcnt(divisor) === 1) {
    // A shift rounds down, so a negative dividend first gains one less than the divisor.
    const sign = log === 1 ? dividend : withConstant(environment, Op.ShiftRightSigned, dividend, width - 1);
    const bias = withConstant(environment, Op.ShiftRightUnsigned, sign, width - log);
    return withConstant(environment, Op.ShiftRightSigned, binary(environment, Op.Add, dividend, bias), log);
  }
  const multiplier = reciprocal(width + log, divisor);
  let floor: Node;
  if (width === 32) {
    const product = withConstant(
      environment,
      Op.Multiply,
      unary(environment, Op.SignExtend32, Type.I64, dividend),
      multiplier,
    );
    floor = unary(environment, Op.Wrap, Type.I32, withConstant(environment, Op.ShiftRightSigned, product, 32 + log));
  } else {
    // The multiplier's top bit is set, so the signed product is short by the dividend times 2 ** 64.
    const high = withConstant(environment, Op.MultiplyHighSigned, dividend, multiplier);
    floor = withConstant(environment, Op.ShiftRightSigned, binary(environment, Op.Add, high, dividend), log);
  }
  return binary(environment, Op.Add, floor, withConstant(environment, Op.ShiftRightUnsigned, dividend, width - 1));
}
