// A copy of an exception that has left a guest. Its tag may be one that no module exports, so its types are not known:
// any cell that looks like a reference keeps its target.

import type { Address } from "./bridge.js";
import { CELL_BYTES, ValueType } from "./c-interface.js";
import { FIRST_HANDLE } from "./handles.js";
import { Item } from "./item.js";
import type { StoreState } from "./store-state.js";
import { readValue } from "./values.js";

/** A global that keeps an exception from the store's collector. */
interface Pin {
  store: StoreState;
  cell: Address;
}

const EXCEPTION_ALIGNMENT = 32;

const unusedPins = new FinalizationRegistry<Pin>(({ store, cell }) => {
  if (store.native.isDisposed) return;
  store.native.bridge.write(cell, new Uint8Array(CELL_BYTES));
  store.freePins.add(cell);
});

export class Payload {
  private readonly cells: Uint8Array;
  private readonly values = new Map<number, unknown>();

  constructor(
    readonly store: StoreState,
    address: Address,
    readonly bytes: number,
  ) {
    const { native } = store;
    const { bridge } = native;
    this.cells = bridge.read(address, bytes);
    bridge.withRecord(bytes, (first) => {
      bridge.u8.set(this.cells, first);
      for (let at = 0; at < bytes; at += CELL_BYTES) {
        const word = bridge.wordAt(first + at);
        if (word >= FIRST_HANDLE && store.handles.has(word)) this.values.set(word, store.handles.get(word));
        const mayBeException = word > 0 && word % EXCEPTION_ALIGNMENT === 0;
        if (mayBeException && native.call(native.api.js_is_exception, native.address, word)) this.pin(at);
      }
    });
  }

  read(index: number, code: number): unknown {
    const { bridge } = this.store.native;
    return bridge.withRecord(CELL_BYTES, (cell) => {
      bridge.u8.set(this.cellAt(index * CELL_BYTES), cell);
      const isHandle = code === ValueType.externref || code === ValueType.anyref;
      const word = bridge.wordAt(cell);
      return isHandle && word !== 0 ? this.values.get(word) : readValue(this.store, bridge, code, cell);
    });
  }

  /** Copies the cells to an offset in the stack, for their own store. */
  restore(at: number): void {
    this.store.native.bridge.u8.set(this.cells, at);
    for (const [handle, value] of this.values) this.store.handles.set(handle, value);
  }

  private cellAt(offset: number): Uint8Array {
    return this.cells.subarray(offset, offset + CELL_BYTES);
  }

  private pin(offset: number): void {
    const { store } = this;
    const [cell = Item.create(store, { kind: "global", valueType: ValueType.exnref, isMutable: true }).record] =
      store.freePins;
    store.freePins.delete(cell);
    store.native.bridge.write(cell, this.cellAt(offset));
    unusedPins.register(this, { store, cell });
  }
}
