// Collects the old and the large objects, while the nursery is empty: marks what is reachable, and slides the old
// objects down over the gaps. That needs no second space, leaves no fragments, and keeps their order.
//
// An old object has a mark for each of its words. So its new place follows from the marks alone: the destination of its
// block, which is what one word of marks covers, plus the marks before it there. One pass then moves and updates.

import { OBJECT_ALIGNMENT, OLD_START, SLOT_SHIFT } from "../../model/abi/heap";
import { Words } from "../../model/abi/record";
import { Address, load32, load64, store32, store64 } from "../intrinsics";
import { LARGEST_PAGE_BYTES } from "../os/types";
import { fillBytes, moveBytes } from "../support/bytes";
import { recordAt } from "../support/records";
import { inWholePages, nextLarge, sweepLarge } from "./large-objects";
import { bytesOf, CHUNK_BYTES, isObject, lastChunk, layoutOf, maskOf, poison } from "./objects";
import { Heap, Offset } from "./records";
import { BYTES_PER_DESTINATION_BYTE, BYTES_PER_MARK_BYTE, openArea, openEntries, openOld } from "./spaces";

const BLOCK_BYTES: u32 = 64 * OBJECT_ALIGNMENT;
/** Gaps of up to this share of the oldest objects are left, since closing one moves everything behind it. */
const TOLERATED_GAPS: u32 = 32;

const MOST_RUN_BYTES: u32 = 16 << 10;

/** Commits what `collectOld` needs. Every object may wait on the stack once. */
export function prepareOld(heap: Heap): bool {
  return (
    openEntries(heap.marks, BYTES_PER_MARK_BYTE, OLD_START, heap.oldTop) &&
    openEntries(heap.marks, BYTES_PER_MARK_BYTE, heap.largeStart, heap.end) &&
    openEntries(heap.destinations, BYTES_PER_DESTINATION_BYTE, OLD_START, heap.oldTop) &&
    openArea(heap.stack, heap.rootCount * 8 + (heap.oldTop - OLD_START) / 2 + LARGEST_PAGE_BYTES * 2)
  );
}

export function collectOld(heap: Heap): void {
  const top = heap.oldTop;
  markReachable(heap);
  sweepLarge(heap);
  const first = heap.isStressed ? heap.staticEnd : findFirstGap(heap);
  const start = heap.isStressed ? chooseStressedPlace(heap) : first;
  const end = planMoves(heap, first, start);
  if (end !== start) slide(heap, first);
  heap.oldTop = end;
  heap.denseStart = heap.isStressed ? start : heap.mustCompact ? OLD_START : 0;
  if (heap.isStressed) poisonAround(heap, start, end, top);
  const firstWord = markWord(heap.marks, OLD_START);
  fillBytes(firstWord, 0, markWord(heap.marks, top) + 8 - firstWord);
}

/** @inline */
function markWord(marks: Address, offset: Offset): Address {
  return marks + (offset / BLOCK_BYTES) * 8;
}

/** @inline Shifts count modulo 64. */
function markBit(offset: Offset): u64 {
  return (1 as u64) << ((offset / OBJECT_ALIGNMENT) as u64);
}

/** @inline Returns the stack's new top. */
function visit(marks: Address, reference: u32, pending: Address): Address {
  if (!isObject(reference)) return pending;
  const word = markWord(marks, reference);
  const bits = load64(word);
  if (bits & markBit(reference)) return pending;
  store64(word, bits | markBit(reference));
  store32(pending, reference);
  return pending + 4;
}

function markReachable(heap: Heap): void {
  const base = heap.base;
  const marks = heap.marks;
  const roots = recordAt<Words>(heap.stack.start);
  const bottom = heap.stack.start + heap.rootCount * 8;
  const top = heap.oldTop;
  let pending = bottom;
  for (let i: u64 = 0; i < heap.rootCount; i++) pending = visit(marks, load32(roots[i]), pending);
  for (let object = OLD_START; object < heap.staticEnd; object += bytesOf(base + object, layoutOf(base, object))) {
    pending = visit(marks, object, pending);
  }
  while (pending !== bottom) {
    pending -= 4;
    const reference = load32(pending);
    const object = base + reference;
    const layout = layoutOf(base, reference);
    const bytes = bytesOf(object, layout);
    if (reference < top) markExtent(marks, reference, bytes);
    for (let chunk = lastChunk(layout, bytes); ; chunk -= CHUNK_BYTES) {
      for (let mask = maskOf(base, object, layout, chunk); mask !== 0; ) {
        const index = 63 - clz(mask);
        mask ^= (1 as u64) << index;
        pending = visit(marks, load32(object + chunk + (index << SLOT_SHIFT)), pending);
      }
      if (chunk === 0) break;
    }
  }
}

/** @inline */
function markExtent(marks: Address, object: Offset, bytes: u32): void {
  const last = markWord(marks, object + bytes - OBJECT_ALIGNMENT);
  let word = markWord(marks, object);
  let bits = -markBit(object);
  for (; word < last; word += 8, bits = u64.MAX_VALUE) store64(word, load64(word) | bits);
  store64(word, load64(word) | (bits & (markBit(object + bytes - OBJECT_ALIGNMENT) * 2 - 1)));
}

