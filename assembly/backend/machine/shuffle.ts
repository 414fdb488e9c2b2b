// Recognizes the shuffles that some target does in one instruction. Lanes are numbered through the first input and on
// through the second.

import { Node } from "../../ir/graph/node";
import { halfOf, repeated, VECTOR_BYTES } from "../../ir/graph/vector-operations";
import { allocate } from "../../support/arena";

/** In the order in which they are tried. `n` is what `Shuffle.match` returns. */
export const enum Pattern {
  /** These six read the first input alone. Any of four lanes, with two bits of `n` for each. */
  Permute,
  BroadcastFirst,
  /** Lane `n` everywhere. */
  Broadcast,
  /** Reverses the lanes within each group of so many bits. */
  Reverse16,
  Reverse32,
  Reverse64,
  /** Each lane stays in place, and comes from the second input if its bit of `n` is set. */
  Blend,
  ZipLow,
  ZipHigh,
  UnzipEven,
  UnzipOdd,
  TransposeEven,
  TransposeOdd,
  /** Consecutive lanes from lane `n` on. */
  Slide,
  /** Any two lanes of the first input, then any two of the second, with two bits of `n` for each. */
  Pick,
  /** Not a pattern: their number. */
  Count,
}

export const PATTERN_NAMES: StaticArray<string> = [
  "permute",
  "broadcast_first",
  "broadcast",
  "reverse16",
  "reverse32",
  "reverse64",
  "blend",
  "zip_low",
  "zip_high",
  "unzip_even",
  "unzip_odd",
  "transpose_even",
  "transpose_odd",
  "slide",
  "pick",
];

export const NO_MATCH: i32 = -1;
/** In each byte of a mask: the bit that chooses the second input. */
const SECOND_INPUT: i64 = 0x1010_1010_1010_1010;

@unmanaged
export class Shuffle {
  first: Node;
  second: Node;
  private low: i64;
  private high: i64;

  /** If only one input counts, it becomes both. */
  static of(node: Node): Shuffle {
    const shuffle = allocate<Shuffle>();
    shuffle.first = node.left;
    shuffle.second = node.right;
    shuffle.low = halfOf(node.input(2), 0);
    shuffle.high = halfOf(node.input(2), 1);
    if ((shuffle.low & shuffle.high & SECOND_INPUT) === SECOND_INPUT || node.left.equals(0)) shuffle.swap();
    if (((shuffle.low | shuffle.high) & SECOND_INPUT) === 0) shuffle.second = shuffle.first;
    if (shuffle.hasOneInput) {
      shuffle.low &= ~SECOND_INPUT;
      shuffle.high &= ~SECOND_INPUT;
    }
    return shuffle;
  }

  get hasOneInput(): bool {
    return this.first === this.second;
  }

  /** Exchanges the inputs, and keeps the result. */
  swap(): void {
    const first = this.first;
    this.first = this.second;
    this.second = first;
    this.low ^= SECOND_INPUT;
    this.high ^= SECOND_INPUT;
  }

  /** Half of the indices for a table lookup in one input. A byte that comes from the other has its top bit set. */
  indices(input: i32, half: i32): i64 {
    const mask = (half === 0 ? this.low : this.high) ^ (input === 0 ? 0 : SECOND_INPUT);
    return (mask & repeated(VECTOR_BYTES - 1, 1)) | ((mask & SECOND_INPUT) << 3);
  }

  /** Whether lanes of this size move as wholes. */
  keepsLanes(laneBytes: i32): bool {
    for (let i = 0; i < VECTOR_BYTES; i++) {
      if (this.byte(i) !== (this.byte(i & -laneBytes) & -laneBytes) + (i & (laneBytes - 1))) return false;
    }
    return true;
  }

  /** The pattern's `n`, or `NO_MATCH`. The shuffle keeps lanes of this size. */
  match(pattern: Pattern, laneBytes: i32): i32 {
    if (pattern < Pattern.Blend && !this.hasOneInput) return NO_MATCH;
    const count = VECTOR_BYTES / laneBytes;
    const significant = this.hasOneInput ? count - 1 : 2 * count - 1;
    const start = this.byte(0) / laneBytes;
    let n = pattern === Pattern.Broadcast || pattern === Pattern.Slide ? start : 0;
    if (n >= count) return NO_MATCH;
    for (let i = 0; i < count; i++) {
      const lane = this.byte(i * laneBytes) / laneBytes;
      if (((expectedLane(pattern, count, i, start, lane) ^ lane) & significant) !== 0) return NO_MATCH;
      if (pattern === Pattern.Blend) n |= i32(lane >= count) << i;
      if (pattern === Pattern.Permute || pattern === Pattern.Pick) n |= (lane & 3) << (2 * i);
    }
    return n;
  }

  private byte(index: i32): i32 {
    return (((index < 8 ? this.low : this.high) >> (8 * (index & 7))) & 0xff) as i32;
  }
}

/** What the pattern puts at `position`. Where it has a choice, that follows the `actual` lane. */
function expectedLane(pattern: Pattern, count: i32, position: i32, start: i32, actual: i32): i32 {
  const alternation = (position & 1) * count;
  switch (pattern) {
    case Pattern.Permute:
      return actual;
    case Pattern.BroadcastFirst:
      return 0;
    case Pattern.Broadcast:
      return start;
    case Pattern.Blend:
      return position + (actual & count);
    case Pattern.ZipLow:
    case Pattern.ZipHigh:
      return ((position + (pattern === Pattern.ZipHigh ? count : 0)) >> 1) + alternation;
    case Pattern.UnzipEven:
    case Pattern.UnzipOdd:
      return 2 * position + (pattern - Pattern.UnzipEven);
    case Pattern.TransposeEven:
    case Pattern.TransposeOdd:
      return (position & ~1) + alternation + (pattern - Pattern.TransposeEven);
    case Pattern.Slide:
      return start + position;
    case Pattern.Pick:
      return (actual & (count - 1)) + (2 * position >= count ? count : 0);
    default:
      return position ^ ((count >> (Pattern.Reverse64 + 1 - pattern)) - 1);
  }
}
