// Prints the results of an invoked export, one a line, so that each reads back exactly. A float gets few digits that
// still tell it from its neighbours, and no exponent.

import { Address, fill, load8, stackAllocate, store8 } from "../intrinsics";
import { writeBytes } from "../os/index";
import { STANDARD_OUTPUT } from "../os/types";
import { writeNumber, writeText } from "./print";

/** A decimal is a digit a byte, with room for any f64 and its extra bits exactly. */
const WHOLE_DIGITS: u32 = 310;
const DIGITS: u32 = WHOLE_DIGITS + 1090;
/** With these the bounds of what rounds to a float lie strictly inside the midpoints to its neighbours. */
const EXTRA_BITS: i32 = 10;
const HALF_STEP: u64 = 1 << (EXTRA_BITS - 1);
const ZERO: u32 = 0x30;

export function printInteger(value: i64): void {
  if (value < 0) writeText(STANDARD_OUTPUT, "-");
  writeNumber(STANDARD_OUTPUT, value < 0 ? -value : value);
  writeText(STANDARD_OUTPUT, "\n");
}

export function printF32(value: f32): void {
  writeF32(value);
  writeText(STANDARD_OUTPUT, "\n");
}

export function printF64(value: f64): void {
  writeF64(value);
  writeText(STANDARD_OUTPUT, "\n");
}

/** These two end no line. */
export function writeF32(value: f32): void {
  printFloat(reinterpret<u32>(value), 23, 8);
}

export function writeF64(value: f64): void {
  printFloat(reinterpret<u64>(value), 52, 11);
}

function printFloat(bits: u64, fractionBits: i32, exponentBits: i32): void {
  const hiddenBit = (1 as u64) << (fractionBits as u64);
  const fraction = bits & (hiddenBit - 1);
  const head = (bits >> (fractionBits as u64)) as i32;
  const highest = (1 << exponentBits) - 1;
  const biased = head & highest;
  if (head > highest) writeText(STANDARD_OUTPUT, "-");
  if (biased === highest) printNonFinite(fraction, hiddenBit >> 1);
  else if (biased === 0 && fraction === 0) writeText(STANDARD_OUTPUT, "0");
  else {
    const significand = (biased === 0 ? fraction : fraction | hiddenBit) << (EXTRA_BITS as u64);
    const exponent = max(biased, 1) - (highest >> 1) - fractionBits - EXTRA_BITS;
    printShortest(significand, exponent, fraction === 0 && biased > 1 ? HALF_STEP / 2 : HALF_STEP);
  }
}

/** As the text format spells them. */
function printNonFinite(payload: u64, canonical: u64): void {
  writeText(STANDARD_OUTPUT, payload === 0 ? "inf" : "nan");
  if (payload === 0 || payload === canonical) return;
  writeText(STANDARD_OUTPUT, ":0x");
  writeNumber(STANDARD_OUTPUT, payload, 16);
}

/** Stops at the first digit in which the bounds differ. */
function printShortest(significand: u64, exponent: i32, stepDown: u64): void {
  const low = stackAllocate(3 * DIGITS);
  const value = low + DIGITS;
  const high = value + DIGITS;
  expand(low, significand - stepDown + 1, exponent);
  expand(value, significand, exponent);
  expand(high, significand + HALF_STEP - 1, exponent);
  let last: u32 = 0;
  while (load8(low + last) === load8(high + last)) last++;
  const nearest = load8(value + last) + u32(load8(value + last + 1) >= 5);
  store8(value + last, min(max(nearest, load8(low + last) + 1), load8(high + last)));
  fill(value + last + 1, 0, DIGITS - last - 1);

  let first: u32 = 0;
  while (first < WHOLE_DIGITS - 1 && load8(value + first) === 0) first++;
  for (let i: u32 = 0; i < DIGITS; i++) store8(value + i, load8(value + i) + ZERO);
  writeBytes(STANDARD_OUTPUT, value + first, WHOLE_DIGITS - first);
  if (last < WHOLE_DIGITS) return;
  writeText(STANDARD_OUTPUT, ".");
  writeBytes(STANDARD_OUTPUT, value + WHOLE_DIGITS, last + 1 - WHOLE_DIGITS);
}

/** Writes `significand * 2 ** exponent` as a decimal. */
function expand(digits: Address, significand: u64, exponent: i32): void {
  fill(digits, 0, DIGITS);
  let place = digits + WHOLE_DIGITS;
  for (let rest = significand; rest !== 0; rest /= 10) store8(--place, (rest % 10) as u32);
  for (let step = 0; step < exponent; step++) {
    let carry: u32 = 0;
    for (let digit = digits + WHOLE_DIGITS - 1; digit >= digits; digit--) {
      const doubled = load8(digit) * 2 + carry;
      store8(digit, doubled % 10);
      carry = doubled / 10;
    }
  }
  for (let step = 0; step > exponent; step--) {
    let remainder: u32 = 0;
    for (let digit = digits; digit < digits + DIGITS; digit++) {
      const dividend = remainder * 10 + load8(digit);
      store8(digit, dividend >> 1);
      remainder = dividend & 1;
    }
  }
}
