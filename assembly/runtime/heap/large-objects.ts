// Large arrays. Each has whole pages at the top of the heap, and never moves. They count as old from the start.

import { load8, store8 } from "../intrinsics";
import { discardPages } from "../os/index";
import { fillBytes } from "../support/bytes";
import { poison } from "./objects";
import { Heap, LARGE_PAGE_BYTES, Offset } from "./records";
import { BYTES_PER_MARK_BYTE, chargeHeap, openRange } from "./spaces";

/** From here on, copying an array costs more than waiting for a whole collection to free it. */
export const LARGE_OBJECT_BYTES: u32 = 128 << 10;
/** So that a length is never negative, and an element's offset never wraps. */
export const MOST_OBJECT_BYTES: u64 = (2 << 30) - LARGE_PAGE_BYTES;

const enum PageState {
  /** It reads as zeros, and takes no memory. */
  Clean,
  /** Free, but as its last object left it. */
  Dirty,
  First,
  Rest,
}

function stateOf(heap: Heap, page: Offset): PageState {
  return load8(heap.largePages + page / LARGE_PAGE_BYTES) as PageState;
}

function setState(heap: Heap, page: Offset, state: PageState): void {
  store8(heap.largePages + page / LARGE_PAGE_BYTES, state);
}

export function inWholePages(bytes: u32): u32 {
  return (bytes + LARGE_PAGE_BYTES - 1) & -LARGE_PAGE_BYTES;
}

/** Zeroed pages, or 0. */
export function allocateLarge(heap: Heap, objectBytes: u32): u32 {
  const bytes = inWholePages(objectBytes);
  const object = findRoom(heap, bytes);
  if (object === 0 || !chargeHeap(heap, bytes)) return 0;
  if (object < heap.largeStart) {
    if (!openRange(heap, object, heap.largeStart)) return 0;
    // Old objects may have been here.
    if (object < heap.oldOpen) discardPages(heap.base + object, heap.oldOpen - object);
    heap.oldOpen = min(heap.oldOpen, object);
    heap.largeStart = object;
  }
  for (let page = object; page < object + bytes; page += LARGE_PAGE_BYTES) {
    if (stateOf(heap, page) === PageState.Dirty) fillBytes(heap.base + page, 0, LARGE_PAGE_BYTES);
    setState(heap, page, page === object ? PageState.First : PageState.Rest);
  }
  heap.largeBytes += bytes;
  return object;
}

/** The highest run of free pages that is long enough. It may reach below `largeStart`, but not into the old objects' room. */
function findRoom(heap: Heap, bytes: u32): Offset {
  let runEnd = heap.end;
  for (let page = heap.end; page > heap.largeStart && runEnd - page < bytes; page -= LARGE_PAGE_BYTES) {
    if (stateOf(heap, page - LARGE_PAGE_BYTES) >= PageState.First) runEnd = page - LARGE_PAGE_BYTES;
  }
  return (heap.oldTop as u64) + heap.nurseryBytes + bytes <= (runEnd as u64) ? runEnd - bytes : 0;
}

/** The first large object at or above a page, or the heap's end. */
export function nextLarge(heap: Heap, from: Offset): Offset {
  let page = from;
  while (page < heap.end && stateOf(heap, page) !== PageState.First) page += LARGE_PAGE_BYTES;
  return page;
}

/** Frees those that are not marked, and clears the marks of the rest. */
export function sweepLarge(heap: Heap): void {
  let isLive = false;
  heap.largeBytes = 0;
  for (let page = heap.largeStart; page < heap.end; page += LARGE_PAGE_BYTES) {
    const state = stateOf(heap, page);
    const mark = heap.marks + page / BYTES_PER_MARK_BYTE;
    if (state < PageState.First) continue;
    if (state === PageState.First) isLive = load8(mark) !== 0;
    if (state === PageState.First && isLive) store8(mark, 0);
    if (isLive) heap.largeBytes += LARGE_PAGE_BYTES;
    else setState(heap, page, PageState.Dirty);
    if (!isLive && heap.isStressed) poison(heap.base + page, LARGE_PAGE_BYTES);
  }
}

/** Gives the free pages back to the system, but for so many bytes of the highest, which are taken first. */
export function trimLarge(heap: Heap, keptBytes: u64): void {
  let kept: u64 = 0;
  let runEnd = heap.end;
  let lowest = heap.end;
  for (let page = heap.end - LARGE_PAGE_BYTES; page >= heap.largeStart - LARGE_PAGE_BYTES; page -= LARGE_PAGE_BYTES) {
    const state = page >= heap.largeStart ? stateOf(heap, page) : PageState.Clean;
    if (state === PageState.Dirty) kept += LARGE_PAGE_BYTES;
    if (state === PageState.Dirty && kept > keptBytes) {
      setState(heap, page, PageState.Clean);
      continue;
    }
    const runStart = page + LARGE_PAGE_BYTES;
    if (runStart < runEnd) discardPages(heap.base + runStart, runEnd - runStart);
    runEnd = page;
    if (state !== PageState.Clean) lowest = page;
  }
  heap.largeStart = lowest;
}
