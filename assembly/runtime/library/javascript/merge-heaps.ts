// Moves the objects of a store that is being merged into the heap of the store that takes it over. The other's heap has
// just been collected, and no frame refers to it. An object that has been copied has its new place for its length.

import { DEPTH_OFFSET, LayoutKind, LENGTH_OFFSET, SLOT_SHIFT } from "../../../model/abi/heap";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { HalfWords, Words } from "../../../model/abi/record";
import { Trap } from "../../../model/abi/trap";
import { defineLayouts } from "../../heap/constants";
import { handleAt } from "../../heap/handles";
import { allocateLarge, inWholePages, nextLarge } from "../../heap/large-objects";
import { bytesOf, CHUNK_BYTES, isObject, lastChunk, layoutAt, layoutOf, maskOf } from "../../heap/objects";
import { Handle, Heap } from "../../heap/records";
import { listStoreRoots } from "../../heap/roots";
import { allocateOld, ensureHeap, NO_ROOM_FOR_HEAP, openArea } from "../../heap/spaces";
import { Address, copyForward, load32, store32, trap } from "../../intrinsics";
import { discardPages } from "../../os/index";
import { giveUp } from "../../report/print";
import { allocate, refund } from "../../store/allocation";
import { Store } from "../../store/records";
import { addressOf, recordAt, sizeOf } from "../../support/records";

/** The other's types have their successors, and its instances are not yet moved. Returns what its handles' indices grow by. */
export function adoptHeap(store: Store, other: Store): u32 {
  const source = other.heap;
  if (source === null) return 0;
  const heap = ensureHeap(store);
  if (heap === null) giveUp(NO_ROOM_FOR_HEAP);
  for (let instance = other.newestInstance; instance !== null; instance = instance.previous) {
    if (instance.module.objects.isLinked) moveLayouts(heap!, source, instance);
  }
  const first = heap!.oldTop;
  for (let object = source.denseStart; object < source.oldTop; ) object += copyObject(heap!, source, object);
  for (let large = nextLarge(source, source.largeStart); large < source.end; ) {
    large = nextLarge(source, large + inWholePages(copyObject(heap!, source, large)));
  }
  for (let object = first; object < heap!.oldTop; ) object += updateObject(heap!.base, source, object);
  for (let large = nextLarge(source, source.largeStart); large < source.end; ) {
    large = nextLarge(source, large + inWholePages(updateObject(heap!.base, source, placeOf(source, large))));
  }
  source.rootCount = 0;
  listStoreRoots(source);
  const roots = recordAt<Words>(source.stack.start);
  for (let i: u64 = 0; i < source.rootCount; i++) store32(roots[i], placeOf(source, load32(roots[i])));
  const shift = adoptHandles(heap!, source);
  heap!.isStressed = heap!.isStressed || source.isStressed;
  refund(other, source.chargedBytes);
  discardPages(source.heapMapping.start, source.heapMapping.bytes);
  return shift;
}

/** Each of the source's layouts gets its successor's header in place of its depth. */
function moveLayouts(heap: Heap, source: Heap, instance: InstanceHeader): void {
  const layouts = instance.module.objects.target.layouts;
  const former = recordAt<HalfWords>(allocate(heap.store, (layouts.length as u64) * 4));
  for (let i: u32 = 0; i < layouts.length; i++) former[i] = load32(addressOf(instance) + layouts[i].header);
  if (!defineLayouts(heap, instance)) trap(Trap.OutOfResources);
  // An instance that failed early has none.
  for (let i: u32 = 0; i < layouts.length && former[i] !== 0; i++) {
    store32(
      addressOf(layoutAt(source.base, former[i])) + DEPTH_OFFSET,
      load32(addressOf(instance) + layouts[i].header),
    );
  }
}

function placeOf(source: Heap, object: u32): u32 {
  return load32(source.base + object + LENGTH_OFFSET);
}

/** Returns its size. */
function copyObject(heap: Heap, source: Heap, object: u32): u32 {
  const start = source.base + object;
  const layout = layoutOf(source.base, object);
  const bytes = bytesOf(start, layout);
  const copy = object >= source.largeStart ? allocateLarge(heap, bytes) : allocateOld(heap, bytes);
  if (copy === 0) trap(Trap.OutOfResources);
  copyForward(heap.base + copy, start, bytes);
  if (layout.kind >= LayoutKind.Struct) store32(heap.base + copy, load32(addressOf(layout) + DEPTH_OFFSET));
  store32(start + LENGTH_OFFSET, copy);
  return bytes;
}

/** Returns its size. */
function updateObject(base: Address, source: Heap, reference: u32): u32 {
  const object = base + reference;
  const layout = layoutOf(base, reference);
  const bytes = bytesOf(object, layout);
  for (let chunk: u32 = 0; chunk <= lastChunk(layout, bytes); chunk += CHUNK_BYTES) {
    for (let mask = maskOf(base, object, layout, chunk); mask !== 0; mask &= mask - 1) {
      const slot = object + chunk + (ctz(mask) << SLOT_SHIFT);
      if (isObject(load32(slot))) store32(slot, placeOf(source, load32(slot)));
    }
  }
  return bytes;
}

function adoptHandles(heap: Heap, source: Heap): u32 {
  const shift = heap.handleCount - 1;
  if (!openArea(heap.handles, ((shift + source.handleCount) as u64) * sizeOf<Handle>())) trap(Trap.OutOfResources);
  for (let i: u32 = 1; i < source.handleCount; i++) {
    const handle = handleAt(heap, i + shift);
    handle.reference = handleAt(source, i).reference;
    handle.count = handle.reference !== 0 ? handleAt(source, i).count : heap.freeHandle;
    if (handle.reference === 0) heap.freeHandle = i + shift;
  }
  heap.handleCount = shift + source.handleCount;
  heap.indexMask = 0;
  return shift;
}
