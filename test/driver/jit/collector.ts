// A collector for the generator's records that moves them all at each allocation, and poisons where they were.

import { Fields } from "../../frontend/trees/random/evaluator";
import { FIELDS, FIRST_FIELD } from "../../frontend/trees/random/generator";

const RECORD_BYTES = FIRST_FIELD + 8 * FIELDS.length;
const SPACE_BYTES = 1 << 18;
/** So a stale address does not soon hold a record again. */
const SPACES = 7;
const POISON = 0xdb;

export class Collector {
  allocations = 0;
  private readonly view: DataView;
  private top: number;

  /** The spaces lie in the JIT's memory, from an offset on. */
  constructor(
    private readonly jit,
    private readonly start: number,
  ) {
    this.view = new DataView(jit.memory);
    this.top = start;
  }

  allocate(): bigint {
    this.collect();
    return this.addressOf(this.take());
  }

  collect(): void {
    const { view } = this;
    const [from, end] = [this.spaceOf(this.allocations), this.top];
    const to = this.spaceOf(++this.allocations);
    const forward = (reference: bigint): bigint => {
      if (reference === 0n || reference & 1n) return reference;
      const old = this.offsetOf(reference);
      if (old < from || old >= end)
        throw new Error(`the root ${reference.toString(16)} is stale, or was visited twice`);
      if (view.getBigInt64(old, true) === 0n) {
        const copy = this.take();
        new Uint8Array(view.buffer).copyWithin(copy, old, old + RECORD_BYTES);
        view.setBigInt64(old, this.addressOf(copy), true);
      }
      return view.getBigInt64(old, true);
    };
    this.top = to;
    this.jit.visitRoots(forward);
    for (let next = to + RECORD_BYTES - 8; next < this.top; next += RECORD_BYTES)
      view.setBigInt64(next, forward(view.getBigInt64(next, true)), true);
    new Uint8Array(view.buffer).fill(POISON, from, end);
  }

  /** Gives a function that turns references into what the evaluator has for them. */
  reader() {
    const known = new Map<bigint, Fields>();
    const read = (reference: bigint) => {
      if (reference === 0n || reference & 1n) return reference;
      if (known.has(reference)) return known.get(reference);
      const at = this.offsetOf(reference) + FIRST_FIELD;
      const record = new Fields(FIRST_FIELD, [this.view.getBigInt64(at, true), this.view.getFloat64(at + 8, true)]);
      known.set(reference, record);
      record.values.push(read(this.view.getBigInt64(at + 16, true)));
      return record;
    };
    return read;
  }

  private take(): number {
    new Uint8Array(this.view.buffer).fill(0, this.top, this.top + RECORD_BYTES);
    this.top += RECORD_BYTES;
    return this.top - RECORD_BYTES;
  }

  private spaceOf(count: number): number {
    return this.start + (count % SPACES) * SPACE_BYTES;
  }

  private addressOf(offset: number): bigint {
    return BigInt(this.jit.memoryAddress + offset);
  }

  private offsetOf(reference: bigint): number {
    return Number(reference) - this.jit.memoryAddress;
  }
}
