// The collector's own state. It lies in a second reservation, the work area, with the tables that go with the heap.

import { Bytes, Flag, Inline, StoreRef } from "../../model/abi/record";
import { Address } from "../intrinsics";
import { Mapping } from "../store/mapping";
import { FrameCache } from "../thread/frame-records";

/** Offsets in the heap are 32 bits, as references are. */
export type Offset = u32;

/** Large objects take whole pages of this size. */
export const LARGE_PAGE_BYTES: u32 = 64 << 10;
const MOST_LARGE_PAGES: u32 = 65536;

/** By which a host holds an object. One that is free has no reference, and the next free one's index for its count. */
@unmanaged
export class Handle {
  reference!: u32;
  count!: u32;
}

/** Room in the work area that is committed as far as it is needed. */
@unmanaged
export class Area {
  start!: Address;
  capacity!: u64;
  openBytes!: u64;
}

@unmanaged
export class Heap {
  workMapping!: Inline<Mapping>;
  heapMapping!: Inline<Mapping>;
  base!: Address;
  store!: StoreRef;
  /** What it counts towards the store's limit. */
  chargedBytes!: u64;

  /** Old objects lie below `oldTop`. Those below `staticEnd` are roots, and never move. */
  staticEnd!: Offset;
  oldTop!: Offset;
  /** From here on they lie one behind the other, or 0 if the last collection has left gaps. */
  denseStart!: Offset;
  /** Committed, and always far enough above `oldTop` for all of the nursery to fit. */
  oldOpen!: Offset;
  /** Large objects lie from here to `end`. */
  largeStart!: Offset;
  end!: Offset;
  layoutsTop!: Offset;
  /** Above this and `oldTop`, the room for old objects takes no memory. */
  touchedTop!: Offset;
  nurseryBytes!: u32;
  /** Collections in a row that found the nursery larger than they needed. */
  idleCollections!: u32;
  largeBytes!: u64;
  /** Old and large objects may take so much before they are collected. */
  threshold!: u64;
  /** Those of a large object that waits for the collection at hand. */
  pendingBytes!: u64;
  /** Makes the next collection a whole one, which leaves no gap. */
  mustCompact!: Flag;
  /** Set while objects may be out of order. */
  isBusy!: Flag;
  isStressed!: Flag;
  /** Whether it serves a script's closed world, and no other instance. */
  isClosed!: Flag;

  /** A bit for each 8 bytes of the heap, and a destination for each word of those bits. */
  marks!: Address;
  destinations!: Address;
  /** The addresses of the roots, and behind them the objects or slots that are yet to be visited. */
  stack!: Inline<Area>;
  rootCount!: u64;

  handles!: Inline<Area>;
  /** Indices of handles, hashed by their references. A collection makes it stale, which `indexMask` of 0 says. */
  handleIndex!: Inline<Area>;
  handleCount!: u32;
  freeHandle!: u32;
  indexMask!: u32;
  /** Under stress: where in the nursery the next object goes. */
  stressCursor!: u32;

  frames!: Inline<FrameCache>;
  /** A `PageState` for each. */
  largePages!: Bytes<typeof MOST_LARGE_PAGES>;
}
