// What operators give for constants. Floats are only converted or taken apart: the bits of a NaN that arithmetic gives would
// depend on the machine that Gyre runs on.

import { Node } from "../graph/node";
import { hasProperty, INTEGER_UNARY, Op, SAME_BITS } from "../graph/operator";
import { bitWidth, Type, unsignedBits } from "../graph/type";

/** Shift counts are in range. The caller cuts the result to the type's width. */
export function evaluate(op: Op, type: Type, left: i64, right: i64): i64 {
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
export function isFoldable(op: Op): bool {
  return hasProperty(op, INTEGER_UNARY | SAME_BITS) || op === Op.Reinterpret;
}

export function evaluateUnary(op: Op, input: Node): i64 {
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

export function floatBitsOf(integer: i64, type: Type): i64 {
  return type === Type.F32 ? (reinterpret<i32>(integer as f32) as i64) : reinterpret<i64>(integer as f64);
}

/** For a power of two with a normal reciprocal, by which a multiplication is exactly the division. Else 0. */
export function reciprocalBits(divisor: Node): i64 {
  const fractionBits: i64 = divisor.type === Type.F32 ? 23 : 52;
  const bias: i64 = divisor.type === Type.F32 ? 127 : 1023;
  const exponent = divisor.immediate >> fractionBits;
  const isPower = divisor.immediate === exponent << fractionBits && exponent > 0 && exponent < 2 * bias;
  return isPower ? (2 * bias - exponent) << fractionBits : 0;
}
