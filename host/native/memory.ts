import { Item, type Sizes, toCount, typeOfSizes } from "./external.js";
import type { NativeStore, View } from "./native-store.js";
import { chooseStore, type Store } from "./store.js";

export class Memory {
  readonly #item: Item;
  readonly #view: MemoryView;

  constructor(descriptor: Sizes, store?: Store);
  constructor(from: Sizes | Item, store?: Store) {
    if (!(from instanceof Item) && Reflect.get(from, "shared")) throw new TypeError("Gyre has no shared memories");
    const item =
      from instanceof Item ? from : Item.create(chooseStore(store), { kind: "memory", ...typeOfSizes(from) });
    this.#item = item.bind(this);
    this.#view = new MemoryView(item.store.native, item.record);
  }

  /** Detached when the memory grows or its store is disposed of. */
  get buffer(): ArrayBuffer {
    return this.#view.open();
  }

  /** Gives the earlier size in pages. */
  grow(pages: number): number;
  grow(pages: bigint): bigint;
  grow(pages: number | bigint): number | bigint {
    const { store, address } = this.#item;
    const before = store.native.call(store.native.api.memory_grow, address, toCount(pages));
    if (before < 0) throw new RangeError(`the memory cannot grow by ${pages} pages`);
    this.#view.revoke();
    return this.#item.sized(before);
  }
}

class MemoryView implements View {
  private buffer: ArrayBuffer | undefined;
  /** The memory's address and size, in halves, as the guest changes them. */
  private record: Uint32Array | undefined;
  private sizeLow = 0;
  private sizeHigh = 0;

  constructor(
    private readonly store: NativeStore,
    private readonly recordAddress: number,
  ) {}

  open(): ArrayBuffer {
    this.store.demandOpen();
    // One that has lost its bytes was transferred.
    if (this.buffer?.byteLength === this.sizeLow + this.sizeHigh * 2 ** 32) return this.buffer;
    if (!this.record) {
      this.record = new Uint32Array(this.store.bridge.view(this.recordAddress, 16));
      this.store.views.push(this);
    }
    const [startLow = 0, startHigh = 0, sizeLow = 0, sizeHigh = 0] = this.record;
    this.buffer = this.store.lease.view(startLow + startHigh * 2 ** 32, sizeLow + sizeHigh * 2 ** 32);
    this.sizeLow = sizeLow;
    this.sizeHigh = sizeHigh;
    return this.buffer;
  }

  refresh(): void {
    const record = this.record as Uint32Array;
    if (record[2] !== this.sizeLow || record[3] !== this.sizeHigh) this.revoke();
  }

  revoke(): void {
    if (this.buffer) this.store.lease.revoke(this.buffer);
    this.buffer = undefined;
  }
}
