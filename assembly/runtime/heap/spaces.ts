// Reserves a store's heap, and commits its parts as they grow. Nothing here collects, or ends a guest's call.

import {
  BOX_HEADER,
  CONTROL_START,
  EXCEPTION_HEADER,
  FIRST_TYPE_HEADER,
  LAYOUTS_START,
  LayoutKind,
  NULL_GUARD_BYTES,
  NURSERY_START,
  OLD_START,
  REMEMBERED_START,
  SLOT_BYTES,
} from "../../model/abi/heap";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Address, isLibrary } from "../intrinsics";
import { commitPages, LIMITS_ADDRESS_SPACE, preferPageSize, releasePages } from "../os/index";
import { LARGEST_PAGE_BYTES } from "../os/types";
import { charge, chargedBytes, own, refund, reserveOrClaim } from "../store/allocation";
import { Store } from "../store/records";
import { fillBytes } from "../support/bytes";
import { addressOf, recordAt } from "../support/records";
import { BOX_BYTES, controlOf, layoutAt } from "./objects";
import { Area, Heap, LARGE_PAGE_BYTES, Offset } from "./records";

const MOST_HEAP_BYTES: u64 = 4 << 30;
/** Under a limit on address space, the heap is halved until it fits, down to this. */
const LEAST_HEAP_BYTES: u64 = 512 << 20;
const RECORD_BYTES: u64 = 256 << 10;
/** Old space is committed in steps of this size. */
const OLD_STEP_BYTES: u32 = 2 << 20;
/** No collection of old objects is worth its while before they take this much. */
export const LEAST_THRESHOLD: u64 = 8 << 20;
/** The bytes of the heap for one byte of each table. */
export const BYTES_PER_MARK_BYTE: u32 = 64;
export const BYTES_PER_DESTINATION_BYTE: u32 = 128;
const BYTES_PER_REMEMBERED_BYTE: u32 = 8 * SLOT_BYTES;

/** The store's heap, which is made if need be. Null on failure. */
export function ensureHeap(store: Store, isAtZero: bool = false): Heap | null {
  for (let bytes = MOST_HEAP_BYTES; store.heap === null && bytes >= LEAST_HEAP_BYTES; bytes >>= 1) {
    const heap = reserveHeap(store, bytes, isAtZero);
    if (heap !== null) attachHeap(store, heap);
  }
  return store.heap;
}

/** Makes a heap that belongs to no store the heap of one that has none. */
export function attachHeap(store: Store, heap: Heap): void {
  const newest = store.newestInstance;
  store.heap = heap;
  heap.store = store;
  heap.isClosed = !isLibrary() && newest !== null && newest.module.isClosed;
  for (let instance = newest; instance !== null; instance = instance.previous) {
    if (serves(heap, instance)) instance.heapBase = heap.base;
  }
  if (!isLibrary()) {
    controlOf(heap.base).owner = addressOf(heap);
    return;
  }
  // The heap's pages must go before those in which their record lies.
  own(store, heap.workMapping, heap.workMapping.start, heap.workMapping.bytes);
  own(store, heap.heapMapping, heap.heapMapping.start, heap.heapMapping.bytes);
}

/** A script's runner keeps its closed world and its open one apart. */
export function serves(heap: Heap, instance: InstanceHeader): bool {
  return isLibrary() || instance.module.isClosed === heap.isClosed;
}

/** Only in an executable: a library's heap ends with its store. */
export function releaseHeap(heap: Heap): void {
  refund(heap.store, heap.chargedBytes);
  heap.store.heap = null;
  releasePages(heap.heapMapping.start, heap.heapMapping.bytes);
  releasePages(addressOf(heap), heap.workMapping.bytes);
}

/** The guard at the far end covers any field of any offset, even on a path that the processor has only guessed. */
function reserveHeap(store: Store, bytes: u64, isAtZero: bool): Heap | null {
  const skipped: u64 = isAtZero ? NULL_GUARD_BYTES : 0;
  const heapBytes = bytes + NULL_GUARD_BYTES - skipped;
  const workBytes = RECORD_BYTES + bytes / 32 + bytes / 8 + bytes / 2;
  const start = reserveOrClaim(store, skipped, heapBytes);
  const work = start !== 0 ? reserveOrClaim(store, 0, workBytes) : 0;
  const base = start - skipped;
  const isReady =
    work !== 0 &&
    commitPages(work, RECORD_BYTES) &&
    commitPages(base + CONTROL_START, REMEMBERED_START - CONTROL_START) &&
    commitPages(base + LAYOUTS_START, LARGEST_PAGE_BYTES);
  if (!isReady) {
    if (start !== 0) releasePages(start, heapBytes);
    if (work !== 0) releasePages(work, workBytes);
    return null;
  }
  const heap = recordAt<Heap>(work);
  heap.workMapping.start = work;
  heap.workMapping.bytes = workBytes;
  heap.heapMapping.start = start;
  heap.heapMapping.bytes = heapBytes;
  heap.base = base;
  heap.marks = work + RECORD_BYTES;
  heap.destinations = heap.marks + bytes / BYTES_PER_MARK_BYTE;
  placeArea(heap.handles, heap.marks + bytes / 32, bytes / 16);
  placeArea(heap.handleIndex, heap.handles.start + bytes / 16, bytes / 16);
  placeArea(heap.stack, heap.handleIndex.start + bytes / 16, bytes / 2);
  layOutSpaces(heap, (bytes - LARGE_PAGE_BYTES) as u32);
  return heap;
}

