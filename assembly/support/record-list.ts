// A growing list of unmanaged records that outlives the function arena. Adding one may move the others.

const FIRST_CAPACITY: i32 = 16;
const DIGIT_BITS: u32 = 11;
const DIGIT_MASK: u32 = (1 << DIGIT_BITS) - 1;

export class RecordList<T> {
  length: i32 = 0;
  private capacity: i32 = FIRST_CAPACITY;
  private storage: ArrayBuffer = new ArrayBuffer(FIRST_CAPACITY * (offsetof<T>() as i32));

  @inline
  at(index: i32): T {
    if (!ASC_NO_ASSERT) assert((index as u32) < (this.length as u32));
    return changetype<T>(changetype<usize>(this.storage) + index * offsetof<T>());
  }

  @inline
  get last(): T {
    return this.at(this.length - 1);
  }

  /** The caller sets all of its fields. */
  @inline
  add(): T {
    const index = this.length;
    if (index === this.capacity) this.expect(1);
    this.length = index + 1;
    return this.at(index);
  }

  /** Makes room for so many more. */
  expect(count: i32): void {
    if (count <= this.capacity - this.length) return;
    this.capacity = max(this.length + count, 2 * this.capacity);
    // The allocator refuses a size that has been capped.
    const storage = __new(
      min<u64>((this.capacity as u64) * offsetof<T>(), u32.MAX_VALUE) as usize,
      idof<ArrayBuffer>(),
    );
    memory.copy(storage, changetype<usize>(this.storage), this.length * offsetof<T>());
    this.storage = changetype<ArrayBuffer>(storage);
  }

  truncate(length: i32): void {
    this.length = length;
  }

  /**
   * For records that ascend by their first field, a `u32`: the last from `first` up to `end` where that is at most
   * `key`, or else `first - 1`. The nearer the answer is to `hint`, the sooner it is found.
   */
  searchBetween(key: u32, hint: i32, first: i32, end: i32): i32 {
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

  /** The same among all. Most searches end at the hint. */
  @inline
  search(key: u32, hint: i32): i32 {
    const isAtHint = hint >= 0 && hint + 1 < this.length && this.keyAt(hint) <= key && this.keyAt(hint + 1) > key;
    return isAtHint ? hint : this.searchBetween(key, hint, 0, this.length);
  }

  /** The indices by ascending first field, and else as they are: a radix sort. */
  order(): StaticArray<i32> {
    let order = new StaticArray<i32>(this.length);
    let sorted = new StaticArray<i32>(this.length);
    const starts = new StaticArray<i32>(DIGIT_MASK + 2);
    let usedBits: u32 = 0;
    for (let i = 0; i < this.length; i++) {
      order[i] = i;
      usedBits |= this.keyAt(i);
    }
    for (let shift: u32 = 0; shift < 32 - clz(usedBits); shift += DIGIT_BITS) {
      starts.fill(0);
      for (let i = 0; i < this.length; i++) starts[((this.keyAt(i) >> shift) & DIGIT_MASK) + 1] += 1;
      for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
      for (let i = 0; i < this.length; i++) {
        const digit = (this.keyAt(order[i]) >> shift) & DIGIT_MASK;
        sorted[starts[digit]] = order[i];
        starts[digit] += 1;
      }
      const spare = order;
      order = sorted;
      sorted = spare;
    }
    return order;
  }

  @inline
  private keyAt(index: i32): u32 {
    return load<u32>(changetype<usize>(this.at(index)));
  }
}
