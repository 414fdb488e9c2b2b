// A copy of the values of an exception that has left a guest. Its tag may be one that no module exports, so only the
// types of its references are known.

import { CELL_BYTES, ValueType } from "./c-interface.js";
import type { StoreState } from "./store-state.js";
import { plainType } from "./types.js";
import { readReference, readValue, writeReference } from "./values.js";

const TRACED: readonly number[] = [ValueType.externref, ValueType.anyref, ValueType.exnref];

/** The runtime takes and gives so many values as their cells, and then a byte for the type of each. */
export function payloadBytes(count: number): number {
  return Math.ceil((count * (CELL_BYTES + 1)) / CELL_BYTES) * CELL_BYTES;
}

export class Payload {
  private readonly bytes: Uint8Array;
  /** The references that a collector may free, by index. */
  private readonly references = new Map<number, unknown>();

  /** Takes those of the store's exception. If its guests keep it, they will know it by `handle`, unless that is 0. */
  constructor(
    readonly store: StoreState,
    readonly count: number,
    handle = 0,
  ) {
    const { native } = store;
    const { bridge } = native;
    this.bytes = bridge.withRecord(payloadBytes(count), (first) => {
      native.enter(native.api.js_take_exception, bridge.stackAddress + first, handle);
      for (let i = 0; i < count; i++) {
        const code = bridge.u8[first + count * CELL_BYTES + i] as number;
        if (TRACED.includes(code)) this.references.set(i, readReference(store, bridge, code, first + i * CELL_BYTES));
      }
      return bridge.u8.slice(first, first + payloadBytes(count));
    });
  }

  read(index: number, code: number): unknown {
    if (code !== ValueType.exnref && this.references.has(index)) return this.references.get(index);
    const { bridge } = this.store.native;
    return bridge.withRecord(CELL_BYTES, (cell) => {
      bridge.u8.set(this.bytes.subarray(index * CELL_BYTES, (index + 1) * CELL_BYTES), cell);
      return readValue(this.store, bridge, code, cell);
    });
  }

  /** Copies the values to an offset in the stack, for their own store. */
  restore(at: number): void {
    const { bridge } = this.store.native;
    bridge.u8.set(this.bytes, at);
    for (const [i, value] of this.references) {
      writeReference(this.store, bridge, plainType(ValueType.externref), at + i * CELL_BYTES, value);
    }
  }
}
