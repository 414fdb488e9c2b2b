// The exact types of a function's parameters and results, and what they allow.

import type { Address } from "./bridge.js";
import type { Signature } from "./c-interface.js";
import type { NativeStore } from "./native-store.js";
import { EXACT_BYTES, isCallable, plainType, readExactType, type Type } from "./types.js";

export interface ExactSignature {
  parameters: Type[];
  results: Type[];
}

/** `record` is the type's in the store. Only a narrow signature needs it. */
export function exactSignature(store: NativeStore, signature: Signature, record: Address): ExactSignature {
  const [parameters, results] = [[...signature.parameters], [...signature.results]];
  if (!signature.isNarrow) return { parameters: parameters.map(plainType), results: results.map(plainType) };
  const { api, bridge } = store;
  const codes = [...parameters, ...results];
  const types = bridge.withRecord(codes.length * EXACT_BYTES, (at) => {
    store.call(api.js_exact_signature, record, bridge.stackAddress + at);
    return codes.map((code, i) => readExactType(bridge, at + i * EXACT_BYTES, code));
  });
  return { parameters: types.slice(0, parameters.length), results: types.slice(parameters.length) };
}

/** Whether the codes say all about the type, and JavaScript can pass its calls on. */
export function isPlain(store: NativeStore, signature: Signature, record: Address): boolean {
  const { api, bridge } = store;
  const bytes = (signature.parameters.length + signature.results.length) * EXACT_BYTES;
  if (signature.isNarrow || !isCallable(signature)) return false;
  return bridge.withRecord(bytes, (at) => store.call(api.js_exact_signature, record, bridge.stackAddress + at) !== 0);
}

export function keyOf({ parameters, results }: Signature): string {
  return `${parameters}:${results}`;
}
