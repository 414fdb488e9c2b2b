import { defineInterface, toDictionary } from "./idl.js";
import { Item, is64Bit, readLimits, type Sizes } from "./item.js";
import type { View } from "./native-store.js";
import { type Store, stateOrNew } from "./store.js";
import type { StoreState } from "./store-state.js";

/** In a memory's type. Fewer may fit. */
const MOST_PAGES = { i32: 1n << 16n, i64: 1n << 48n };

export class Memory {
  readonly #item: Item;
  readonly #view: MemoryView;

  constructor(descriptor: Sizes, store?: Store);
  constructor(from: Sizes | Item, store?: Store) {
    this.#item = (from instanceof Item ? from : create(from, store)).bind(this);
    this.#view = new MemoryView(this.#item.store, this.#item.record);
  }

  /** Detached when the memory grows or its store is disposed of. */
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
    this.#view.revoke();
    return this.#item.sized(before);
  }
}
defineInterface(Memory, { constructor: 1 });

function create(given: Sizes, store: Store | undefined): Item {
  const descriptor = toDictionary(given, "a memory's descriptor");
  const limits = readLimits(descriptor, is64Bit(descriptor.address));
  const most = limits.is64Bit ? MOST_PAGES.i64 : MOST_PAGES.i32;
  if ((limits.maximum ?? limits.minimum) > most) throw new RangeError(`a memory has at most ${most} pages`);
  if (Reflect.get(descriptor, "shared")) throw new TypeError("Gyre has no shared memories");
  const item = Item.create(stateOrNew(store), { kind: "memory", ...limits });
  item.store.native.weigh();
  return item;
}

class MemoryView implements View {
  private buffer: ArrayBuffer | undefined;
  /** The memory's address and size, in halves, as the guest changes them. */
  private record: Uint32Array | undefined;
  private sizeLow = 0;
  private sizeHigh = 0;

  constructor(
    private readonly store: StoreState,
    private readonly recordAddress: number,
  ) {}

  open(): ArrayBuffer {
    this.store.native.demandOpen();
    // The engine may have ended a script before the call that grew the memory returned.
    if (this.record) this.refresh();
    // One that has lost its bytes was transferred.
    if (this.buffer?.byteLength === this.sizeLow + this.sizeHigh * 2 ** 32) return this.buffer;
    if (!this.record) {
      this.record = new Uint32Array(this.store.native.bridge.view(this.recordAddress, 16));
      this.store.native.views.push(this);
    }
    const [startLow = 0, startHigh = 0, sizeLow = 0, sizeHigh = 0] = this.record;
    this.buffer = this.store.native.lease.view(startLow + startHigh * 2 ** 32, sizeLow + sizeHigh * 2 ** 32);
    this.sizeLow = sizeLow;
    this.sizeHigh = sizeHigh;
    return this.buffer;
  }

  refresh(): void {
    const record = this.record as Uint32Array;
    if (record[2] !== this.sizeLow || record[3] !== this.sizeHigh) this.revoke();
  }

  revoke(): void {
    if (this.buffer) this.store.native.lease.revoke(this.buffer);
    this.buffer = undefined;
  }
}
