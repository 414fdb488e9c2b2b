// Number literals to their bits. Floats are rounded once, from the exact value: going through a JavaScript number would
// round an f32 twice and lose a NaN's payload.

export interface FloatFormat {
  exponentBits: bigint;
  fractionBits: bigint;
}

export const F32: FloatFormat = { exponentBits: 8n, fractionBits: 23n };
export const F64: FloatFormat = { exponentBits: 11n, fractionBits: 52n };

const INTEGER = /^([+-]?)(\d+|0x[\da-fA-F]+)$/;
const DECIMAL = /^(\d+)(?:\.(\d*))?(?:[eE]([+-]?\d{1,5}))?$/;
const HEXADECIMAL = /^0x([\da-fA-F]+)(?:\.([\da-fA-F]*))?(?:[pP]([+-]?\d{1,5}))?$/;
const NAN_WITH_PAYLOAD = /^nan:(0x[\da-fA-F]+)$/;

/** Undefined if the literal is ill-formed or fits `bits` neither signed nor unsigned. */
export function integerBits(literal: string, bits: number): bigint | undefined {
  const [, sign, digits] = INTEGER.exec(literal.replaceAll("_", "")) ?? [];
  if (digits === undefined) return undefined;
  const value = sign === "-" ? -BigInt(digits) : BigInt(digits);
  const fits = value === BigInt.asIntN(bits, value) || value === BigInt.asUintN(bits, value);
  return fits ? BigInt.asUintN(bits, value) : undefined;
}

/** Undefined if the literal is ill-formed or too large. */
export function floatBits(literal: string, format: FloatFormat): bigint | undefined {
  const magnitude = magnitudeBits(literal.replaceAll("_", "").replace(/^[+-]/, ""), format);
  if (magnitude === undefined) return undefined;
  return literal.startsWith("-") ? magnitude | signBit(format) : magnitude;
}

export function signBit({ exponentBits, fractionBits }: FloatFormat): bigint {
  return 1n << (exponentBits + fractionBits);
}

/** The positive NaN whose payload has only its top bit set. */
export function canonicalNan(format: FloatFormat): bigint {
  return infinity(format) | (1n << (format.fractionBits - 1n));
}

function infinity(format: FloatFormat): bigint {
  return signBit(format) - (1n << format.fractionBits);
}

function magnitudeBits(literal: string, format: FloatFormat): bigint | undefined {
  if (literal === "inf") return infinity(format);
  if (literal === "nan") return canonicalNan(format);
  const [, digits] = NAN_WITH_PAYLOAD.exec(literal) ?? [];
  if (digits !== undefined) {
    const payload = BigInt(digits);
    return payload > 0n && payload >> format.fractionBits === 0n ? infinity(format) | payload : undefined;
  }
  const exact = exactValue(literal);
  const bits = exact && roundToNearestEven(exact, format);
  return bits !== undefined && bits < infinity(format) ? bits : undefined;
}

type Ratio = [numerator: bigint, denominator: bigint];

function exactValue(literal: string): Ratio | undefined {
  const isHexadecimal = literal.startsWith("0x");
  const [, whole, fraction = "", exponent = "0"] = (isHexadecimal ? HEXADECIMAL : DECIMAL).exec(literal) ?? [];
  if (whole === undefined) return undefined;
  return isHexadecimal
    ? scale([BigInt(`0x${whole}${fraction}`), 1n], 2n, BigInt(exponent) - BigInt(4 * fraction.length))
    : scale([BigInt(whole + fraction), 1n], 10n, BigInt(exponent) - BigInt(fraction.length));
}

function scale([numerator, denominator]: Ratio, base: bigint, exponent: bigint): Ratio {
  return exponent >= 0n ? [numerator * base ** exponent, denominator] : [numerator, denominator * base ** -exponent];
}

function roundToNearestEven(value: Ratio, { exponentBits, fractionBits }: FloatFormat): bigint {
  if (value[0] === 0n) return 0n;
  const minimumExponent = 2n - (1n << (exponentBits - 1n));
  const magnitude = floorOfLog2(value);
  const exponent = magnitude > minimumExponent ? magnitude : minimumExponent;
  const [numerator, denominator] = scale(value, 2n, fractionBits - exponent);
  const significand = numerator / denominator;
  const twiceRemainder = 2n * (numerator % denominator);
  const roundsUp = twiceRemainder > denominator || (twiceRemainder === denominator && significand % 2n === 1n);
  // The hidden bit, and any carry out of the fraction, add themselves to the exponent field.
  return ((exponent - minimumExponent) << fractionBits) + significand + (roundsUp ? 1n : 0n);
}

function floorOfLog2(value: Ratio): bigint {
  const estimate = BigInt(value[0].toString(2).length - value[1].toString(2).length);
  const [numerator, denominator] = scale(value, 2n, -estimate);
  return numerator >= denominator ? estimate : estimate - 1n;
}
