// A priority queue of live ranges with 32 levels, first in and first out within each. Finer order buys nothing: ranges
// of about one length are best taken in the order of the code.

import { allocate } from "../../support/arena";
import { Slice } from "../../support/vector";
import { LiveRange } from "./live-range";

const LEVELS: i32 = 32;

@unmanaged
export class RangeQueue {
  private filledLevels: u32;
  private heads: Slice<LiveRange>;
  private tails: Slice<LiveRange>;

  static create(): RangeQueue {
    const queue = allocate<RangeQueue>();
    queue.heads = Slice.create<LiveRange>(LEVELS);
    queue.tails = Slice.create<LiveRange>(LEVELS);
    return queue;
  }

  @inline
  get isEmpty(): bool {
    return this.filledLevels === 0;
  }

  /** The level is the logarithm of `priority`. */
  @inline
  push(range: LiveRange, priority: u32): void {
    const level = LEVELS - 1 - (clz(priority | 1) as i32);
    range.next = null;
    if (this.filledLevels & (1 << level)) this.tails[level].next = range;
    else this.heads[level] = range;
    this.tails[level] = range;
    this.filledLevels |= 1 << level;
  }

  @inline
  pop(): LiveRange {
    const level = LEVELS - 1 - (clz(this.filledLevels) as i32);
    const range = this.heads[level];
    if (range.next) this.heads[level] = range.next!;
    else this.filledLevels ^= 1 << level;
    return range;
  }
}
