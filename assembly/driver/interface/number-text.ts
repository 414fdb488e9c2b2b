// Reads a number as the text format spells one. It also takes capitals, and a fraction with no digit before its point.

import { ValueType } from "../../frontend/wasm/module/module";
import { typeName } from "../../frontend/wasm/module/types";
import { quote } from "../../frontend/wasm/module/wording";
import { FailureKind, fail } from "../../support/failure";
import { BINARY32, BINARY64, FloatFormat, nearestFloat } from "./nearest-float";

/** Beyond the exponent of any float, however many digits stand in front of it. */
const HUGE_EXPONENT: i64 = 1 << 40;

/** The bits of an `i32`, `i64`, `f32` or `f64`. Those of 32 bits come sign-extended. */
export function readNumber(text: string, type: ValueType): i64 {
  const reader = new NumberReader(text.toLowerCase());
  const isWide = type === ValueType.I64 || type === ValueType.F64;
  const isInteger = type === ValueType.I32 || type === ValueType.I64;
  const bits = isInteger ? reader.integer(isWide) : reader.float(isWide ? BINARY64 : BINARY32);
  if (reader.isMalformed || !reader.atEnd) {
    const examples = isInteger ? "-7 or 0xff" : "-1.5e3, 0x1p-2, inf or nan";
    fail(FailureKind.Unlinkable, `the argument ${quote(text)} is no ${typeName(type)}, such as ${examples}`);
  } else if (reader.isOutOfRange) {
    fail(FailureKind.Unlinkable, `the argument ${quote(text)} is out of range for an ${typeName(type)}`);
  }
  return isWide ? (bits as i64) : (bits as i32 as i64);
}

class NumberReader {
  isMalformed: bool = false;
  isOutOfRange: bool = false;
  private cursor: i32 = 0;

  constructor(private readonly text: string) {}

  get atEnd(): bool {
    return this.cursor === this.text.length;
  }

  /** Signed or unsigned. */
  integer(isWide: bool): u64 {
    const isNegative = this.acceptSign();
    const allOnes = isWide ? u64.MAX_VALUE : (u32.MAX_VALUE as u64);
    const magnitude = this.magnitude(this.accept("0x") ? 16 : 10, isNegative ? allOnes / 2 + 1 : allOnes);
    return isNegative ? 0 - magnitude : magnitude;
  }

  float(format: FloatFormat): u64 {
    const sign = this.acceptSign() ? format.signBit : 0;
    if (this.accept("inf")) return sign | format.infinity;
    if (!this.accept("nan")) return sign | this.finite(format);
    const payload = this.accept(":0x") ? this.magnitude(16, format.hiddenBit - 1) : format.hiddenBit / 2;
    if (payload === 0) this.isOutOfRange = true;
    return sign | format.infinity | payload;
  }

  private finite(format: FloatFormat): u64 {
    const radix = this.accept("0x") ? 16 : 10;
    const whole = this.digits(radix);
    const fraction: u8[] = this.accept(".") ? this.digits(radix) : [];
    if (whole.length + fraction.length === 0) this.isMalformed = true;
    const exponent = this.accept(radix === 16 ? "p" : "e") ? this.exponent() : 0;
    const bits = nearestFloat(format, whole.concat(fraction), fraction.length, radix, exponent);
    if (bits >= format.infinity) this.isOutOfRange = true;
    return bits;
  }

  private exponent(): i64 {
    const isNegative = this.acceptSign();
    const digits = this.digits(10);
    if (digits.length === 0) this.isMalformed = true;
    let value: i64 = 0;
    for (let i = 0; i < digits.length; i++) value = min(value * 10 + (digits[i] as i64), HUGE_EXPONENT);
    return isNegative ? -value : value;
  }

  private magnitude(radix: i32, limit: u64): u64 {
    const digits = this.digits(radix);
    if (digits.length === 0) this.isMalformed = true;
    let value: u64 = 0;
    for (let i = 0; i < digits.length; i++) {
      if (value > (limit - digits[i]) / (radix as u64)) this.isOutOfRange = true;
      value = value * (radix as u64) + digits[i];
    }
    return value;
  }

  /** Maybe none. An underscore may stand between two. */
  private digits(radix: i32): u8[] {
    const digits: u8[] = [];
    for (let next = this.cursor; this.digitAt(next) < radix; ) {
      digits.push(this.digitAt(next) as u8);
      this.cursor = next + 1;
      next = this.text.charAt(this.cursor) === "_" ? this.cursor + 1 : this.cursor;
    }
    return digits;
  }

  /** 16 or more where there is none. */
  private digitAt(index: i32): i32 {
    const code = this.text.charCodeAt(index);
    if (code >= 0x30 && code <= 0x39) return code - 0x30;
    return code >= 0x61 ? code - 0x61 + 10 : 16;
  }

  /** Returns whether it is a minus. */
  private acceptSign(): bool {
    return !this.accept("+") && this.accept("-");
  }

  private accept(word: string): bool {
    const isNext = this.text.slice(this.cursor, this.cursor + word.length) === word;
    if (isNext) this.cursor += word.length;
    return isNext;
  }
}
