// Rounds a decimal or hexadecimal number to a float, once. The number is held as an exact quotient of two large
// integers, and long division gives its bits.

export class FloatFormat {
  constructor(
    readonly fractionBits: i32,
    readonly exponentBits: i32,
  ) {}

  get hiddenBit(): u64 {
    return (1 as u64) << (this.fractionBits as u64);
  }

  get signBit(): u64 {
    return this.hiddenBit << (this.exponentBits as u64);
  }

  get infinity(): u64 {
    return this.signBit - this.hiddenBit;
  }

  /** Of a normal number. The least is 1 minus this. */
  get greatestExponent(): i64 {
    return (1 << (this.exponentBits - 1)) - 1;
  }
}

export const BINARY32: FloatFormat = new FloatFormat(23, 8);
export const BINARY64: FloatFormat = new FloatFormat(52, 11);

/** No midpoint between two floats has more than 768 digits. Of those behind these, it matters only if all are 0. */
const MOST_DIGITS: i32 = 800;
/** Every float but 0 lies between 10 to this power and its inverse. */
const DECIMAL_RANGE: i64 = 400;

/**
 * The bits of the float nearest to the digits, of which the last `fractionDigits` stand behind the point. `exponent` is
 * of 10 for the radix 10, and of 2 for the radix 16. Ties go to even, and overflow to infinity.
 */
export function nearestFloat(format: FloatFormat, digits: u8[], fractionDigits: i32, radix: i32, exponent: i64): u64 {
  const first = digits.findIndex((digit: u8): bool => digit !== 0);
  if (first < 0) return 0;
  const kept = digits.slice(first, first + MOST_DIGITS);
  if (digits.slice(first + kept.length).some((digit: u8): bool => digit !== 0)) kept.push(1);
  const places = (digits.length - first - kept.length - fractionDigits) as i64;
  const numerator = new Natural(0);
  const denominator = new Natural(1);
  for (let i = 0; i < kept.length; i++) numerator.multiplyAdd(radix, kept[i]);
  if (radix === 16) return roundQuotient(format, numerator, denominator, exponent + 4 * places);
  const tens = exponent + places;
  if (tens + kept.length < -DECIMAL_RANGE) return 0;
  if (tens > DECIMAL_RANGE) return format.infinity;
  const scaled = tens > 0 ? numerator : denominator;
  for (let left = abs(tens); left > 0; left--) scaled.multiplyAdd(10, 0);
  return roundQuotient(format, numerator, denominator, 0);
}

/** Of the quotient times 2 to the power `twos`. */
function roundQuotient(format: FloatFormat, numerator: Natural, denominator: Natural, twos: i64): u64 {
  let exponent = twos;
  for (; !numerator.isBelow(denominator); exponent++) denominator.multiplyAdd(2, 0);
  for (; numerator.isBelow(denominator); exponent--) numerator.multiplyAdd(2, 0);
  // The quotient now lies from 1 up to 2.
  if (exponent > format.greatestExponent) return format.infinity;
  const aboveLeast = exponent + format.greatestExponent - 1;
  // With one bit to round by. A subnormal number has fewer.
  let bits: u64 = 0;
  for (let left = min<i64>(aboveLeast, 0) + format.fractionBits + 2; left > 0; left--) {
    const isSet = !numerator.isBelow(denominator);
    if (isSet) numerator.subtract(denominator);
    numerator.multiplyAdd(2, 0);
    bits = 2 * bits + u64(isSet);
  }
  const roundsUp = (bits & 1) !== 0 && ((bits & 2) !== 0 || !numerator.isZero);
  // The hidden bit, and a carry from rounding, each add 1 to the biased exponent.
  return (max<i64>(aboveLeast, 0) as u64) * format.hiddenBit + (bits >> 1) + u64(roundsUp);
}

class Natural {
  /** The least significant first. The last is never 0. */
  private readonly words: u32[] = [];

  constructor(value: u32) {
    if (value !== 0) this.words.push(value);
  }

  get isZero(): bool {
    return this.words.length === 0;
  }

  multiplyAdd(factor: u32, addend: u32): void {
    const words = this.words;
    let carry = addend as u64;
    for (let i = 0; i < words.length; i++, carry >>= 32) {
      carry += (words[i] as u64) * (factor as u64);
      words[i] = carry as u32;
    }
    if (carry !== 0) words.push(carry as u32);
  }

  /** The other is no greater. */
  subtract(other: Natural): void {
    const words = this.words;
    let carry: i64 = 0;
    for (let i = 0; i < words.length; i++, carry >>= 32) {
      carry += (words[i] as i64) - (i < other.words.length ? (other.words[i] as i64) : 0);
      words[i] = carry as u32;
    }
    while (words.length > 0 && words[words.length - 1] === 0) words.pop();
  }

  isBelow(other: Natural): bool {
    if (this.words.length !== other.words.length) return this.words.length < other.words.length;
    let i = this.words.length - 1;
    while (i >= 0 && this.words[i] === other.words[i]) i--;
    return i >= 0 && this.words[i] < other.words[i];
  }
}
