// Value types, as far as the conversion of JavaScript's values needs them.

import type { Address, Bridge } from "./bridge.js";
import { type Signature, ValueType } from "./c-interface.js";
import { toEnum } from "./idl.js";

export interface Type {
  /** A `ValueType`: for a reference, the top of its hierarchy. */
  readonly code: number;
  /** As in assembly/model/abi/type-bits.ts: the exact code, and `NON_NULL`. */
  readonly bits: number;
  /** Of the defined type that it refers to, or 0. */
  readonly record: Address;
}

export const CODE_MASK = 0xff;
export const NON_NULL = 0x100;
/** The two words that the runtime writes for a type. */
export const EXACT_BYTES = 16;

/** `anyfunc` is the standard's name for `funcref`. */
export type TypeName = "i32" | "i64" | "f32" | "f64" | "externref" | "funcref" | "anyfunc";

export const REFERENCE_NAMES: readonly TypeName[] = ["externref", "anyfunc", "funcref"];
export const VALUE_NAMES: readonly TypeName[] = ["i32", "i64", "f32", "f64", ...REFERENCE_NAMES];

const PLAIN_TYPES = new Map<number, Type>(
  Object.values(ValueType).map((code) => [code, { code, bits: code, record: 0 }]),
);

export function plainType(code: number): Type {
  return PLAIN_TYPES.get(code) as Type;
}

export function typeNamed(value: unknown, names: readonly (TypeName | "v128")[], what: string): Type {
  const name = toEnum(value, names, what);
  return plainType(ValueType[name === "anyfunc" ? "funcref" : name]);
}

export function readExactType(bridge: Bridge, at: number, code: number): Type {
  return { code, bits: bridge.wordAt(at), record: bridge.wordAt(at + 8) };
}

/** Whether JavaScript can hold its values. */
export function isPassable(code: number): boolean {
  return code !== ValueType.v128 && code !== ValueType.exnref;
}

export function isCallable({ parameters, results }: Signature): boolean {
  return parameters.every(isPassable) && results.every(isPassable);
}

export function unpassableError(): TypeError {
  return new TypeError("a v128 or an exnref cannot pass between JavaScript and wasm");
}
