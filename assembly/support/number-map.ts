// A map from numbers to numbers, several times as quick as `Map`. An object's address serves as a key while it is alive.

const FIRST_BITS: u32 = 6;

export const ABSENT: i32 = -1;

export class NumberMap {
  /** Pairs of a key and its value plus 1, with open addressing. At most half are used. */
  private slots: StaticArray<u32> = new StaticArray<u32>(2 << FIRST_BITS);
  private bits: u32 = FIRST_BITS;
  private count: i32 = 0;

  /** Or `ABSENT`. */
  @inline
  get(key: usize): i32 {
    return this.slots[this.find(key as u32) + 1] - 1;
  }

  /** For a key that is absent. Returns the value, which is not negative. */
  add(key: usize, value: i32): i32 {
    if (2 * ++this.count > 1 << this.bits) this.grow();
    this.put(key as u32, value + 1);
    return value;
  }

  /** It takes no longer than the additions since the last time did. */
  clear(): void {
    if (this.bits > FIRST_BITS && 16 * this.count < 1 << this.bits) {
      this.bits = FIRST_BITS;
      this.slots = new StaticArray<u32>(2 << FIRST_BITS);
    }
    this.slots.fill(0);
    this.count = 0;
  }

  @inline
  private find(key: u32): i32 {
    const slots = this.slots;
    let slot = (((key * 0x9e37_79b1) >> (32 - this.bits)) << 1) as i32;
    while (slots[slot + 1] !== 0 && slots[slot] !== key) slot = (slot + 2) & (slots.length - 1);
    return slot;
  }

  private put(key: u32, stored: u32): void {
    const slot = this.find(key);
    this.slots[slot] = key;
    this.slots[slot + 1] = stored;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new StaticArray<u32>(2 << ++this.bits);
    for (let i = 0; i < old.length; i += 2) if (old[i + 1] !== 0) this.put(old[i], old[i + 1]);
  }
}

/** @inline */
export function keyOf<T>(object: T): usize {
  return changetype<usize>(object);
}
