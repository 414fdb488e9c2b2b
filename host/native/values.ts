// Moves values between JavaScript and a store's cells, by the conversions of the standard's JavaScript interface.

import type { Bridge } from "./bridge.js";
import { ValueType } from "./c-interface.js";
import { GUEST_TAG } from "./guest-objects.js";
import type { StoreState } from "./store-state.js";
import { CODE_MASK, NON_NULL, type Type, unpassableError } from "./types.js";
import { demandWasmFunction } from "./wasm-functions.js";

// V8 folds a module's own constants into its code, but loads an import at each use.
const { i32, i64, f32, f64, v128, funcref, externref, exnref } = ValueType;
const EQ = 0x6d;
const I31 = 0x6c;
/** This code and those above it, up to the numbers', are types with no value but null. */
const NONE = 0x71;

/** The store of each opaque object, which that keeps alive. */
const homes = new WeakMap<object, StoreState>();

/** `at` is an offset in the guests' stack. A typed array converts as the standard says, or throws. */
export function writeValue(store: StoreState, bridge: Bridge, type: Type, at: number, value: unknown): void {
  const { code } = type;
  if (code === i32) bridge.i32[at >> 2] = value as number;
  else if (code === f64) bridge.f64[at >> 3] = value as number;
  else if (code === i64) bridge.i64[at >> 3] = value as bigint;
  else if (code === f32) bridge.f32[at >> 2] = value as number;
  else writeReference(store, bridge, type, at, value);
}

export function readValue(store: StoreState, bridge: Bridge, code: number, at: number): unknown {
  if (code === i32) return bridge.i32[at >> 2];
  if (code === f64) return bridge.f64[at >> 3];
  if (code === i64) return bridge.i64[at >> 3];
  if (code === f32) return bridge.f32[at >> 2];
  if (code === v128 || code === exnref) throw unpassableError();
  return readReference(store, bridge, code, at);
}

/** Each reference that has left the store is read once. It takes an `exnref` too, as an opaque object. */
export function readReference(store: StoreState, bridge: Bridge, code: number, at: number): unknown {
  if (bridge.i32[(at >> 2) + 1] === GUEST_TAG) {
    const bits = bridge.i32[at >> 2] as number;
    return bits & 1 ? bits >> 1 : store.guestObjects.take(bits >>> 0, () => newOpaqueObject(store));
  }
  const reference = bridge.wordAt(at);
  if (reference === 0) return null;
  return code === funcref ? store.converter.functionAt(store, reference) : store.handles.get(reference);
}

function newOpaqueObject(store: StoreState): object {
  const object: object = Object.freeze(Object.create(null));
  homes.set(object, store);
  return object;
}

/** The cell must be in the store or on the stack before the next is written. */
export function writeReference(store: StoreState, bridge: Bridge, type: Type, at: number, value: unknown): void {
  const bits = type.code === funcref ? undefined : bitsOfGuestValue(store, type, value);
  if (bits === undefined) {
    bridge.setWord(at, toHostReference(store, type, value));
  } else {
    bridge.i32[at >> 2] = bits;
    bridge.i32[(at >> 2) + 1] = GUEST_TAG;
  }
}

/** For an `i31` or an object. One of a store that cannot join this one is to an `externref` like any other value. */
function bitsOfGuestValue(store: StoreState, type: Type, value: unknown): number | undefined {
  if (isI31(value)) {
    checkReference(type, value);
    return (value << 1) | 1;
  }
  const home = homes.get(value as object);
  if (!home) return undefined;
  if (home.native.isDisposed || !store.merge(home)) {
    if (type.code === externref && !isNull(type)) return undefined;
    throw new TypeError("the object cannot leave its Store");
  }
  const bits = store.guestObjects.bitsOf(value as object);
  const { api, address } = store.native;
  const exactCode = type.bits & CODE_MASK;
  const isAny = type.record === 0 && exactCode === type.code;
  if (isAny || store.native.call(api.js_object_has_type, address, bits, exactCode, type.record)) return bits;
  throw new TypeError("the object is not of the reference's type");
}

function isI31(value: unknown): value is number {
  return typeof value === "number" && Object.is(value, (value << 1) >> 1);
}

/** Whether the type has no value but null. */
function isNull({ bits }: Type): boolean {
  return (bits & CODE_MASK) >= NONE;
}

function toHostReference(store: StoreState, type: Type, value: unknown): number {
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

/** The value as it would come back from wasm. This needs no store, and so does not check the type of a function or an object. */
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
  } else if ((record !== 0 || exactCode !== code) && !homes.has(value as object)) {
    if (!isI31(value) || (exactCode !== EQ && exactCode !== I31))
      throw new TypeError("the value is not of the reference's type");
  }
}
