// What tables, memories, globals and tags share.

import type { Address } from "./bridge.js";
import { CELL_BYTES, type ExternalType, type Kind, TYPE_BYTES, writeType } from "./c-interface.js";
import { toEnum, toUnsigned } from "./idl.js";
import type { StoreState } from "./store-state.js";
import { EXACT_BYTES, plainType, readExactType, type Type } from "./types.js";
import { writeValue } from "./values.js";

export interface Sizes {
  initial: number | bigint;
  maximum?: number | bigint;
  /** With `i64`, sizes and indices are BigInts. */
  address?: "i32" | "i64";
}

type NewType = Partial<ExternalType> & { kind: Kind };

/** What the import of a table, memory, global or tag needs of its object. */
export interface Importable {
  readonly kind: Kind;
  /** The store that an importer has to share, if it has one so far. */
  readonly store: StoreState | undefined;
  /** Its `gyre_extern` in the importer's store. */
  addressIn(store: StoreState): Address;
}

export const importables: WeakMap<object, Importable> = new WeakMap();

/** A `gyre_extern`. The constructors of the public classes take one in place of a descriptor. */
export class Item implements Importable {
  readonly kind: Kind;
  /** Its identity. */
  readonly record: Address;

  constructor(
    readonly store: StoreState,
    readonly address: Address,
    readonly type: NewType,
  ) {
    this.kind = type.kind;
    this.record = store.native.call(store.native.api.extern_address, address);
  }

  /** `initial` is a global's value or a table's elements'. With none, they are zero. */
  static create(store: StoreState, type: NewType, initial?: { type: Type; value: unknown }): Item {
    const { bridge } = store.native;
    return bridge.withRecord(TYPE_BYTES + 2 * CELL_BYTES, (at) => {
      const [cell, result] = [at + TYPE_BYTES, at + TYPE_BYTES + CELL_BYTES];
      writeType(bridge, at, type);
      if (initial) writeValue(store, bridge, initial.type, cell, initial.value);
      const [{ native }, start] = [store, bridge.stackAddress];
      native.attempt(native.api.extern_create, native.address, start + at, start + cell, start + result);
      return new Item(store, bridge.wordAt(result), type);
    });
  }

  addressIn(): Address {
    return this.address;
  }

  /** Makes `object` stand for this in JavaScript. */
  bind(object: object): this {
    importables.set(object, this);
    this.store.objects.set(this.record, object);
    return this;
  }

  /** Of a global or a table's elements. A narrow tag has only the record of its signature. */
  exactType(): Type {
    const { native } = this.store;
    const { bridge } = native;
    if (!this.type.isNarrow) return plainType(this.type.valueType as number);
    return bridge.withRecord(EXACT_BYTES, (at) => {
      native.call(native.api.js_exact_extern, this.address, bridge.stackAddress + at);
      return readExactType(bridge, at, this.type.valueType as number);
    });
  }

  /** A size or an index that JavaScript gives. One that a number cannot hold is too large however it is rounded. */
  toCount(value: unknown, what: string): number {
    return Math.min(Number(toUnsigned(value, this.type.is64Bit === true, what)), Number.MAX_SAFE_INTEGER);
  }

  /** A size or an index as JavaScript sees it. */
  sized(count: number): number | bigint {
    return this.type.is64Bit ? BigInt(count) : count;
  }
}

export function is64Bit(address: unknown): boolean {
  return address !== undefined && toEnum(address, ["i32", "i64"], "address") === "i64";
}

export function readLimits(
  sizes: Partial<Sizes>,
  is64Bit: boolean,
): Pick<ExternalType, "is64Bit" | "minimum" | "maximum"> {
  const minimum = toUnsigned(sizes.initial, is64Bit, "initial");
  const givenMaximum = sizes.maximum;
  const maximum = givenMaximum === undefined ? undefined : toUnsigned(givenMaximum, is64Bit, "maximum");
  if (maximum !== undefined && minimum > maximum) throw new RangeError("the initial size is above the maximum");
  return { is64Bit, minimum, maximum };
}
