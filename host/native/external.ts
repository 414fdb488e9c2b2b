// What tables, memories, globals and tags share.

import type { Address } from "./bridge.js";
import { CELL_BYTES, type ExternalType, type Kind, TYPE_BYTES, ValueType, writeType } from "./c-interface.js";
import type { StoreState } from "./store.js";

/** `anyfunc` is the standard's name for `funcref`. */
export type TypeName = "i32" | "i64" | "f32" | "f64" | "externref" | "funcref" | "anyfunc";

export interface Sizes {
  initial: number | bigint;
  maximum?: number | bigint;
  /** With `i64`, sizes and indices are BigInts. */
  address?: "i32" | "i64";
}

type NewType = Partial<ExternalType> & { kind: Kind };

const owners = new WeakMap<object, StoreState>();

/** A `gyre_extern`. The constructors of the public classes take one in place of a descriptor. */
export class Item {
  /** Its identity. */
  readonly record: Address;

  constructor(
    readonly store: StoreState,
    readonly address: Address,
    readonly type: NewType,
  ) {
    this.record = store.native.call(store.native.api.extern_address, address);
  }

  /** `initial` is a global's value or a table's elements'. */
  static create(store: StoreState, type: NewType, initial?: unknown): Item {
    const { api, bridge, address } = store.native;
    return bridge.withRecord(TYPE_BYTES + 2 * CELL_BYTES, (at) => {
      const [cell, result] = [at + TYPE_BYTES, at + TYPE_BYTES + CELL_BYTES];
      writeType(bridge, at, type);
      if (type.valueType && (initial !== undefined || type.valueType === ValueType.externref)) {
        store.values.write(type.valueType, cell, initial);
      }
      const start = bridge.stackAddress;
      store.native.attempt(api.extern_create, address, start + at, type.valueType ? start + cell : 0, start + result);
      return new Item(store, bridge.wordAt(result), type);
    });
  }

  /** Makes `object` stand for this in JavaScript. */
  bind(object: object): this {
    owners.set(object, this.store);
    this.store.objects.set(this.record, object);
    this.store.items.set(object, this.address);
    return this;
  }

  /** A size or an index as JavaScript sees it. */
  sized(count: number): number | bigint {
    return this.type.is64Bit ? BigInt(count) : count;
  }
}

export function ownerOf(value: unknown): StoreState | undefined {
  return owners.get(value as object);
}

export function typeNamed(name: TypeName): number {
  const key = name === "anyfunc" ? "funcref" : name;
  if (!Object.hasOwn(ValueType, key)) throw new TypeError(`there is no type ${key}`);
  return ValueType[key];
}

export function typeOfSizes({ initial, maximum, address }: Sizes): Partial<ExternalType> {
  const type = {
    is64Bit: address === "i64",
    minimum: toCount(initial),
    maximum: maximum === undefined ? undefined : toCount(maximum),
  };
  if (type.minimum > (type.maximum ?? Infinity)) throw new RangeError("the initial size is above the maximum");
  return type;
}

export function toCount(value: number | bigint): number {
  const count = Math.trunc(Number(value));
  if (!(count >= 0 && count <= Number.MAX_SAFE_INTEGER)) throw new TypeError(`${value} is no size or index`);
  return count;
}
