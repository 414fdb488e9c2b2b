// The list from which the bridge frees what a thread still holds when it ends.

import { HOLDING_COUNT, HOLDINGS_OFFSET, MOST_HOLDINGS } from "./mailbox.js";

/** An address, the size of a mapping there or 0, and a C function that destroys it or 0. */
const NUMBERS_PER_HOLDING = 3;

export class Holdings {
  private readonly numbers: Float64Array;
  private readonly mailbox: Int32Array;
  private readonly indices = new Map<number, number>();
  private readonly freeIndices: number[] = [];

  constructor(shared: ArrayBuffer) {
    this.numbers = new Float64Array(shared, HOLDINGS_OFFSET);
    this.mailbox = new Int32Array(shared);
  }

  add(address: number, mappedBytes: number, destructor: number): void {
    const index = this.freeIndices.pop() ?? this.indices.size;
    if (index === MOST_HOLDINGS) throw new RangeError("a thread has too many stores and modules; dispose of some");
    if (index === this.mailbox[HOLDING_COUNT]) this.mailbox[HOLDING_COUNT] = index + 1;
    this.indices.set(address, index);
    this.numbers.set([address, mappedBytes, destructor], index * NUMBERS_PER_HOLDING);
  }

  remove(address: number): void {
    const index = this.indices.get(address) as number;
    this.numbers.fill(0, index * NUMBERS_PER_HOLDING, (index + 1) * NUMBERS_PER_HOLDING);
    this.indices.delete(address);
    this.freeIndices.push(index);
  }
}
