// Decides what to collect, and how large the spaces are. docs/collector.md describes the whole.

import { NURSERY_START, OLD_START } from "../../model/abi/heap";
import { Trap } from "../../model/abi/trap";
import { Address, currentContext, isLibrary, trap } from "../intrinsics";
import { commitPages, discardPages, preferPageSize } from "../os/index";
import { LARGEST_PAGE_BYTES } from "../os/types";
import { recordAt } from "../support/records";
import { trimLarge } from "./large-objects";
import { controlOf, poison } from "./objects";
import { collectOld, prepareOld } from "./old";
import { Heap } from "./records";
import { listRoots } from "./roots";
import { chargeHeap, LEAST_THRESHOLD, openArea, openOld, tenuredBytes } from "./spaces";
import { COPY_STEP_BYTES, collectYoung, youngStackBytes } from "./young";

/** Holds any object that compiled code allocates by itself. A program that never fills it touches little memory. */
const LEAST_NURSERY_BYTES: u32 = 256 << 10;
/** A larger one would fall out of the cache for little gain, unless much survives. */
const USUAL_NURSERY_BYTES: u32 = 4 << 20;
/** It grows to this while much survives, and beyond it only to half of the old objects. */
const GROWN_NURSERY_BYTES: u32 = 16 << 20;
const MOST_NURSERY_BYTES: u32 = OLD_START - NURSERY_START;
/** The nursery doubles if a collection copies or scans more than one part of it in so many, and halves far below that. */
const BUSY_SHARE: u32 = 16;
const IDLE_SHARE: u32 = 128;
const IDLE_COLLECTIONS: u32 = 8;
/** Of the store's limit, the nursery takes one part in so many at most. */
const LIMIT_SHARE: u64 = 16;
/** With less room than one part in so many of its live objects, a program would do nothing but collect. */
const THRASHING_SHARE: u64 = 64;
/** What old objects may grow by until they are collected again, in quarters of the live ones. More costs memory, less time. */
const GROWTH_QUARTERS: u64 = 3;

const HUGE_PAGE_BYTES: u64 = 2 << 20;
const KEPT_STACK_BYTES: u64 = 256 << 10;

export function heapAt(base: Address): Heap {
  return isLibrary() ? currentContext().store.heap! : recordAt<Heap>(controlOf(base).owner);
}

/** Called by `Stub.Collect`. Returns with room in the nursery, or traps and leaves the heap whole. */
export function collectGarbage(base: Address, registers: Address, frameTop: Address): void {
  const heap = heapAt(base);
  const control = controlOf(base);
  const scanned = listRoots(heap, registers, frameTop);
  if (!openArea(heap.stack, youngStackBytes(heap))) trap(Trap.OutOfResources);
  heap.isBusy = true;
  const before = heap.oldTop;
  collectYoung(heap);
  if (heap.isStressed && heap.nurseryBytes !== 0) poison(base + control.top, heap.stressCursor - control.top);
  control.limit = NURSERY_START;
  control.top = NURSERY_START;

  const wanted = chooseNursery(heap, scanned * 8 + (heap.oldTop - before));
  const isDue = heap.isStressed || heap.mustCompact || tenuredBytes(heap) + heap.pendingBytes > heap.threshold;
  if (isDue) collectAll(heap);
  const hasRoom = resizeNursery(heap, wanted) || makeRoom(heap, wanted);
  heap.pendingBytes = 0;
  heap.isBusy = false;
  if (!hasRoom) trap(Trap.OutOfResources);
  if (heap.isStressed) admitOneObject(heap);
  else control.top = NURSERY_START + heap.nurseryBytes - COPY_STEP_BYTES;
}

/** The nursery is empty, and the roots are listed. */
export function collectAll(heap: Heap): void {
  const formerTop = heap.oldTop;
  const formerLarge = heap.largeBytes;
  if (prepareOld(heap)) collectOld(heap);
  heap.mustCompact = false;
  const live = tenuredBytes(heap);
  const growth = max(LEAST_THRESHOLD, (live / 4) * GROWTH_QUARTERS);
  heap.threshold = live + heap.pendingBytes + growth;
  if (heap.isStressed) return;
  // Each space keeps the pages that it is likely to fill again before the next time.
  trimLarge(heap, min(formerLarge - heap.largeBytes, growth + heap.pendingBytes));
  const kept = (heap.oldTop as u64) + growth;
  discardFrom(heap.base + kept, heap.base + min(heap.oldOpen, max(formerTop, heap.touchedTop)));
  heap.touchedTop = min(kept, max(formerTop, heap.touchedTop) as u64) as u32;
  discardFrom(heap.stack.start + heap.rootCount * 8 + KEPT_STACK_BYTES, heap.stack.start + heap.stack.openBytes);
}