/** @inline The first marked word from `from` on, or `top`. */
function nextMarked(marks: Address, from: Offset, top: Offset): Offset {
  let block = from & -BLOCK_BYTES;
  let bits = load64(markWord(marks, block)) & -markBit(from);
  while (bits === 0 && block + BLOCK_BYTES < top) {
    block += BLOCK_BYTES;
    bits = load64(markWord(marks, block));
  }
  return bits === 0 ? top : block + (ctz(bits) as u32) * OBJECT_ALIGNMENT;
}

/** The start of the first gap that is to be closed, or the top. */
function findFirstGap(heap: Heap): Offset {
  let found: Offset = 0;
  let deadBytes: u32 = 0;
  for (let block = OLD_START; block <= heap.oldTop; block += BLOCK_BYTES) {
    const bits = load64(markWord(heap.marks, block));
    if (bits === u64.MAX_VALUE) continue;
    const isTolerated = !heap.mustCompact && deadBytes <= (block - OLD_START) / TOLERATED_GAPS;
    if (found === 0 || (isTolerated && bits !== 0)) found = block + (ctz(~bits) as u32) * OBJECT_ALIGNMENT;
    deadBytes += (popcnt(~bits) as u32) * OBJECT_ALIGNMENT;
  }
  return found;
}

/** Under stress, where every object can go that no object is now: below them if they fit there, and else above. */
function chooseStressedPlace(heap: Heap): Offset {
  const lowest = nextMarked(heap.marks, heap.staticEnd, heap.oldTop);
  const bytes = heap.oldTop - lowest;
  return lowest - heap.staticEnd >= bytes || !openOld(heap, bytes) ? heap.staticEnd : heap.oldTop;
}

function poisonAround(heap: Heap, start: Offset, end: Offset, formerTop: Offset): void {
  poison(heap.base + heap.staticEnd, start - heap.staticEnd);
  if (formerTop > end) poison(heap.base + end, formerTop - end);
}

/** Gives the objects from `first` on their places from `start` on. Returns where they will end. */
function planMoves(heap: Heap, first: Offset, start: Offset): Offset {
  const staying = load64(markWord(heap.marks, first)) & (markBit(first) - 1);
  let next = start - (popcnt(staying) as u32) * OBJECT_ALIGNMENT;
  for (let block = first & -BLOCK_BYTES; block <= heap.oldTop; block += BLOCK_BYTES) {
    store32(heap.destinations + (block / BLOCK_BYTES) * 4, next);
    next += (popcnt(load64(markWord(heap.marks, block))) as u32) * OBJECT_ALIGNMENT;
  }
  return next;
}

/** @inline */
function destinationOf(marks: Address, destinations: Address, object: Offset): Offset {
  const before = load64(markWord(marks, object)) & (markBit(object) - 1);
  return load32(destinations + (object / BLOCK_BYTES) * 4) + (popcnt(before) as u32) * OBJECT_ALIGNMENT;
}

/** @inline `moving` is the number of bytes from `first` on in which objects move. */
function update(marks: Address, destinations: Address, slot: Address, first: Offset, moving: u32): void {
  const reference = load32(slot);
  if (reference - first < moving && (reference & 1) === 0) store32(slot, destinationOf(marks, destinations, reference));
}

/** @inline Returns its size. */
function updateObject(heap: Heap, reference: u32, first: Offset, moving: u32): u32 {
  const base = heap.base;
  const marks = heap.marks;
  const destinations = heap.destinations;
  const object = base + reference;
  const layout = layoutOf(base, reference);
  const bytes = bytesOf(object, layout);
  for (let chunk = lastChunk(layout, bytes); ; chunk -= CHUNK_BYTES) {
    for (let mask = maskOf(base, object, layout, chunk); mask !== 0; mask &= mask - 1) {
      update(marks, destinations, object + chunk + (ctz(mask) << SLOT_SHIFT), first, moving);
    }
    if (chunk === 0) break;
  }
  return bytes;
}

/** Updates every reference, and moves each run of live objects once its own are updated. */
function slide(heap: Heap, first: Offset): void {
  const marks = heap.marks;
  const top = heap.oldTop;
  const moving = top - first;
  const roots = recordAt<Words>(heap.stack.start);
  for (let i: u64 = 0; i < heap.rootCount; i++) update(marks, heap.destinations, roots[i], first, moving);
  for (let large = nextLarge(heap, heap.largeStart); large < heap.end; ) {
    large = nextLarge(heap, large + inWholePages(updateObject(heap, large, first, moving)));
  }
  for (let object = nextMarked(marks, OLD_START, top); object < top; object = nextMarked(marks, object, top)) {
    const run = object;
    // A short run is still in the cache when it moves.
    do object += updateObject(heap, object, first, moving);
    while (
      object - run < MOST_RUN_BYTES &&
      object !== first &&
      (load64(markWord(marks, object)) & markBit(object)) !== 0
    );
    if (run >= first)
      moveBytes(heap.base + destinationOf(marks, heap.destinations, run), heap.base + run, object - run);
  }
}