function placeArea(area: Area, start: Address, capacity: u64): void {
  area.start = start;
  area.capacity = capacity;
}

/** The nursery starts with no room, so a heap that only holds what the host or a constant has made needs none. */
function layOutSpaces(heap: Heap, end: Offset): void {
  const base = heap.base;
  heap.staticEnd = OLD_START;
  heap.oldTop = OLD_START;
  heap.denseStart = OLD_START;
  heap.oldOpen = OLD_START;
  heap.largeStart = end;
  heap.end = end;
  heap.layoutsTop = FIRST_TYPE_HEADER;
  heap.threshold = LEAST_THRESHOLD;
  heap.handleCount = 1;
  controlOf(base).top = NURSERY_START;
  controlOf(base).limit = NURSERY_START;
  layoutAt(base, BOX_HEADER).bytes = BOX_BYTES;
  layoutAt(base, EXCEPTION_HEADER).bytes = 1;
  layoutAt(base, EXCEPTION_HEADER).kind = LayoutKind.Exception;
}

/** Commits the first so many bytes. False on failure. */
export function openArea(area: Area, bytes: u64): bool {
  if (bytes <= area.openBytes) return true;
  const wanted = min((bytes + bytes / 4 + LARGEST_PAGE_BYTES) & -LARGEST_PAGE_BYTES, area.capacity);
  if (bytes > wanted || !commitPages(area.start, wanted)) return false;
  area.openBytes = wanted;
  return true;
}

/** Commits the entries of a table for a part of the heap. */
export function openEntries(table: Address, bytesPerByte: u32, from: Offset, to: Offset): bool {
  const first = (table + from / bytesPerByte) & -LARGEST_PAGE_BYTES;
  return commitPages(first, ((table + to / bytesPerByte + LARGEST_PAGE_BYTES) & -LARGEST_PAGE_BYTES) - first);
}

/** Commits whole pages of the heap that will hold old or large objects. */
export function openRange(heap: Heap, from: Offset, to: Offset): bool {
  const base = heap.base;
  if (
    !commitPages(base + from, to - from) ||
    !openEntries(base + REMEMBERED_START, BYTES_PER_REMEMBERED_BYTE, from, to)
  ) {
    return false;
  }
  // A small program should not pay for clearing a huge page.
  if (from >= OLD_START + OLD_STEP_BYTES) preferPageSize(base + from, to - from, true);
  return true;
}

/** Makes sure of room for so many more bytes of old objects. */
export function openOld(heap: Heap, bytes: u64): bool {
  const wanted = (heap.oldTop as u64) + bytes;
  if (wanted <= (heap.oldOpen as u64)) return true;
  const end = min((wanted + OLD_STEP_BYTES - 1) & -(OLD_STEP_BYTES as u64), heap.largeStart as u64);
  if (wanted > end || !openRange(heap, heap.oldOpen, end as u32)) return false;
  heap.oldOpen = end as u32;
  return true;
}

/** @inline Of the old and the large objects, live or not. */
export function tenuredBytes(heap: Heap): u64 {
  return ((heap.oldTop - OLD_START) as u64) + heap.largeBytes;
}

/** Counts the heap, with so much more, against the store's limit. What it has already is counted even if that fails. */
export function chargeHeap(heap: Heap, moreBytes: u64): bool {
  const store = heap.store;
  const present = tenuredBytes(heap) + heap.nurseryBytes;
  refund(store, heap.chargedBytes - present);
  heap.chargedBytes = present;
  if (chargedBytes(store) > store.mostMemoryBytes || !charge(store, moreBytes)) return false;
  heap.chargedBytes += moreBytes;
  return true;
}

/** Zeroed room among the old objects, or 0. It moves nothing, so it serves where no stack map describes the caller. */
export function allocateOld(heap: Heap, bytes: u32): u32 {
  if (!openOld(heap, (bytes as u64) + heap.nurseryBytes) || !chargeHeap(heap, bytes)) return 0;
  const object = heap.oldTop;
  heap.oldTop += bytes;
  fillBytes(heap.base + object, 0, bytes);
  return object;
}

export const NO_ROOM_FOR_HEAP: string = LIMITS_ADDRESS_SPACE
  ? "cannot reserve the address space for objects; raise the limit with `ulimit -v`"
  : "out of memory for the heap of objects";