/** Gives back the whole pages in a range, if there are any. */
function discardFrom(start: Address, end: Address): void {
  const first = (start + HUGE_PAGE_BYTES - 1) & -HUGE_PAGE_BYTES;
  if (first < (end & -LARGEST_PAGE_BYTES)) discardPages(first, (end & -LARGEST_PAGE_BYTES) - first);
}

/** `work` is what the last collection has copied and scanned. */
function chooseNursery(heap: Heap, work: u64): u32 {
  const present = heap.nurseryBytes;
  // A collection for a large object or for the host says nothing of the nursery.
  if (heap.isStressed || heap.pendingBytes !== 0 || heap.mustCompact) return max(present, LEAST_NURSERY_BYTES);
  let wanted = present;
  heap.idleCollections = work < ((present / IDLE_SHARE) as u64) ? heap.idleCollections + 1 : 0;
  if (present < USUAL_NURSERY_BYTES) {
    wanted = min(present * 4, USUAL_NURSERY_BYTES);
  } else if (work > ((present / BUSY_SHARE) as u64)) {
    const most = max(GROWN_NURSERY_BYTES as u64, max(tenuredBytes(heap) / 2, work));
    if ((present as u64) * 2 <= min(most, MOST_NURSERY_BYTES as u64)) wanted = present * 2;
  } else if (heap.idleCollections >= IDLE_COLLECTIONS && present > USUAL_NURSERY_BYTES) {
    wanted = present / 2;
  }
  const allowed = min(wanted as u64, heap.store.mostMemoryBytes / LIMIT_SHARE) as u32;
  return max(allowed & -LEAST_NURSERY_BYTES, LEAST_NURSERY_BYTES);
}

/** False if the limit or the system refuses, and the nursery then has no room at all. */
function resizeNursery(heap: Heap, bytes: u32): bool {
  const start = heap.base + NURSERY_START;
  const former = heap.nurseryBytes;
  heap.nurseryBytes = 0;
  const fits = openOld(heap, bytes) && (bytes <= former || commitPages(start, bytes)) && chargeHeap(heap, bytes);
  heap.nurseryBytes = fits ? bytes : 0;
  if (heap.nurseryBytes === former) return fits;
  heap.idleCollections = 0;
  if (heap.nurseryBytes < former) discardPages(start + heap.nurseryBytes, former - heap.nurseryBytes);
  if (fits && bytes >= USUAL_NURSERY_BYTES && former < USUAL_NURSERY_BYTES) {
    // Small pages that are there would keep the huge ones out.
    discardPages(start, bytes);
    preferPageSize(start, MOST_NURSERY_BYTES, true);
  }
  return fits;
}

/** The last resort: closes every gap, and takes a nursery of any size. */
function makeRoom(heap: Heap, wanted: u32): bool {
  heap.mustCompact = true;
  collectAll(heap);
  const least = max(LEAST_NURSERY_BYTES as u64, min(tenuredBytes(heap) / THRASHING_SHARE, wanted as u64));
  for (let bytes = wanted; (bytes as u64) >= least; bytes = (bytes / 2) & -LEAST_NURSERY_BYTES) {
    if (resizeNursery(heap, bytes)) return true;
  }
  return false;
}

/** Under stress: leaves room for just the object that waits, and not where the last one was. */
function admitOneObject(heap: Heap): void {
  const control = controlOf(heap.base);
  const end = NURSERY_START + heap.nurseryBytes - COPY_STEP_BYTES;
  const fits = heap.stressCursor !== 0 && heap.stressCursor + control.wantedBytes <= end;
  control.limit = fits ? heap.stressCursor : NURSERY_START;
  control.top = control.limit + control.wantedBytes;
  heap.stressCursor = control.top;
}
