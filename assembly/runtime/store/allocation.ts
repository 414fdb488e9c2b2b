// A store's memory: small records, mappings, and the limit on both.

import { CodeRange } from "../../model/abi/program";
import { List, Out } from "../../model/abi/record";
import {
  Address,
  atomicAdd32,
  atomicAdd64,
  atomicCompareExchange64,
  atomicLoad64,
  isLibrary,
  spawnsThreads,
} from "../intrinsics";
import { CLAIMS_END, claimPages, mapPages, mustClaimPages, releasePages, reservePages } from "../os/index";
import { LARGEST_PAGE_BYTES } from "../os/types";
import { giveUp } from "../report/print";
import { addressOfField, behind, recordAt, Size, sizeOf } from "../support/records";
import { isFirstThread, threadGroup } from "../thread/group";
import { Mapping } from "./mapping";
import { CodeTable, Store } from "./records";
import { SharedMemory } from "./shared-records";

/** Small records are cut from mappings of this size. */
export const CHUNK_BYTES: u64 = LARGEST_PAGE_BYTES;
export const ALIGNMENT: u64 = 16;
/** Behind all that has a fixed address: a heap, or a memory of 64 bits. */
const CLAIMS_START: Address = 32 << 30;

/** Zeroed. */
export function allocate(store: Store, bytes: u64): Address {
  const rounded = (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  const start = store.free;
  if (rounded > store.freeEnd - start) return allocateChunk(store, rounded);
  store.free = start + rounded;
  return start;
}

/** A zeroed record, with `extraBytes` for an array that runs past its end. */
export function create<T>(store: Store, size: Size<T>, extraBytes: u64 = 0): T {
  return recordAt<T>(allocate(store, size + extraBytes));
}

/** What is left of the new chunk serves the next records. */
function allocateChunk(store: Store, bytes: u64): Address {
  const size = (bytes + sizeOf<Mapping>() + CHUNK_BYTES) & -CHUNK_BYTES;
  const chunk = mapPages(0, size);
  if (chunk === 0) giveUp("out of memory for the store");
  const mapping = recordAt<Mapping>(chunk);
  own(store, mapping, chunk, size);
  store.free = behind(mapping) + bytes;
  store.freeEnd = chunk + size;
  return behind(mapping);
}

/** @inline Like `reservePages`. A library's reservation ends with its store, and so does a spawned thread's. */
export function reserveForStore(store: Store, address: Address, bytes: u64): Address {
  if (!isLibrary() && (!spawnsThreads() || isFirstThread())) return reserveOrClaim(store, address, bytes);
  const mapping = create(store, sizeOf<Mapping>());
  const start = reservePages(address, bytes);
  if (start !== 0) own(store, mapping, start, bytes);
  return start;
}

/** @inline Like `reservePages`, but it takes nothing from a limit on address space if the program can avoid that. */
export function reserveOrClaim(store: Store, address: Address, bytes: u64): Address {
  // A claim is never given back, so none is made for a thread that may end.
  return (!spawnsThreads() || isFirstThread()) && mustClaimPages()
    ? claim(store, address, bytes)
    : reservePages(address, bytes);
}

function claim(store: Store, address: Address, bytes: u64): Address {
  if (address !== 0) return claimPages(address, bytes) ? address : 0;
  const start = CLAIMS_START + store.claimedBytes;
  if (bytes > CLAIMS_END - start || !claimPages(start, bytes)) return reservePages(0, bytes);
  store.claimedBytes += (bytes + LARGEST_PAGE_BYTES - 1) & -LARGEST_PAGE_BYTES;
  return start;
}

/** @inline Has the pages end with a library's store. */
export function own(store: Store, mapping: Mapping, start: Address, bytes: u64): void {
  mapping.start = start;
  mapping.bytes = bytes;
  mapping.next = store.newestMapping;
  store.newestMapping = mapping;
}

/** Ends the store's mapping in which an address lies, before its time. */
export function releaseAround(store: Store, address: Address): void {
  let link = recordAt<Out<Mapping>>(addressOfField(store.newestMapping));
  while (address - link.value!.start >= link.value!.bytes)
    link = recordAt<Out<Mapping>>(addressOfField(link.value!.next));
  const mapping = link.value!;
  link.value = mapping.next;
  releasePages(mapping.start, mapping.bytes);
}

/** Takes over all the mappings of another store, and the one in which that store itself lies. */
export function adoptMappings(store: Store, other: Store, start: Address, bytes: u64): void {
  own(store, create(store, sizeOf<Mapping>()), start, bytes);
  // The other's go in front, in their order, so that each is still released before the one in which its record lies.
  let last = other.newestMapping;
  if (last === null) return;
  while (last.next !== null) last = last.next;
  last.next = store.newestMapping;
  store.newestMapping = other.newestMapping;
}

export function releaseMappings(store: Store): void {
  for (let mapping = store.newestMapping; mapping !== null; ) {
    const next = mapping.next;
    if (!mapping.isSharedMemory || letGo(recordAt<SharedMemory>(mapping.start)))
      releasePages(mapping.start, mapping.bytes);
    mapping = next;
  }
}

/** The last holder frees the memory's bytes, and gets true. */
function letGo(memory: SharedMemory): bool {
  const isLast = atomicAdd32(addressOfField(memory.holders), -1) === 1;
  if (isLast) releasePages(memory.base, memory.reservedBytes);
  return isLast;
}

/** Counts bytes against the limit on memory, unless they would exceed it. */
export function charge(store: Store, bytes: u64): bool {
  if (spawnsThreads()) return chargeGroup(store, bytes);
  const total = store.memoryBytes + bytes;
  if (bytes !== 0 && total > store.mostMemoryBytes) return false;
  store.memoryBytes = total;
  return true;
}

/** The stores of an executable's threads have one limit. */
function chargeGroup(store: Store, bytes: u64): bool {
  while (true) {
    const before = chargedBytes(store);
    if (bytes !== 0 && before + bytes > store.mostMemoryBytes) return false;
    if (atomicCompareExchange64(addressOfField(threadGroup().memoryBytes), before, before + bytes) === before) break;
  }
  atomicAdd64(addressOfField(store.memoryBytes), bytes);
  return true;
}

/** Taken modulo 2 ** 64, so it also counts bytes that are there already. */
export function refund(store: Store, bytes: u64): void {
  if (spawnsThreads()) {
    atomicAdd64(addressOfField(threadGroup().memoryBytes), -bytes);
    atomicAdd64(addressOfField(store.memoryBytes), -bytes);
  } else {
    store.memoryBytes -= bytes;
  }
}

/** @inline What counts against the store's limit. */
export function chargedBytes(store: Store): u64 {
  return spawnsThreads() ? atomicLoad64(addressOfField(threadGroup().memoryBytes)) : store.memoryBytes;
}

/** Lets exceptions pass through some code. The list may grow later. */
export function registerCode(store: Store, ranges: List<CodeRange>): void {
  for (let table = store.codeTables; table !== null; table = table.next) if (table.ranges === ranges) return;
  const table = create(store, sizeOf<CodeTable>());
  table.ranges = ranges;
  table.next = store.codeTables;
  store.codeTables = table;
}
