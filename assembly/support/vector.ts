// Sequences in the function arena. Elements are numbers or unmanaged records; only the debug build checks indices.

import { allocate, allocateBytes } from "./arena";

const FIRST_CAPACITY: i32 = 8;

/** A sequence of fixed length, zeroed at first: side tables indexed by an id are slices. */
@unmanaged
export class Slice<T> {
  [key: number]: T;
  length: i32;

  static create<T>(length: i32): Slice<T> {
    const slice = allocate<Slice<T>>((length as usize) << alignof<T>());
    slice.length = length;
    return slice;
  }

  @inline
  @operator("[]")
  get(index: i32): T {
    if (!ASC_NO_ASSERT) assert((index as u32) < (this.length as u32));
    return load<T>(changetype<usize>(this) + ((index as usize) << alignof<T>()), offsetof<Slice<T>>());
  }

  @inline
  @operator("[]=")
  set(index: i32, value: T): void {
    if (!ASC_NO_ASSERT) assert((index as u32) < (this.length as u32));
    store<T>(changetype<usize>(this) + ((index as usize) << alignof<T>()), value, offsetof<Slice<T>>());
  }

  clone(): Slice<T> {
    const bytes = (this.length as usize) << alignof<T>();
    const copy = allocate<Slice<T>>(bytes);
    memory.copy(changetype<usize>(copy), changetype<usize>(this), offsetof<Slice<T>>() + bytes);
    return copy;
  }

  /** The source has the same length. */
  copyFrom(source: Slice<T>): void {
    const bytes = offsetof<Slice<T>>() + ((this.length as usize) << alignof<T>());
    memory.copy(changetype<usize>(this), changetype<usize>(source), bytes);
  }
}

/** A sequence that grows. Assigning a smaller `length` cuts it. */
@unmanaged
export class Vector<T> {
  [key: number]: T;
  length: i32;
  private capacity: i32;
  private elements: usize;

  static create<T>(capacity: i32 = 0): Vector<T> {
    const vector = allocate<Vector<T>>();
    vector.capacity = capacity;
    vector.elements = allocateBytes((capacity as usize) << alignof<T>());
    return vector;
  }

  @inline
  @operator("[]")
  get(index: i32): T {
    if (!ASC_NO_ASSERT) assert((index as u32) < (this.length as u32));
    return load<T>(this.elements + ((index as usize) << alignof<T>()));
  }

  @inline
  @operator("[]=")
  set(index: i32, value: T): void {
    if (!ASC_NO_ASSERT) assert((index as u32) < (this.length as u32));
    store<T>(this.elements + ((index as usize) << alignof<T>()), value);
  }

  @inline
  get last(): T {
    return this.get(this.length - 1);
  }

  @inline
  push(value: T): void {
    const length = this.length;
    if (length === this.capacity) this.grow(FIRST_CAPACITY);
    store<T>(this.elements + ((length as usize) << alignof<T>()), value);
    this.length = length + 1;
  }

  /** Pushes a value so many times. */
  repeat(value: T, count: i32): void {
    const start = this.length;
    if (start + count > this.capacity) this.grow(start + count);
    this.length = start + count;
    for (let i = start; i < start + count; i++) this.set(i, value);
  }

  @inline
  pop(): T {
    const value = this.last;
    this.length--;
    return value;
  }

  /** Reverses the elements from `start` on. */
  reverse(start: i32 = 0): void {
    for (let low = start, high = this.length - 1; low < high; low++, high--) {
      const value = this.get(low);
      this.set(low, this.get(high));
      this.set(high, value);
    }
  }

  private grow(least: i32): void {
    this.capacity = max(this.capacity * 2, least);
    const elements = allocateBytes((this.capacity as usize) << alignof<T>());
    memory.copy(elements, this.elements, (this.length as usize) << alignof<T>());
    this.elements = elements;
  }
}
