// Moves values between JavaScript and a store's cells, by the conversions of the standard's JavaScript interface.

import type { Bridge } from "./bridge.js";
import { ValueType } from "./c-interface.js";
import type { StoreState } from "./store-state.js";
import { CODE_MASK, NON_NULL, type Type, unpassableError } from "./types.js";
import { demandWasmFunction } from "./wasm-functions.js";

// V8 folds a module's own constants into its code, but loads an import at each use.
const { i32, i64, f32, f64, v128, funcref, externref, exnref } = ValueType;
const EQ = 0x6d;
const I31 = 0x6c;
/** This code and those above it, up to the numbers', are types with no value but null. */
const NONE = 0x71;

/** `at` is an offset in the guests' stack. A typed array converts as the standard says, or throws. */
export function writeValue(store: StoreState, bridge: Bridge, type: Type, at: number, value: unknown): void {
  const { code } = type;
  if (code === i32) bridge.i32[at >> 2] = value as number;
  else if (code === f64) bridge.f64[at >> 3] = value as number;
  else if (code === i64) bridge.i64[at >> 3] = value as bigint;
  else if (code === f32) bridge.f32[at >> 2] = value as number;
  else bridge.setWord(at, toReference(store, type, value));
}

export function readValue(store: StoreState, bridge: Bridge, code: number, at: number): unknown {
  if (code === i32) return bridge.i32[at >> 2];
  if (code === f64) return bridge.f64[at >> 3];
  if (code === i64) return bridge.i64[at >> 3];
  if (code === f32) return bridge.f32[at >> 2];
  if (code === v128 || code === exnref) throw unpassableError();
  const reference = bridge.wordAt(at);
  if (reference === 0) return null;
  return code === funcref ? store.converter.functionAt(store, reference) : store.handles.get(reference);
}

/** Put it in the store or on the stack before the next is made. */
export function toReference(store: StoreState, type: Type, value: unknown): number {
  checkReference(type, value);
  if (value === null) return 0;
  if (type.code !== funcref) {
    store.handles.collectIfDue();
    return store.handles.add(value);
  }
  const reference = store.converter.referenceTo(store, value);
  const { native } = store;
  if (type.record === 0 || native.call(native.api.js_function_has_type, reference, type.record)) return reference;
  throw new TypeError("the function is not of the reference's type");
}

/** The value as it would come back from wasm. This needs no store, and so does not check a function's type. */
export function coerce(type: Type, value: unknown): unknown {
  if (type.code === i32) return +(value as number) | 0;
  if (type.code === f64) return +(value as number);
  if (type.code === i64) return BigInt.asIntN(64, value as bigint);
  if (type.code === f32) return Math.fround(value as number);
  checkReference(type, value);
  return value;
}

/** For a value that was left out. */
export function defaultValue({ code }: Type): unknown {
  if (code === externref) return undefined;
  if (code === i64) return 0n;
  return code >= f64 ? 0 : null;
}

function checkReference({ code, bits, record }: Type, value: unknown): void {
  if (code === v128 || code === exnref) throw unpassableError();
  const exactCode = bits & CODE_MASK;
  if (value === null) {
    if (bits & NON_NULL) throw new TypeError("the reference cannot be null");
  } else if (exactCode >= NONE) {
    throw new TypeError("the reference must be null");
  } else if (code === funcref) {
    demandWasmFunction(value);
  } else if (record !== 0 || exactCode !== code) {
    const isI31 = typeof value === "number" && value === (value << 1) >> 1;
    if (!isI31 || (exactCode !== EQ && exactCode !== I31))
      throw new TypeError("the value is not of the reference's type");
  }
}
