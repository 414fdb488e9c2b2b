// What arithmetic means. An i32 is a number here, and an i64 a bigint.

import { fromBits, toBits } from "../trees";

const nearest = (x: number) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

const SHARED = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  negate: (a) => -a,
  equal: (a, b) => a === b,
  notEqual: (a, b) => a !== b,
  less: (a, b) => a < b,
  lessOrEqual: (a, b) => a <= b,
  greater: (a, b) => a > b,
  greaterOrEqual: (a, b) => a >= b,
};

const ON_FLOATS = {
  ...SHARED,
  minimum: Math.min,
  maximum: Math.max,
  copySign: (a, b) => (b < 0 || Object.is(b, -0) ? -Math.abs(a) : Math.abs(a)),
  absolute: Math.abs,
  squareRoot: Math.sqrt,
  floor: Math.floor,
  ceiling: Math.ceil,
  truncate: Math.trunc,
  nearest,
};

function onIntegers(width: number) {
  const unsigned = (a: bigint) => BigInt.asUintN(width, a);
  const count = (b: bigint) => b & BigInt(width - 1);
  const digits = (a: bigint) => unsigned(a).toString(2).padStart(width, "0");
  const rotateLeft = (a, b) => (unsigned(a) << count(b)) | (unsigned(a) >> count(-b));
  return {
    ...SHARED,
    remainder: (a, b) => a % b,
    and: (a, b) => a & b,
    or: (a, b) => a | b,
    xor: (a, b) => a ^ b,
    shiftLeft: (a, b) => a << count(b),
    shiftRight: (a, b) => a >> count(b),
    rotateLeft,
    rotateRight: (a, b) => rotateLeft(a, -b),
    leadingZeros: (a) => /^0*/.exec(digits(a))[0].length,
    trailingZeros: (a) => /0*$/.exec(digits(a))[0].length,
    populationCount: (a) => digits(a).replaceAll("0", "").length,
    not: (a) => a === 0n,
  };
}

const ON_INTEGERS = { i32: onIntegers(32), i64: onIntegers(64) };
const WIDTHS = { i32: 32, i64: 64 };

function as(type: string, value) {
  if (type === "i32") return Number(BigInt.asIntN(32, BigInt(value)));
  return type === "i64"
    ? BigInt.asIntN(64, BigInt(value))
    : type === "f32"
      ? Math.fround(Number(value))
      : Number(value);
}

function saturate(value: number, width: number, isUnsigned: boolean): bigint {
  const least = isUnsigned ? 0n : -(1n << BigInt(width - 1));
  const most = least + (1n << BigInt(width)) - 1n;
  return Number.isNaN(value) ? 0n : value <= least ? least : value >= most ? most : BigInt(Math.trunc(value));
}

export function calculate(fullName: string, from: string, to: string, values) {
  const isUnsigned = fullName.endsWith("Unsigned");
  const name = fullName.replace(/Unsigned|Checked|InRange/, "");
  const width = WIDTHS[from];
  if (name === "select") return values[0] ? values[1] : values[2];
  if (name === "reinterpret") return fromBits(to, toBits(from, values[0]));
  const operands = width
    ? values.map((value) => BigInt[isUnsigned ? "asUintN" : "asIntN"](width, BigInt(value)))
    : values;
  if (name === "convert")
    return as(to, !width && WIDTHS[to] ? saturate(operands[0], WIDTHS[to], isUnsigned) : operands[0]);
  const exact = (width ? ON_INTEGERS[from] : ON_FLOATS)[name](...operands);
  if (fullName.endsWith("Checked") && BigInt.asIntN(width, exact) !== exact) throw new Error(`${fullName} overflows`);
  return as(to, exact);
}
