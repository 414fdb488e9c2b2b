// A growing list of unmanaged records that outlives the function arena. Adding one may move the others.

import { ByteWriter } from "./byte-writer";

export class RecordList<T> {
  length: i32 = 0;
  private readonly bytes: ByteWriter = new ByteWriter();

  @inline
  at(index: i32): T {
    if (!ASC_NO_ASSERT) assert((index as u32) < (this.length as u32));
    return changetype<T>(this.bytes.start + index * offsetof<T>());
  }

  @inline
  get last(): T {
    return this.at(this.length - 1);
  }

  /** The caller sets all of its fields. */
  @inline
  add(): T {
    this.length++;
    return changetype<T>(this.bytes.extend(offsetof<T>() as i32));
  }

  /** Makes room for so many more. */
  expect(count: i32): void {
    this.bytes.expect(count * (offsetof<T>() as i32));
  }

  truncate(length: i32): void {
    this.length = length;
    this.bytes.length = length * (offsetof<T>() as i32);
  }

  /**
   * For records that ascend by their first field, a `u32`: the last from `first` up to `end` where that is at most
   * `key`, or else `first - 1`. The nearer the answer is to `hint`, the sooner it is found.
   */
  search(key: u32, hint: i32, first: i32 = 0, end: i32 = this.length): i32 {
    if (first === end) return first - 1;
    let low = min(max(hint, first), end - 1);
    let high = low + 1;
    for (let step = 1; high < end && this.keyAt(high) <= key; step *= 2) {
      low = high;
      high = min(high + step, end);
    }
    for (let step = 1; low >= first && this.keyAt(low) > key; step *= 2) {
      high = low;
      low = max(low - step, first - 1);
    }
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.keyAt(middle) <= key) low = middle;
      else high = middle;
    }
    return low;
  }

  /** The indices, in the lower halves of the numbers, by ascending first field and else as they are. */
  order(): Uint64Array {
    const keys = new Uint64Array(this.length);
    for (let i = 0; i < this.length; i++) keys[i] = ((this.keyAt(i) as u64) << 32) | (i as u64);
    return keys.sort();
  }

  @inline
  private keyAt(index: i32): u32 {
    return load<u32>(changetype<usize>(this.at(index)));
  }
}
