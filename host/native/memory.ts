import { defineInterface, toDictionary, toUnsigned } from "./idl.js";
import { Item, is64Bit, readLimits, type Sizes } from "./item.js";
import { MemoryView } from "./memory-view.js";
import { type Store, stateOrNew } from "./store.js";

export interface MemoryDescriptor extends Sizes {
  shared?: boolean;
  pageSize?: 1 | 65536;
}

const PAGE_BYTES = 65536n;

export class Memory {
  readonly #item: Item;
  readonly #view: MemoryView;

  constructor(descriptor: MemoryDescriptor, store?: Store);
  constructor(from: MemoryDescriptor | Item, store?: Store) {
    this.#item = (from instanceof Item ? from : create(from, store)).bind(this);
    this.#view = new MemoryView(this.#item.store, this.#item.record, this.#item.type.isShared === true);
  }

  /** Detached when its store is disposed of, and unless the memory is shared, when that grows. */
  get buffer(): ArrayBuffer {
    return this.#view.open();
  }

  /** No buffer is resizable, so this is `buffer`. */
  toFixedLengthBuffer(): ArrayBuffer {
    return this.#view.open();
  }

  /** Gives the earlier size in pages. */
  grow(pages: number): number;
  grow(pages: bigint): bigint;
  grow(pages: number | bigint): number | bigint {
    const { store, address } = this.#item;
    const added = this.#item.toCount(pages, "the growth");
    const before = store.native.call(store.native.api.memory_grow, address, added);
    if (before < 0) throw new RangeError(`the memory cannot grow by ${added} pages`);
    this.#view.outgrow();
    return this.#item.sized(before);
  }
}
defineInterface(Memory, { constructor: 1 });

function create(given: MemoryDescriptor, store: Store | undefined): Item {
  const descriptor = toDictionary(given, "a memory's descriptor");
  const limits = readLimits(descriptor, is64Bit(descriptor.address));
  const givenPageSize = descriptor.pageSize;
  const pageSize = givenPageSize === undefined ? PAGE_BYTES : toUnsigned(givenPageSize, false, "pageSize");
  if (pageSize !== 1n && pageSize !== PAGE_BYTES) throw new RangeError(`a page has 1 byte or ${PAGE_BYTES}`);
  const hasBytePages = pageSize === 1n;
  // In a memory's type. Fewer may fit.
  const most = (1n << (limits.is64Bit ? 64n : 32n)) / pageSize - (hasBytePages ? 1n : 0n);
  if ((limits.maximum ?? limits.minimum) > most) throw new RangeError(`a memory has at most ${most} pages`);
  const isShared = Boolean(descriptor.shared);
  if (isShared && limits.maximum === undefined) throw new TypeError("a shared memory needs a maximum");
  const item = Item.create(stateOrNew(store), { kind: "memory", ...limits, isShared, hasBytePages });
  item.store.native.weigh();
  return item;
}
