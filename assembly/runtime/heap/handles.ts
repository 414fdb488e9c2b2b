// References as a host knows them. That is the form of an `externref`, but for an object: in place of its reference,
// which a collection would change, the lower half is twice the index of a handle.
//
// An object has at most one handle, which counts how often the host has got it. One whose count is 0 lasts until the
// next collection.

import { Context } from "../../model/abi/context";
import { InstanceHeader } from "../../model/abi/instance-header";
import { HalfWords, Items } from "../../model/abi/record";
import { describeTrap, Trap } from "../../model/abi/trap";
import { HeapType } from "../../model/abi/type-bits";
import { storeOf } from "../instance";
import {
  Address,
  currentContext,
  isLibrary,
  load32,
  load64,
  stackAllocate,
  store32,
  store64,
  trap,
} from "../intrinsics";
import { Store } from "../store/records";
import { fillBytes } from "../support/bytes";
import { addressOfField, recordAt, sizeOf } from "../support/records";
import { fail, leaveWithFailure } from "../thread/failure";
import { anyFromExtern } from "./allocation";
import { boxInPlace, externFromAny } from "./boxes";
import { isObject, isReferenceType, isTagged } from "./objects";
import { Handle, Heap } from "./records";
import { openArea } from "./spaces";

const LEAST_INDEX_ENTRIES: u32 = 64;

export function handleAt(heap: Heap, index: u32): Handle {
  return recordAt<Items<Handle>>(heap.handles.start)[index];
}

/** Null unless the word stands for an object. */
export function handleOf(store: Store, word: u64): Handle | null {
  const heap = store.heap;
  if (heap === null || !isTagged(word) || !isObject(word as u32) || (word as u32) / 2 >= heap.handleCount) return null;
  const handle = handleAt(heap, (word as u32) / 2);
  return handle.reference !== 0 ? handle : null;
}

/** Where the index has the handle for a reference, or else a 0. */
function findEntry(heap: Heap, reference: u32): Address {
  const entries = recordAt<HalfWords>(heap.handleIndex.start);
  let at = (reference * 0x9e37_79b1) >> clz(heap.indexMask);
  while (entries[at] !== 0 && handleAt(heap, entries[at]).reference !== reference) at = (at + 1) & heap.indexMask;
  return addressOfField(entries[at]);
}

/** Keeps the index at most half full. False for a lack of memory. */
function refreshIndex(heap: Heap): bool {
  if (heap.handleCount <= heap.indexMask / 2) return true;
  const entries = max(LEAST_INDEX_ENTRIES, (4 as u32) << (31 - clz(heap.handleCount)));
  if (!openArea(heap.handleIndex, (entries as u64) * 4)) return false;
  fillBytes(heap.handleIndex.start, 0, (entries as u64) * 4);
  heap.indexMask = entries - 1;
  for (let i: u32 = 1; i < heap.handleCount; i++) {
    if (handleAt(heap, i).reference !== 0) store32(findEntry(heap, handleAt(heap, i).reference), i);
  }
  return true;
}

/** Turns the `externref` in a cell into what the host gets. False for a lack of memory. */
export function giveToHost(store: Store, cell: Address): bool {
  const reference = load32(cell);
  if (!isTagged(load64(cell)) || !isObject(reference)) return true;
  const heap = store.heap!;
  if (!refreshIndex(heap) || !openArea(heap.handles, ((heap.handleCount + 1) as u64) * sizeOf<Handle>())) return false;
  const entry = findEntry(heap, reference);
  if (load32(entry) === 0) {
    const index = heap.freeHandle !== 0 ? heap.freeHandle : heap.handleCount;
    if (heap.freeHandle !== 0) heap.freeHandle = handleAt(heap, index).count;
    else heap.handleCount++;
    handleAt(heap, index).count = 0;
    handleAt(heap, index).reference = reference;
    store32(entry, index);
  }
  retain(handleAt(heap, load32(entry)));
  store32(cell, load32(entry) * 2);
  return true;
}

/** A count that has reached its greatest value stays there. */
export function retain(handle: Handle): void {
  if (handle.count !== u32.MAX_VALUE) handle.count++;
}

export function release(handle: Handle): void {
  if (handle.count !== u32.MAX_VALUE && handle.count !== 0) handle.count--;
}

/** The reverse of `giveToHost`. False for a handle that is no longer one. */
export function takeFromHost(store: Store, cell: Address): bool {
  if (!isTagged(load64(cell)) || (load32(cell) & 1) !== 0) return true;
  const handle = handleOf(store, load64(cell));
  if (handle !== null) store32(cell, handle.reference);
  return handle !== null;
}

/** Copies a global or an element of a table to a cell of the host's. `top` is the top of its type's hierarchy. */
export function readForHost(store: Store, top: u32, source: Address, cell: Address): bool {
  const base = store.heap !== null ? store.heap.base : 0;
  store64(cell, isReferenceType(top) ? externFromAny(base, load32(source)) : load64(source));
  return (!isReferenceType(top) && top !== HeapType.Extern) || giveToHost(store, cell);
}

/** Turns a word of the host's, in a cell, into what a global or a table keeps. */
export function convertForStore(store: Store, top: u32, cell: Address): Trap {
  if (!isReferenceType(top) && top !== HeapType.Extern) return Trap.None;
  if (!takeFromHost(store, cell)) return refuseHandle(store.context);
  if (top === HeapType.Extern) return Trap.None;
  const reference = boxInPlace(store, load64(cell));
  if (reference < 0) return fail(store.context, Trap.OutOfResources, describeTrap(Trap.OutOfResources));
  store64(cell, reference);
  return Trap.None;
}

function refuseHandle(context: Context): Trap {
  return fail(context, Trap.BadArgument, "a reference has been released, or belongs to another store");
}

// Thunks call these two on cells that have the tag.

export function passToHost(instance: InstanceHeader, cell: Address): void {
  if (!giveToHost(storeOf(instance), cell)) trap(Trap.OutOfResources);
}

export function passFromHost(instance: InstanceHeader, cell: Address): void {
  if (takeFromHost(storeOf(instance), cell)) return;
  if (isLibrary()) leaveWithFailure(currentContext(), refuseHandle(currentContext()));
  trap(Trap.BadArgument);
}

/** `extern.convert_any`, for a thunk, which has no instance to ask for the heap's base. */
export function externForHost(instance: InstanceHeader, reference: u32): u64 {
  const heap = storeOf(instance).heap;
  return externFromAny(heap !== null ? heap.base : 0, reference);
}

/** For an OSR entry's buffer. */
export function externFromHost(instance: InstanceHeader, word: u64): u64 {
  const cell = stackAllocate(8);
  store64(cell, word);
  passFromHost(instance, cell);
  return load64(cell);
}

export function anyFromHost(instance: InstanceHeader, word: u64): u32 {
  return anyFromExtern(instance, externFromHost(instance, word));
}
