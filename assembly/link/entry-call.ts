// The call that an executable makes in place of `_start`: its export, and its arguments as they were spelled.

import { Options } from "../options";
import { FailureKind, fail, hasFailed } from "../support/failure";
import { ExternalKind, Module, NO_INDEX, ValueType } from "../wasm/module";
import { EntryCall } from "../wasm/thunks";
import { typeName } from "../wasm/types";
import { describeType, quote } from "./wording";

export const REACTOR_ENTRY: string = "_initialize";

const ZERO: i32 = 0x30;
const QUIET_NAN_32: i64 = 0x7fc0_0000;
const QUIET_NAN_64: i64 = 0x7ff8_0000_0000_0000;

/** The options name an entry. Null on failure. */
export function resolveEntryCall(module: Module, options: Options): EntryCall | null {
  const name = options.entry!;
  const callee = module.findExport(name, ExternalKind.Function);
  if (callee === NO_INDEX) return refuseCall(name, "the module exports no such function");
  const type = module.typeOfFunction(callee);
  const texts = options.entryArguments;
  if (!areNumbers(type.parameters) || !areNumbers(type.results)) {
    return refuseCall(name, `it has the type ${describeType(type, 0)}, and only numbers can be passed and printed`);
  }
  if (texts.length < type.parameters.length) {
    return refuseCall(name, `it has the type ${describeType(type, 0)}; give it an argument for each parameter`);
  }
  const initializer = name === REACTOR_ENTRY ? NO_INDEX : module.findExport(REACTOR_ENTRY, ExternalKind.Function);
  if (initializer !== NO_INDEX && describeType(module.typeOfFunction(initializer), 0) !== "() -> ()") {
    return refuseCall(name, `${quote(REACTOR_ENTRY)} must have no parameters and no results`);
  }
  const bits: i64[] = [];
  for (let i = 0; i < type.parameters.length; i++) {
    const parameter = type.parameters[i];
    bits.push(parameter >= ValueType.I64 ? integerBits(texts[i], parameter) : floatBits(texts[i], parameter));
  }
  return hasFailed() ? null : new EntryCall(initializer, callee, bits);
}

function refuseCall(name: string, reason: string): EntryCall | null {
  fail(FailureKind.Unlinkable, `cannot invoke ${quote(name)}: ${reason}`);
  return null;
}

function refuseArgument(text: string, type: ValueType): i64 {
  fail(FailureKind.Unlinkable, `the argument ${quote(text)} is no decimal ${typeName(type)}`);
  return 0;
}

function areNumbers(types: StaticArray<ValueType>): bool {
  return types.every((type: ValueType): bool => type >= ValueType.F64 && type <= ValueType.I32);
}

/** Signed or unsigned. */
function integerBits(text: string, type: ValueType): i64 {
  const digits = withoutSign(text);
  const isNegative = text.startsWith("-");
  const allOnes = type === ValueType.I32 ? (u32.MAX_VALUE as u64) : u64.MAX_VALUE;
  const limit = isNegative ? allOnes / 2 + 1 : allOnes;
  if (!isDigits(digits)) return refuseArgument(text, type);
  let magnitude: u64 = 0;
  for (let i = 0; i < digits.length; i++) {
    const digit = (digits.charCodeAt(i) - ZERO) as u64;
    if (magnitude > (limit - digit) / 10) return refuseArgument(text, type);
    magnitude = magnitude * 10 + digit;
  }
  return isNegative ? -(magnitude as i64) : (magnitude as i64);
}

function floatBits(text: string, type: ValueType): i64 {
  const unsigned = withoutSign(text).toLowerCase();
  if (unsigned === "nan") return type === ValueType.F32 ? QUIET_NAN_32 : QUIET_NAN_64;
  const parts = unsigned.split("e");
  const hasGoodExponent = parts.length === 1 || (parts.length === 2 && isDigits(withoutSign(parts[1])));
  if (unsigned !== "inf" && !(hasGoodExponent && isDigits(parts[0].replace(".", ""))))
    return refuseArgument(text, type);
  const magnitude = unsigned === "inf" ? Infinity : parseFloat(unsigned);
  const value = text.startsWith("-") ? -magnitude : magnitude;
  return type === ValueType.F32 ? (reinterpret<i32>(value as f32) as i64) : reinterpret<i64>(value);
}

function withoutSign(text: string): string {
  return text.startsWith("-") || text.startsWith("+") ? text.slice(1) : text;
}

function isDigits(text: string): bool {
  for (let i = 0; i < text.length; i++) if (((text.charCodeAt(i) - ZERO) as u32) > 9) return false;
  return text.length > 0;
}
