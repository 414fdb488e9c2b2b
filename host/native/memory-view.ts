// The `ArrayBuffer` that shows a guest's memory, and is replaced when that grows.

import type { View } from "./native-store.js";
import type { StoreState } from "./store-state.js";

export class MemoryView implements View {
  private buffer: ArrayBuffer | undefined;
  /** The shorter buffers of a shared memory, which stay attached. */
  private outgrown: ArrayBuffer[] = [];
  /** The memory's address and size, in halves, as the guest changes them. */
  private record: Uint32Array | undefined;
  private sizeLow = 0;
  private sizeHigh = 0;

  constructor(
    private readonly store: Pick<StoreState, "native">,
    private readonly recordAddress: number,
    private readonly isShared: boolean,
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
    if (record[2] !== this.sizeLow || record[3] !== this.sizeHigh) this.outgrow();
  }

  outgrow(): void {
    if (!this.isShared) this.revoke();
    if (this.buffer) this.outgrown.push(this.buffer);
    this.buffer = undefined;
  }

  revoke(): void {
    for (const buffer of [...this.outgrown, this.buffer]) if (buffer) this.store.native.lease.revoke(buffer);
    this.outgrown = [];
    this.buffer = undefined;
  }
}
