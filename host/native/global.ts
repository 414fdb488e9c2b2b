import type { Address } from "./bridge.js";
import { CELL_BYTES } from "./c-interface.js";
import { defineInterface, toDictionary } from "./idl.js";
import { type Importable, Item, importables } from "./item.js";
import { type Store, stateOf } from "./store.js";
import type { StoreState } from "./store-state.js";
import { isPassable, type Type, type TypeName, typeNamed, unpassableError, VALUE_NAMES } from "./types.js";
import { coerce, defaultValue, readValue, writeValue } from "./values.js";

export interface GlobalDescriptor {
  value: TypeName;
  mutable?: boolean;
}

export class Global {
  readonly #cell: Cell;

  constructor(descriptor: GlobalDescriptor, value?: unknown, store?: Store);
  constructor(from: GlobalDescriptor | Item, value?: unknown, store?: Store) {
    if (from instanceof Item) {
      this.#cell = new Cell(this, from.exactType(), from.type.isMutable === true, undefined, from.bind(this));
    } else {
      const descriptor = toDictionary(from, "a global's descriptor");
      const isMutable = Boolean(descriptor.mutable);
      const type = typeNamed(descriptor.value, VALUE_NAMES, "a global's value");
      this.#cell = new Cell(this, type, isMutable, coerce(type, value === undefined ? defaultValue(type) : value));
      if (store !== undefined) this.#cell.settle(stateOf(store));
    }
    importables.set(this, this.#cell);
  }

  get value(): unknown {
    return this.#cell.read();
  }

  set value(value: unknown) {
    this.#cell.write(value);
  }

  valueOf(): unknown {
    return this.#cell.read();
  }
}
defineInterface(Global, { constructor: 1 });

/** A global with no store keeps its value in JavaScript. The first importer gets a mutable one, and all get copies of another. */
class Cell implements Importable {
  readonly kind = "global";

  constructor(
    private readonly global: Global,
    private readonly type: Type,
    private readonly isMutable: boolean,
    private value: unknown,
    private item?: Item,
  ) {}

  get store(): StoreState | undefined {
    return this.item?.store;
  }

  addressIn(store: StoreState): Address {
    if (!this.item && this.isMutable) this.settle(store);
    return (this.item ?? this.copyTo(store)).address;
  }

  settle(store: StoreState): void {
    this.item = this.copyTo(store);
    this.value = undefined;
  }

  read(): unknown {
    if (!this.item) return this.value;
    const { store, address } = this.item;
    const { bridge } = store.native;
    return bridge.withRecord(CELL_BYTES, (cell) => {
      if (!isPassable(this.type.code)) throw unpassableError();
      store.native.attempt(store.native.api.global_get, address, bridge.stackAddress + cell);
      return readValue(store, bridge, this.type.code, cell);
    });
  }

  write(given: unknown): void {
    if (!this.isMutable) throw new TypeError("the global is immutable");
    // This may run code that imports the global.
    const value = coerce(this.type, given);
    if (!this.item) {
      this.value = value;
      return;
    }
    const { store, address } = this.item;
    const { bridge } = store.native;
    store.native.demandOpen();
    bridge.withRecord(CELL_BYTES, (cell) => {
      writeValue(store, bridge, this.type, cell, value);
      store.native.attempt(store.native.api.js_global_set, address, bridge.stackAddress + cell);
    });
  }

  private copyTo(store: StoreState): Item {
    const { type, isMutable, value } = this;
    const item = Item.create(store, { kind: "global", valueType: type.code, isMutable }, { type, value });
    store.objects.set(item.record, this.global);
    return item;
  }
}
