import { CELL_BYTES, ValueType } from "./c-interface.js";
import { Item, type Sizes, toCount, typeNamed, typeOfSizes } from "./external.js";
import { chooseStore, type Store } from "./store.js";
import { writable } from "./values.js";

export interface TableDescriptor extends Sizes {
  element: "anyfunc" | "funcref" | "externref";
}

export class Table {
  readonly #item: Item;

  constructor(descriptor: TableDescriptor, value?: unknown, store?: Store);
  constructor(from: TableDescriptor | Item, value?: unknown, store?: Store) {
    const create = (descriptor: TableDescriptor): Item =>
      Item.create(
        chooseStore(store),
        { kind: "table", valueType: typeNamed(descriptor.element), ...typeOfSizes(descriptor) },
        value,
      );
    this.#item = (from instanceof Item ? from : create(from)).bind(this);
  }

  get length(): number | bigint {
    return this.#item.sized(this.#size());
  }

  get(index: number | bigint): unknown {
    const { store, address, type } = this.#item;
    const { api, bridge } = store.native;
    return bridge.withRecord(CELL_BYTES, (cell) => {
      store.native.attempt(api.table_get, address, this.#checked(index), bridge.stackAddress + cell);
      return store.values.read(type.valueType as number, cell);
    });
  }

  set(index: number | bigint, value?: unknown): void {
    const { store, address } = this.#item;
    store.native.attempt(store.native.api.table_set, address, this.#checked(index), this.#reference(value));
  }

  /** Gives the earlier length. */
  grow(count: number | bigint, value?: unknown): number | bigint {
    const { store, address } = this.#item;
    const before = store.native.call(store.native.api.table_grow, address, toCount(count), this.#reference(value));
    if (before < 0) throw new RangeError(`the table cannot grow by ${count} elements`);
    return this.#item.sized(before);
  }

  #size(): number {
    const { store, address } = this.#item;
    return store.native.call(store.native.api.table_size, address);
  }

  #checked(index: number | bigint): number {
    const position = toCount(index);
    if (position >= this.#size()) throw new RangeError(`the table has no element ${index}`);
    return position;
  }

  #reference(value: unknown): number {
    const type = writable(this.#item.type.valueType as number, this.#item.type);
    return this.#item.store.values.referenceTo(type, type === ValueType.externref ? value : (value ?? null));
  }
}
