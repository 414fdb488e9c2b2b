// Memories that several threads use at once. Like any other, one never moves and never shrinks, so a length that has been
// read stays valid. In a library it belongs to several stores, and ends with the last.

import { EntityKind, StorageDescriptor } from "../../model/abi/descriptors";
import { Address, atomicAdd32, atomicStore64, currentContext, isLibrary } from "../intrinsics";
import { mapPages, NO_ROOM_FOR_MEMORY } from "../os/index";
import { thisProgram } from "../program";
import { giveUp } from "../report/print";
import { lock, unlock } from "../support/lock";
import { addressOf, addressOfField, recordAt, sizeOf } from "../support/records";
import { create, own } from "./allocation";
import { isInBounds } from "./bounds";
import { Mapping } from "./mapping";
import { commitGrowth, createMemory, pageShiftOf, sizeOfMemory } from "./memory";
import { Extern, Store } from "./records";
import { SharedMemory } from "./shared-records";

/** Its bytes lie at `address` or, if that is 0, anywhere. */
export function createSharedMemory(store: Store, limits: StorageDescriptor, address: Address): SharedMemory {
  const memory = isLibrary() ? mapRecord(store) : create(store, sizeOf<SharedMemory>());
  memory.isShared = true;
  memory.mostBytes = store.mostMemoryBytes;
  createMemory(store, memory, limits, address);
  return memory;
}

function mapRecord(store: Store): SharedMemory {
  const mapping = create(store, sizeOf<Mapping>());
  const address = mapPages(0, sizeOf<SharedMemory>());
  if (address === 0) giveUp(NO_ROOM_FOR_MEMORY);
  hold(store, mapping, recordAt<SharedMemory>(address));
  return recordAt<SharedMemory>(address);
}

/** Makes the memory one of this store's too. Another store must hold it meanwhile. */
export function shareMemory(store: Store, memory: SharedMemory): Extern {
  const item = create(store, sizeOf<Extern>());
  if (isLibrary()) hold(store, create(store, sizeOf<Mapping>()), memory);
  item.kind = EntityKind.Memory;
  item.address = addressOf(memory);
  item.store = store;
  item.next = store.newestExtern;
  store.newestExtern = item;
  return item;
}

function hold(store: Store, mapping: Mapping, memory: SharedMemory): void {
  atomicAdd32(addressOfField(memory.holders), 1);
  mapping.isSharedMemory = true;
  own(store, mapping, addressOf(memory), sizeOf<SharedMemory>());
  if (thisProgram().growShared.isLinked) store.growShared = thisProgram().growShared.target;
}

export function sharedMemoryGrow(memory: SharedMemory, delta: u64): i64 {
  return growShared(isLibrary() ? currentContext().store : memory.store, memory, delta);
}

/** The new pages count against `store`. They are there before any thread can see the new length. */
export function growShared(store: Store, memory: SharedMemory, delta: u64): i64 {
  if (isLibrary()) store.isSynchronizing = true;
  lock(addressOfField(memory.growthLock));
  const pages = sizeOfMemory(memory);
  const grows = isInBounds(pages, delta, memory.mostBytes >> pageShiftOf(memory)) && commitGrowth(store, memory, delta);
  if (grows) atomicStore64(addressOfField(memory.byteLength), (pages + delta) << pageShiftOf(memory));
  unlock(addressOfField(memory.growthLock));
  if (isLibrary()) store.isSynchronizing = false;
  return grows ? (pages as i64) : -1;
}
