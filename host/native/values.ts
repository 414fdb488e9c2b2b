// Moves values between JavaScript and a store's cells, by the conversions of the standard's JavaScript interface.

import type { Address, Bridge } from "./bridge.js";
import { CELL_BYTES, type ExternalType, readType, TYPE_BYTES, ValueType } from "./c-interface.js";
import type { NativeStore } from "./native-store.js";

export type GuestFunction = (...values: unknown[]) => unknown;

/** A `Map` takes -0 for 0. */
const MINUS_ZERO = Symbol("-0");

/** No value converts to this type. */
const UNWRITABLE = 0;

/** The type to write one of `owner`'s values as. Nothing here could check a reference against a narrower type. */
export function writable(code: number, owner: Partial<ExternalType>): number {
  return owner.isNarrow && code < ValueType.v128 ? UNWRITABLE : code;
}

export class Values {
  private readonly bridge: Bridge;
  /** An externref is an index here. A guest drops one without a word, so each lasts as long as the store. */
  private readonly externals: unknown[] = [null];
  private readonly externalIndices = new Map<unknown, number>([[null, 0]]);
  private readonly functions = new Map<Address, GuestFunction>();
  private readonly functionAddresses = new Map<unknown, Address>([[null, 0]]);

  constructor(private readonly store: NativeStore) {
    this.bridge = store.bridge;
  }

  /** `at` is an offset in the guests' stack. A typed array converts as the standard says, or throws. */
  write(type: number, at: number, value: unknown): void {
    const { bridge } = this;
    if (type === ValueType.i32) bridge.i32[at >> 2] = value as number;
    else if (type === ValueType.f64) bridge.f64[at >> 3] = value as number;
    else if (type === ValueType.i64) bridge.i64[at >> 3] = value as bigint;
    else if (type === ValueType.f32) bridge.f32[at >> 2] = value as number;
    else bridge.setWord(at, this.referenceTo(type, value));
  }

  read(type: number, at: number): unknown {
    const { bridge } = this;
    if (type === ValueType.i32) return bridge.i32[at >> 2];
    if (type === ValueType.f64) return bridge.f64[at >> 3];
    if (type === ValueType.i64) return bridge.i64[at >> 3];
    if (type === ValueType.f32) return bridge.f32[at >> 2];
    const reference = bridge.wordAt(at);
    if (type === ValueType.externref) return this.externals[reference];
    if (type === ValueType.funcref) return reference === 0 ? null : this.functionAt(reference);
    throw noConversion();
  }

  referenceTo(type: number, value: unknown): number {
    if (type === ValueType.externref) return this.indexOfExternal(value);
    if (type !== ValueType.funcref) throw noConversion();
    const address = this.functionAddresses.get(value);
    if (address === undefined) throw new TypeError("a funcref must be null, or a wasm function of the same store");
    return address;
  }

  /** The same function for the same reference. */
  functionAt(reference: Address, knownType?: ExternalType): GuestFunction {
    let found = this.functions.get(reference);
    if (!found) {
      found = this.wrap(reference, knownType ?? this.typeOfFunction(reference));
      this.functions.set(reference, found);
      this.functionAddresses.set(found, reference);
    }
    return found;
  }

  /** What a guest calls for a JavaScript function. */
  callbackFor(target: GuestFunction, type: ExternalType): (cells: number) => void {
    const { parameters } = type;
    const results = type.results.map((code) => writable(code, type));
    return (cells) => {
      const values = new Array<unknown>(parameters.length);
      for (let i = 0; i < values.length; i++) values[i] = this.read(parameters[i] as number, cells + i * CELL_BYTES);
      const result = target(...values);
      if (results.length === 1) this.write(results[0] as number, cells, result);
      else if (results.length > 1) this.writeResults(results, cells, [...(result as Iterable<unknown>)]);
    };
  }

  private wrap(reference: Address, type: ExternalType): GuestFunction {
    const parameters = type.parameters.map((code) => writable(code, type));
    const { results } = type;
    const { bridge, store } = this;
    const bytes = Math.max(parameters.length, results.length) * CELL_BYTES;
    const callee = store.api.function_call;
    const wrapper: GuestFunction = (...values) => {
      const { top } = bridge;
      const cells = top - bytes;
      bridge.top = cells;
      try {
        for (let i = 0; i < parameters.length; i++)
          this.write(parameters[i] as number, cells + i * CELL_BYTES, values[i]);
        store.run(callee, store.address, reference, bridge.stackAddress + cells);
        if (results.length > 1) return this.readResults(results, cells);
        return results.length === 0 ? undefined : this.read(results[0] as number, cells);
      } finally {
        bridge.top = top;
      }
    };
    return Object.defineProperty(wrapper, "length", { value: parameters.length });
  }

  private readResults(types: Uint8Array, cells: number): unknown[] {
    return Array.from(types, (type, i) => this.read(type, cells + i * CELL_BYTES));
  }

  private writeResults(types: Uint8Array, cells: number, values: unknown[]): void {
    if (values.length !== types.length)
      throw new TypeError(`an import gave ${values.length} results for ${types.length}`);
    for (let i = 0; i < types.length; i++) this.write(types[i] as number, cells + i * CELL_BYTES, values[i]);
  }

  private typeOfFunction(reference: Address): ExternalType {
    const { bridge, store } = this;
    return bridge.withRecord(TYPE_BYTES, (at) => {
      store.call(store.api.function_type, reference, bridge.stackAddress + at);
      return readType(bridge, at);
    });
  }

  private indexOfExternal(value: unknown): number {
    const key = Object.is(value, -0) ? MINUS_ZERO : value;
    let index = this.externalIndices.get(key);
    if (index === undefined) {
      index = this.externals.push(value) - 1;
      this.externalIndices.set(key, index);
    }
    return index;
  }
}

function noConversion(): TypeError {
  return new TypeError("only numbers, and a plain funcref or externref, can pass between JavaScript and native code");
}
