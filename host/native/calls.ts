// Calls from JavaScript to a store's functions, and from those to JavaScript.

import type { Address, Bridge } from "./bridge.js";
import { CELL_BYTES } from "./c-interface.js";
import { giveException, takeException } from "./exception.js";
import type { Callback } from "./native-store.js";
import type { ExactSignature } from "./signatures.js";
import type { GuestFunction, StoreState } from "./store-state.js";
import { isTrap } from "./trap.js";
import { isPassable, type Type, unpassableError } from "./types.js";
import { readValue, writeValue } from "./values.js";

/** What JavaScript calls for a function reference. */
export function callerOf(store: StoreState, reference: Address, signature: ExactSignature): GuestFunction {
  if (!canPass(signature)) return () => refuseCall();
  const { parameters, results } = signature;
  const { bridge } = store.native;
  const callee = store.native.api.function_call;
  const bytes = Math.max(parameters.length, results.length) * CELL_BYTES;
  return (...values) => {
    const { top } = bridge;
    const cells = top - bytes;
    bridge.top = cells;
    try {
      for (let i = 0; i < parameters.length; i++) {
        writeValue(store, bridge, parameters[i] as Type, cells + i * CELL_BYTES, values[i]);
      }
      if (!store.native.run(callee, reference, bridge.stackAddress + cells)) throw takeException(store);
      if (results.length > 1) return readValues(store, bridge, results, cells);
      return results.length === 0 ? undefined : readValue(store, bridge, (results[0] as Type).code, cells);
    } finally {
      bridge.top = top;
    }
  };
}

/** What a guest calls for a JavaScript function. */
export function callbackFor(store: StoreState, target: GuestFunction, signature: ExactSignature): Callback {
  const { parameters, results } = signature;
  const { bridge } = store.native;
  const isCallable = canPass(signature);
  return (cells) => {
    try {
      if (!isCallable) refuseCall();
      const result = target(...readValues(store, bridge, parameters, cells));
      if (results.length === 1) writeValue(store, bridge, results[0] as Type, cells, result);
      else if (results.length > 1) writeResults(store, bridge, results, cells, result);
      return true;
    } catch (error) {
      // No guest catches a trap, even one that has passed through JavaScript.
      if (isTrap(error) || !giveException(store, error)) throw error;
      return false;
    }
  };
}

function canPass({ parameters, results }: ExactSignature): boolean {
  return [...parameters, ...results].every(({ code }) => isPassable(code));
}

function refuseCall(): never {
  throw unpassableError();
}

function readValues(store: StoreState, bridge: Bridge, types: Type[], cells: number): unknown[] {
  const values = new Array<unknown>(types.length);
  for (let i = 0; i < types.length; i++) {
    values[i] = readValue(store, bridge, (types[i] as Type).code, cells + i * CELL_BYTES);
  }
  return values;
}

function writeResults(store: StoreState, bridge: Bridge, types: Type[], cells: number, result: unknown): void {
  const values = [...(result as Iterable<unknown>)];
  if (values.length !== types.length)
    throw new TypeError(`an import gave ${values.length} results for ${types.length}`);
  for (const [i, type] of types.entries()) writeValue(store, bridge, type, cells + i * CELL_BYTES, values[i]);
}
