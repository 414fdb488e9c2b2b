// The runtime's own allocations for a guest. Each may collect, so a caller holds no reference across one.

import { alignObject } from "../../model/abi/heap";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Trap } from "../../model/abi/trap";
import { storeOf } from "../instance";
import { Address, collectHere, store32, store64, trap } from "../intrinsics";
import { thisProgram } from "../program";
import { giveUp } from "../report/print";
import { fillBytes } from "../support/bytes";
import { fillBox } from "./boxes";
import { heapAt } from "./collector";
import { allocateLarge, LARGE_OBJECT_BYTES, MOST_OBJECT_BYTES } from "./large-objects";
import { arrayBytes, BOX_BYTES, controlOf, isTagged, layoutAt } from "./objects";
import { Heap } from "./records";
import { ensureHeap, NO_ROOM_FOR_HEAP, tenuredBytes } from "./spaces";

/** @inline Not cleared. */
export function allocateYoung(base: Address, bytes: u32): u32 {
  const control = controlOf(base);
  if (control.top - bytes < control.limit) {
    control.wantedBytes = bytes;
    collectHere(base);
  }
  const object = control.top - bytes;
  control.top = object;
  return object;
}

/** All its fields are zero. */
export function newStruct(base: Address, header: u32): u32 {
  const bytes = layoutAt(base, header).bytes;
  const object = allocateYoung(base, bytes);
  fillBytes(base + object, 0, bytes);
  store32(base + object, header);
  return object;
}

/** All its elements are zero. */
export function newArray(base: Address, header: u32, length: u32): u32 {
  const bytes = arrayBytes(layoutAt(base, header), length);
  let array: u32;
  if (bytes < (LARGE_OBJECT_BYTES as u64)) {
    const rounded = alignObject(bytes as u32);
    array = allocateYoung(base, rounded);
    fillBytes(base + array, 0, rounded);
  } else {
    array = allocateLargeArray(heapAt(base), bytes);
  }
  store64(base + array, ((length as u64) << 32) | (header as u64));
  return array;
}

function allocateLargeArray(heap: Heap, bytes: u64): u32 {
  if (bytes > MOST_OBJECT_BYTES) trap(Trap.OutOfResources);
  if (heap.isStressed || tenuredBytes(heap) + bytes > heap.threshold) collectFor(heap, bytes);
  let array = allocateLarge(heap, bytes as u32);
  if (array !== 0) return array;
  heap.mustCompact = true;
  collectFor(heap, bytes);
  array = allocateLarge(heap, bytes as u32);
  if (array === 0) trap(Trap.OutOfResources);
  return array;
}

/** `bytes`: of the large object that waits, or 0. */
export function collectFor(heap: Heap, bytes: u64): void {
  heap.pendingBytes = bytes;
  controlOf(heap.base).wantedBytes = 0;
  collectHere(heap.base);
}

/** For code that need not have defined any objects. */
export function demandHeap(instance: InstanceHeader): Heap {
  const heap = ensureHeap(storeOf(instance));
  if (heap === null) giveUp(NO_ROOM_FOR_HEAP);
  if (thisProgram().stressesCollector) heap!.isStressed = true;
  return heap!;
}

/** `any.convert_extern`. */
export function anyFromExtern(instance: InstanceHeader, external: u64): u32 {
  if (external === 0 || isTagged(external)) return external as u32;
  const base = demandHeap(instance).base;
  return fillBox(base, allocateYoung(base, BOX_BYTES), external);
}
