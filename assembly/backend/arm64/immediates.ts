// Which numbers fit into which instructions, and how they are written there.

import { Type } from "../../ir/graph/type";
import { FMOV_IMMEDIATE, Form, OPPOSITE, scalar, WIDE } from "./forms";

/** What the functions here give for a number that does not fit. */
export const NO_FORM: Form = 0;

/** For a form that adds or subtracts. Register 31 is the stack pointer, except as the result of a comparison. */
export function withArithmeticImmediate(form: Form, value: i64): Form {
  const magnitude = abs(value);
  const immediateForm = ((value < 0 ? form ^ OPPOSITE : form) & 0xe000_0000) | 0x1100_0000;
  if ((magnitude & ~0xfff) === 0) return immediateForm | ((magnitude as u32) << 10);
  return (magnitude & ~0xff_f000) === 0 ? immediateForm | (1 << 22) | ((magnitude as u32) >> 2) : NO_FORM;
}

/** A logical immediate is a rotated run of ones in an element of 2 to 64 bits, repeated. */
export function withLogicalImmediate(form: Form, value: i64): Form {
  const bits = form & WIDE ? value : (value << 32) | (value as u32 as i64);
  if (bits === 0 || bits === -1) return NO_FORM;
  const runStart = ctz(bits & ~rotl<i64>(bits, 1));
  const aligned = rotr<i64>(bits, runStart);
  const ones = ctz(~aligned) as i32;
  const size = ones + (clz(aligned) as i32);
  if (rotr<i64>(bits, size) !== bits) return NO_FORM;
  const rotation = -(runStart as i32) & (size - 1);
  const sizeAndOnes = ((-2 * size) | (ones - 1)) & 63;
  return (form & 0xe000_0000) | 0x1200_0000 | ((size >> 6) << 22) | (rotation << 16) | (sizeAndOnes << 10);
}

/** `fmov` holds a sign, three bits of exponent and four of fraction. */
export function floatImmediate(type: Type, bits: i64): Form {
  const isSingle = type === Type.F32;
  const zeros = isSingle ? 19 : 48;
  const top = (isSingle ? (bits as u32) >> 19 : ((bits >>> 48) as u32)) as i32;
  const signShift = isSingle ? 12 : 15;
  const exponentTop = (top & ((1 << signShift) - 1)) >> 6;
  const middle = 1 << (signShift - 7);
  if ((ctz(bits) as i32) < zeros || (exponentTop !== middle && exponentTop !== middle - 1)) return NO_FORM;
  return scalar(FMOV_IMMEDIATE, type) | ((((top >> signShift) << 7) | (top & 0x7f)) << 13);
}

/** How many of the four 16-bit pieces are not zero. */
export function countPieces(bits: i64): i32 {
  let count = 0;
  for (let rest = bits; rest !== 0; rest >>>= 16) count += i32((rest & 0xffff) !== 0);
  return count;
}
