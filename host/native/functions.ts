// Function references in JavaScript. Each has one function object, and each wasm function has a reference in any store:
// one from elsewhere gets a proxy, which calls it through JavaScript.

import type { Address } from "./bridge.js";
import { IMPORT_BYTES, ImportField, readType, type Signature, TYPE_BYTES, ValueType } from "./c-interface.js";
import { callbackFor, callerOf } from "./calls.js";
import { Code } from "./code.js";
import { compileAndMapNow } from "./compiler.js";
import { findSignature } from "./engine-functions.js";
import type { NativeStore } from "./native-store.js";
import { relayModule } from "./relay-module.js";
import { type ExactSignature, exactSignature, isPlain, keyOf } from "./signatures.js";
import type { GuestFunction, StoreState } from "./store-state.js";
import { type NativeFunction, nativeFunctions } from "./wasm-functions.js";

/** Its code, that code's first argument, and its type. */
const FUNCTION_RECORD_BYTES = 24;
/** For the proxy of a function whose type is not known yet. No function that JavaScript can call has it. */
const UNKNOWN_SIGNATURE: Signature = {
  parameters: Uint8Array.of(ValueType.v128),
  results: new Uint8Array(0),
  isNarrow: false,
};

/** By signature. They are never released. */
const relays = new Map<string, Code>();

function describe(store: NativeStore, reference: Address): { identity: string; type: Address; index: number } {
  const { api, bridge } = store;
  return bridge.withRecord(32, (at) => {
    store.call(api.js_describe_function, store.address, reference, bridge.callbackAddress, bridge.stackAddress + at);
    const identity = `${bridge.wordAt(at)} ${bridge.wordAt(at + 8)}`;
    return { identity, type: bridge.wordAt(at + 16), index: bridge.wordAt(at + 24) };
  });
}

/** `declared` saves asking for the signature. An import may have a subtype of it, which only a narrow one can show. */
export function functionAt(store: StoreState, reference: Address, declared?: Signature): GuestFunction {
  const known = store.objects.get(reference);
  if (known) return known as GuestFunction;
  const { native } = store;
  const { identity, type, index } = describe(native, reference);
  let found = store.functionsByIdentity.get(identity);
  if (!found) {
    const isExact = declared && [...declared.parameters, ...declared.results].every((code) => code >= ValueType.v128);
    const signature = isExact ? declared : signatureAt(native, reference);
    found = callerOf(store, reference, exactSignature(native, signature, type));
    Object.defineProperties(found, { length: { value: signature.parameters.length }, name: { value: `${index}` } });
    nativeFunctions.set(found, { store, reference, signature });
    store.functionsByIdentity.set(identity, found);
  }
  store.objects.set(reference, found);
  return found;
}

function signatureAt(store: NativeStore, reference: Address): Signature {
  const { api, bridge } = store;
  return bridge.withRecord(TYPE_BYTES, (at) => {
    store.call(api.function_type, reference, bridge.stackAddress + at);
    return readType(bridge, at);
  });
}

/** Whether a proxy can stand for it in another store. If not, the stores have to merge. */
export function allowsProxy({ store, reference, signature }: NativeFunction): boolean {
  return isPlain(store.native, signature, describe(store.native, reference).type);
}

/** `value` is a wasm function. */
export function referenceTo(store: StoreState, value: unknown): Address {
  const target = value as GuestFunction;
  const native = nativeFunctions.get(target);
  if (native?.store.is(store)) return native.reference;
  const proxy = store.proxies.get(target);
  if (proxy !== undefined) return proxy;
  if (native && !allowsProxy(native)) {
    if (!store.merge(native.store)) throw new TypeError("a function of this type cannot leave its Store");
    settleUntyped(store);
    return native.reference;
  }
  const signature = native?.signature ?? findSignature(target, store.native.codes);
  if (!signature) store.untyped.add(target);
  const reference = createProxy(store, target, signature ?? UNKNOWN_SIGNATURE);
  store.proxies.set(target, reference);
  return reference;
}

/** Once a store has new modules, gives those of the engine's functions their types that they could call. */
export function settleUntyped(store: StoreState): void {
  const { bridge, codes } = store.native;
  for (const target of store.untyped) {
    const signature = findSignature(target, codes);
    if (!signature) continue;
    const record = bridge.read(createProxy(store, target, signature), FUNCTION_RECORD_BYTES);
    for (const [reference, object] of store.objects) if (object === target) bridge.write(reference, record);
    store.untyped.delete(target);
  }
}

/** Fills in a `gyre_import`. */
export function bindCallback(store: StoreState, at: number, target: GuestFunction, signature: ExactSignature): void {
  const { bridge } = store.native;
  bridge.setWord(at + ImportField.untyped, bridge.callbackAddress);
  bridge.setWord(at + ImportField.user, store.native.addCallback(callbackFor(store, target, signature)));
}

function createProxy(store: StoreState, target: GuestFunction, signature: Signature): Address {
  const { native } = store;
  const { bridge } = native;
  // A store with a timeout takes no other code.
  const code =
    relays.get(keyOf(signature)) ?? new Code(compileAndMapNow(relayModule(signature), { interruptible: true }));
  relays.set(keyOf(signature), code);
  native.admit(code);
  const instance = bridge.withRecord(IMPORT_BYTES + 8, (at) => {
    bindCallback(store, at, target, exactSignature(native, signature, 0));
    native.run(code.api.instance_create, bridge.stackAddress + at, 0, bridge.stackAddress + at + IMPORT_BYTES);
    return bridge.wordAt(at + IMPORT_BYTES);
  });
  const reference = native.call(code.api.extern_address, native.call(code.api.instance_export, instance, 0));
  store.objects.set(reference, target);
  store.functionsByIdentity.set(describe(native, reference).identity, target);
  return reference;
}
