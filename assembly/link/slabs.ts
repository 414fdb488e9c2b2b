// Lasting storage for fragments. They are packed into a few large buffers, which the collector frees with their owner,
// and into whatever room others have no more use for.

import { Fragment, padded } from "../backend/machine/fragment";

/** Slabs double from the first size to the last, so that a small module takes little and a large one wastes little. */
const FIRST_SLAB_BYTES: i32 = 16 << 10;
const LAST_SLAB_BYTES: i32 = 1 << 20;

/** Hardly a fragment is smaller. */
const LEAST_GAP_BYTES: i32 = 64;
const GAP_CLASSES: i32 = 32;

/** Lies at the start of the room that it describes. */
@unmanaged
class Gap {
  next: Gap | null;
  size: i32;
}

export class Slabs {
  /** By the highest bit of their size. */
  private readonly gaps: StaticArray<Gap | null> = new StaticArray<Gap | null>(GAP_CLASSES);
  /** A bit for each of those lists that has any. */
  private filledClasses: u32 = 0;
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

  /** Takes over bytes that last as long as the fragments are needed. */
  addGap(start: usize, size: i32): void {
    const skipped = padded(start as i32) - (start as i32);
    if (size - skipped < LEAST_GAP_BYTES) return;
    const gap = changetype<Gap>(start + skipped);
    gap.size = size - skipped;
    const sizeClass = 31 - clz(gap.size);
    gap.next = this.gaps[sizeClass];
    this.gaps[sizeClass] = gap;
    this.filledClasses |= 1 << sizeClass;
  }

  private allocate(size: i32): usize {
    const largeEnough = this.filledClasses & (u32.MAX_VALUE << (32 - clz(size - 1)));
    if (largeEnough !== 0) return this.takeFromGap(ctz(largeEnough), size);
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

  private takeFromGap(sizeClass: i32, size: i32): usize {
    const gap = this.gaps[sizeClass]!;
    this.gaps[sizeClass] = gap.next;
    if (!gap.next) this.filledClasses ^= 1 << sizeClass;
    this.addGap(changetype<usize>(gap) + size, gap.size - size);
    return changetype<usize>(gap);
  }

  private addBuffer(size: i32): usize {
    const buffer = __new(size, idof<ArrayBuffer>());
    this.buffers.push(changetype<ArrayBuffer>(buffer));
    return buffer;
  }
}
