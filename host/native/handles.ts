// The JavaScript values that a store's guests refer to, each by a number. A guest drops a reference without a word, so
// the store is searched for them: after enough new ones, and after each full collection of JavaScript's own heap.

import { STACK_BYTES } from "./mailbox.js";
import type { NativeStore } from "./native-store.js";

/** Above every address. */
export const FIRST_HANDLE: number = 2 ** 52;
const LEAST_CREDIT = 256;
/** A search earns a new handle for so many bytes, which keeps its cost linear overall. */
const SCANNED_BYTES_PER_HANDLE = 256;
/** Before the handles in the search's record: their number, and the bytes that were scanned. */
const HEADER_BYTES = 16;

/** No handle is used twice in a thread, so they keep their meaning when stores merge. */
let nextHandle = FIRST_HANDLE;
const fullCollections = new FinalizationRegistry<WeakRef<Handles>>((handles) => handles.deref()?.collectAndWatch());

export class Handles {
  private readonly values = new Map<number, unknown>();
  private credit = LEAST_CREDIT;
  private isWatched = false;

  constructor(private readonly store: NativeStore) {}

  has(handle: number): boolean {
    return this.values.has(handle);
  }

  get(handle: number): unknown {
    return this.values.get(handle);
  }

  /** The handle lasts until the next collection, unless it is in the store or on the guests' stack by then. */
  add(value: unknown): number {
    this.set(nextHandle, value);
    return nextHandle++;
  }

  set(handle: number, value: unknown): void {
    this.values.set(handle, value);
    this.credit--;
    this.watch();
  }

  adopt(other: Handles): void {
    for (const [handle, value] of other.values) this.set(handle, value);
    other.values.clear();
  }

  collectIfDue(): void {
    if (this.credit < 0) this.collect();
  }

  collectAndWatch(): void {
    this.isWatched = false;
    if (this.store.isDisposed) this.values.clear();
    this.collect();
    if (this.values.size > 0) this.watch();
  }

  private watch(): void {
    if (!this.isWatched) fullCollections.register({}, new WeakRef(this));
    this.isWatched = true;
  }

  private collect(): void {
    if (this.values.size === 0) return;
    const { api, bridge } = this.store;
    const { stackAddress, top } = bridge;
    const handles = Float64Array.from(this.values.keys()).sort();
    bridge.withRecord(HEADER_BYTES + handles.length * 8, (search) => {
      const first = search + HEADER_BYTES;
      bridge.setWord(search, handles.length);
      for (const [i, handle] of handles.entries()) bridge.setWord(first + i * 8, handle);
      this.store.enter(api.js_mark_references, stackAddress + search, stackAddress + top, STACK_BYTES - top);
      for (const [i, handle] of handles.entries()) {
        const isFound = bridge.wordAt(first + i * 8) !== handle;
        if (!isFound) this.values.delete(handle);
      }
      this.credit = LEAST_CREDIT + this.values.size + Math.floor(bridge.wordAt(search + 8) / SCANNED_BYTES_PER_HANDLE);
    });
  }
}
