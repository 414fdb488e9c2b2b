// A guest's structs and arrays in JavaScript. Each has one opaque object there, which holds a handle of the store's until
// JavaScript's collector frees it.

import type { NativeStore } from "./native-store.js";

/** The upper half of a reference that a guest has made. The lower has an `i31`'s bits, or names a handle. */
export const GUEST_TAG = 0x6779_7265;

interface Holding {
  readonly bits: number;
  readonly object: WeakRef<object>;
}

export class GuestObjects {
  /** Each counts once for its handle. One whose object is gone may linger beside its successor. */
  private readonly holdings = new Set<Holding>();
  private readonly byBits = new Map<number, Holding>();
  private readonly byObject = new WeakMap<object, Holding>();
  private readonly freed = new FinalizationRegistry<Holding>((holding) => this.drop(holding));

  constructor(private readonly store: NativeStore) {}

  /** Takes over the count that a handle has got on its way out of the store. `make` gives a new object. */
  take(bits: number, make: () => object): object {
    const known = this.byBits.get(bits)?.object.deref();
    if (known) this.release(bits);
    return known ?? this.hold(bits, make());
  }

  bitsOf(object: object): number {
    return (this.byObject.get(object) as Holding).bits;
  }

  /** After a merge, in which the other's handles have moved up by `shift`. */
  adopt(other: GuestObjects, shift: number): void {
    for (const { bits, object } of other.holdings) {
      const alive = object.deref();
      if (alive) this.hold(bits + 2 * shift, alive);
      else this.release(bits + 2 * shift);
    }
    other.holdings.clear();
  }

  private hold(bits: number, object: object): object {
    const holding = { bits, object: new WeakRef(object) };
    this.holdings.add(holding);
    this.byBits.set(bits, holding);
    this.byObject.set(object, holding);
    this.freed.register(object, holding);
    return object;
  }

  private drop(holding: Holding): void {
    if (!this.holdings.delete(holding)) return;
    if (this.byBits.get(holding.bits) === holding) this.byBits.delete(holding.bits);
    this.release(holding.bits);
  }

  private release(bits: number): void {
    const { store } = this;
    if (!store.isDisposed) store.call(store.api.js_release_object, store.address, bits);
  }
}
