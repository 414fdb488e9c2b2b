// Lasting storage for fragments. They are packed into a few large buffers, which the collector frees with their owner.

import { Fragment } from "../backend/machine/fragment";

/** Slabs double from the first size to the last, so that a small module takes little and a large one wastes little. */
const FIRST_SLAB_BYTES: i32 = 16 << 10;
const LAST_SLAB_BYTES: i32 = 1 << 20;

export class Slabs {
  private readonly buffers: ArrayBuffer[] = [];
  private slabBytes: i32 = FIRST_SLAB_BYTES;
  private cursor: usize = 0;
  private room: i32 = 0;

  /** A copy that never moves. */
  keep(fragment: Fragment): Fragment {
    const size = fragment.byteSize;
    const copy = this.allocate(size);
    memory.copy(copy, changetype<usize>(fragment), size);
    return changetype<Fragment>(copy);
  }

  private allocate(size: i32): usize {
    if (size > this.room) {
      if (size > this.slabBytes >> 4) return this.addBuffer(size);
      this.cursor = this.addBuffer(this.slabBytes);
      this.room = this.slabBytes;
      this.slabBytes = min(this.slabBytes * 2, LAST_SLAB_BYTES);
    }
    const start = this.cursor;
    this.cursor += size;
    this.room -= size;
    return start;
  }

  private addBuffer(size: i32): usize {
    const buffer = __new(size, idof<ArrayBuffer>());
    this.buffers.push(changetype<ArrayBuffer>(buffer));
    return buffer;
  }
}
