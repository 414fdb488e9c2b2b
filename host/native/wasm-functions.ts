// Tells wasm's functions from JavaScript's: only the former can be references. They are Gyre's or the engine's.

import { engine } from "../engine.js";
import type { Address } from "./bridge.js";
import type { Signature } from "./c-interface.js";
import type { GuestFunction, StoreState } from "./store-state.js";

export interface NativeFunction {
  readonly store: StoreState;
  readonly reference: Address;
  readonly signature: Signature;
}

export const nativeFunctions: WeakMap<object, NativeFunction> = new WeakMap();

/** Refuses all but the engine's wasm functions. */
const touchstone = new engine.Table({ element: "anyfunc", initial: 1 });

export function isEngineFunction(value: unknown): value is GuestFunction {
  // Most imports are spared the cost of an exception.
  if (typeof value !== "function" || !Function.prototype.toString.call(value).endsWith("[native code] }")) return false;
  try {
    touchstone.set(0, value);
    touchstone.set(0, null);
    return true;
  } catch (error) {
    if (error instanceof TypeError) return false;
    throw error;
  }
}

export function demandWasmFunction(value: unknown): void {
  if (nativeFunctions.has(value as object) || isEngineFunction(value)) return;
  throw new TypeError("a funcref must be null, or a function that a wasm module exports");
}
