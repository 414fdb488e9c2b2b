import { CELL_BYTES } from "./c-interface.js";
import { Item, type TypeName, typeNamed } from "./external.js";
import { chooseStore, type Store } from "./store.js";
import { writable } from "./values.js";

export interface GlobalDescriptor {
  value: TypeName;
  mutable?: boolean;
}

/** The widest value that JavaScript can hold. */
const VALUE_BYTES = 8;

export class Global {
  readonly #item: Item;

  constructor(descriptor: GlobalDescriptor, value?: unknown, store?: Store);
  constructor(from: GlobalDescriptor | Item, value?: unknown, store?: Store) {
    const create = (descriptor: GlobalDescriptor): Item =>
      Item.create(
        chooseStore(store),
        { kind: "global", valueType: typeNamed(descriptor.value), isMutable: descriptor.mutable },
        value,
      );
    this.#item = (from instanceof Item ? from : create(from)).bind(this);
  }

  get value(): unknown {
    const { store, record, type } = this.#item;
    const { bridge } = store.native;
    store.native.demandOpen();
    return bridge.withRecord(CELL_BYTES, (cell) => {
      bridge.u8.set(bridge.read(record, VALUE_BYTES), cell);
      return store.values.read(type.valueType as number, cell);
    });
  }

  set value(value: unknown) {
    const { store, record, type } = this.#item;
    const { bridge } = store.native;
    if (!type.isMutable) throw new TypeError("the global is immutable");
    bridge.withRecord(CELL_BYTES, (cell) => {
      store.values.write(writable(type.valueType as number, type), cell, value);
      store.native.demandOpen();
      bridge.write(record, bridge.u8.subarray(cell, cell + VALUE_BYTES));
    });
  }

  valueOf(): unknown {
    return this.value;
  }
}
