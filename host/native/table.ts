import { CELL_BYTES } from "./c-interface.js";
import { defineInterface, toDictionary } from "./idl.js";
import { Item, is64Bit, readLimits, type Sizes } from "./item.js";
import { type Store, stateOrNew } from "./store.js";
import { isPassable, REFERENCE_NAMES, type Type, typeNamed, unpassableError } from "./types.js";
import { coerce, defaultValue, readValue, writeValue } from "./values.js";

export interface TableDescriptor extends Sizes {
  element: "anyfunc" | "funcref" | "externref";
}

const MOST_ELEMENTS = 10_000_000n;

export class Table {
  readonly #item: Item;
  readonly #type: Type;

  constructor(descriptor: TableDescriptor, value?: unknown, store?: Store);
  constructor(from: TableDescriptor | Item, value?: unknown, store?: Store) {
    this.#item = (from instanceof Item ? from : create(from, value, store)).bind(this);
    this.#type = this.#item.exactType();
  }

  get length(): number | bigint {
    return this.#item.sized(this.#size());
  }

  get(index: number | bigint): unknown {
    const { store, address } = this.#item;
    const { bridge } = store.native;
    if (!isPassable(this.#type.code)) throw unpassableError();
    const position = this.#checked(this.#item.toCount(index, "the index"));
    return bridge.withRecord(CELL_BYTES, (cell) => {
      store.native.attempt(store.native.api.table_get, address, position, bridge.stackAddress + cell);
      return readValue(store, bridge, this.#type.code, cell);
    });
  }

  set(index: number | bigint, ...value: [value?: unknown]): void {
    const { store, address } = this.#item;
    const position = this.#item.toCount(index, "the index");
    this.#withReference(value, (cell) =>
      store.native.attempt(store.native.api.js_table_set, address, this.#checked(position), cell),
    );
  }

  /** Gives the earlier length. */
  grow(count: number | bigint, ...value: [value?: unknown]): number | bigint {
    const { store, address } = this.#item;
    const added = this.#item.toCount(count, "the growth");
    const before = this.#withReference(value, (cell) =>
      store.native.call(store.native.api.js_table_grow, address, added, cell),
    );
    if (before < 0) throw new RangeError(`the table cannot grow by ${added} elements`);
    return this.#item.sized(before);
  }

  #size(): number {
    const { store, address } = this.#item;
    return store.native.call(store.native.api.table_size, address);
  }

  #checked(position: number): number {
    if (position >= this.#size()) throw new RangeError(`the table has no element ${position}`);
    return position;
  }

  /** `use` gets the address of a cell. */
  #withReference<T>(given: [value?: unknown], use: (cell: number) => T): T {
    const { store } = this.#item;
    const { bridge } = store.native;
    return bridge.withRecord(CELL_BYTES, (cell) => {
      writeValue(store, bridge, this.#type, cell, given.length > 0 ? given[0] : defaultValue(this.#type));
      return use(bridge.stackAddress + cell);
    });
  }
}
defineInterface(Table, { constructor: 1 });

function create(given: TableDescriptor, initial: unknown, store: Store | undefined): Item {
  const descriptor = toDictionary(given, "a table's descriptor");
  const type = typeNamed(descriptor.element, REFERENCE_NAMES, "a table's element");
  const limits = readLimits(descriptor, is64Bit(descriptor.address));
  const value = coerce(type, initial === undefined ? defaultValue(type) : initial);
  if (limits.minimum > MOST_ELEMENTS) throw new RangeError(`a table has at most ${MOST_ELEMENTS} elements`);
  const item = Item.create(stateOrNew(store), { kind: "table", valueType: type.code, ...limits }, { type, value });
  item.store.native.weigh();
  return item;
}
