// Linear memories. Each reserves all that it may grow to, and commits only its current pages. Most reserve all that
// a 32-bit index can reach: with guard regions so that code needs no check, and else to confine speculation.
// An operation that would go out of bounds writes nothing.

import { ActiveSegment, EntityKind, StorageDescriptor } from "../../model/abi/descriptors";
import {
  CHECKED_RESERVATION,
  LIMIT_COUNT,
  limitOffset,
  MEMORY_RESERVATION,
  MEMORY64_CAPACITY,
  MEMORY64_RESERVATION,
  MemoryRecord,
  PAGE_BYTES,
} from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Trap } from "../../model/abi/trap";
import { dropSegment, maximumOf, memoryAt, segmentLength, segmentOffset } from "../instance";
import { Address, isLibrary, mayHaveBytePages, sharesMemory, spawnsThreads, store64, trap } from "../intrinsics";
import { commitPages, NO_ROOM_FOR_MEMORY, preferPageSize, reservePages } from "../os/index";
import { thisProgram, usesGuardRegions } from "../program";
import { giveUp } from "../report/print";
import { fillBytes, moveBytes } from "../support/bytes";
import { addressOf } from "../support/records";
import { runningContext } from "../thread/group";
import { charge, refund, reserveForStore } from "./allocation";
import { confinedCount, confinedStart, isInBounds } from "./bounds";
import { asMemory } from "./externs";
import { Store } from "./records";

// Of a 32-bit memory, whose size in pages must fit in 32 bits too.
const MOST_PAGES: u64 = 65536;
const MOST_BYTE_PAGES: u64 = 0xffff_ffff;
/** Only so much can be a huge page. */
const HUGE_PAGE_BYTES: u64 = 2 << 20;
/**
 * A host may have thousands of instances, and producers scatter data, stack and heap over the start of a memory. So that
 * part of a library's has small pages; it is about what a second-level TLB covers. Allocators fill the rest upwards.
 */
const SPARSE_BYTES: u64 = 16 << 20;

const NO_ROOM_FOR_PAGES: string = "out of memory for a memory's first pages, or past the limit on memory";

/** For a library's instance with a 32-bit memory so far behind it. Gives the instance's address. */
export function reserveWithMemory(store: Store, limits: StorageDescriptor, distance: u64): Address {
  demandRoom(store, limits);
  const frontBytes = (distance + PAGE_BYTES - 1) & -PAGE_BYTES;
  const start = reserveForStore(store, 0, frontBytes + narrowReservation());
  if (start === 0) giveUp(NO_ROOM_FOR_MEMORY);
  if (!commitPages(start, frontBytes)) giveUp("out of memory for the store");
  return start + frontBytes - distance;
}

/** Fills in a record. The memory's bytes lie anywhere, or at `address`, which in a library `reserveWithMemory` has made ready. */
export function createMemory(store: Store, memory: MemoryRecord, limits: StorageDescriptor, address: Address): void {
  memory.is64Bit = limits.is64Bit;
  memory.hasMaximum = limits.hasMaximum;
  if (mayHaveBytePages()) memory.hasBytePages = limits.hasBytePages;
  memory.maximumPages = maximumOf(limits);
  memory.store = store;
  const allowedPages = min(capacityOf(memory), store.mostMemoryBytes >> pageShiftOf(memory));
  // The spare page is for an access that speculation takes just past the end.
  const bytes = max(openBytes(allowedPages << pageShiftOf(memory)) + PAGE_BYTES, neededReservation(memory));
  if (isLibrary()) demandRoom(store, limits);
  const outlivesStore = isLibrary() && sharesMemory() && memory.isShared;
  if (outlivesStore) memory.base = reservePages(0, bytes);
  else memory.base = isLibrary() && address !== 0 ? address : reserveForStore(store, address, bytes);
  if (memory.base === 0) giveUp(NO_ROOM_FOR_MEMORY);
  memory.reservedBytes = bytes;
  if (isLibrary()) memory.hasLimits = address !== 0;
  if (memoryGrow(memory, limits.minimum) < 0) giveUp(NO_ROOM_FOR_PAGES);
}

/** A library's store would keep the reservation of each memory that its limit then refuses. */
function demandRoom(store: Store, limits: StorageDescriptor): void {
  const room = store.mostMemoryBytes - min(store.memoryBytes, store.mostMemoryBytes);
  if (limits.minimum > (limits.hasBytePages ? room : room / PAGE_BYTES)) giveUp(NO_ROOM_FOR_PAGES);
}

/** @inline All that an access of this program's code can reach beyond the memory's length, if only by speculation. */
export function neededReservation(memory: MemoryRecord): u64 {
  if (memory.is64Bit) return usesGuardRegions() ? MEMORY64_RESERVATION : 0;
  return narrowReservation();
}

/** @inline The same for any memory of 32 bits. */
function narrowReservation(): u64 {
  if (usesGuardRegions()) return MEMORY_RESERVATION;
  return thisProgram().hasCompactMemories ? 0 : CHECKED_RESERVATION;
}

/** @inline From its pages to its bytes. */
export function pageShiftOf(memory: MemoryRecord): u64 {
  return mayHaveBytePages() && memory.hasBytePages ? 0 : ctz(PAGE_BYTES);
}

/** @inline In pages. */
export function sizeOfMemory(memory: MemoryRecord): u64 {
  return memory.byteLength >> pageShiftOf(memory);
}

/** @inline What has to be readable and writable for a memory of this length. */
function openBytes(length: u64): u64 {
  return mayHaveBytePages() ? (length + PAGE_BYTES - 1) & -PAGE_BYTES : length;
}

/** In pages. */
function capacityOf(memory: MemoryRecord): u64 {
  const shift = pageShiftOf(memory);
  return min(
    memory.maximumPages,
    memory.is64Bit ? MEMORY64_CAPACITY >> shift : shift === 0 ? MOST_BYTE_PAGES : MOST_PAGES,
  );
}

export function memoryGrow(memory: MemoryRecord, delta: u64): i64 {
  const length = memory.byteLength;
  if (!commitGrowth(memory.store, memory, delta)) return -1;
  memory.byteLength = length + (delta << pageShiftOf(memory));
  if (isLibrary() && memory.hasLimits) writeLimits(memory.base, memory.byteLength);
  return length >> pageShiftOf(memory);
}

function writeLimits(base: Address, length: u64): void {
  for (let reach: u32 = 0; reach < LIMIT_COUNT; reach++) store64(base + (limitOffset(reach) as i64), length - reach);
}

/** @inline Opens so many more pages at the expense of `store`, if it can, and leaves the length to its caller. */
export function commitGrowth(store: Store, memory: MemoryRecord, delta: u64): bool {
  const length = memory.byteLength;
  const shift = pageShiftOf(memory);
  const added = delta << shift;
  const maximum = min(capacityOf(memory), (memory.reservedBytes - PAGE_BYTES) >> shift);
  if (!isInBounds(length >> shift, delta, maximum) || !charge(store, added)) return false;
  const closedBytes = openBytes(length + added) - openBytes(length);
  if (closedBytes !== 0 && !commitPages(memory.base + openBytes(length), closedBytes)) {
    refund(store, added);
    return false;
  }
  choosePageSizes(memory, length, length + added);
  return true;
}

/** @inline Each part gets its advice once, when the memory has grown far enough into it for a huge page. */
function choosePageSizes(memory: MemoryRecord, oldLength: u64, newLength: u64): void {
  const sparseBytes = isLibrary() ? min(SPARSE_BYTES, memory.reservedBytes) : 0;
  if (isLibrary() && oldLength < HUGE_PAGE_BYTES && newLength >= HUGE_PAGE_BYTES)
    preferPageSize(memory.base, sparseBytes, false);
  const dense = sparseBytes + HUGE_PAGE_BYTES;
  if (oldLength < dense && newLength >= dense)
    preferPageSize(memory.base + sparseBytes, memory.reservedBytes - sparseBytes, true);
}

/** The one of a store's memories in whose reservation an address lies. */
export function memoryAround(store: Store, address: Address): MemoryRecord | null {
  for (let instance = store.newestInstance; instance !== null; instance = instance.previous) {
    for (const descriptor of instance.module.memories) {
      const memory = memoryAt(instance, descriptor.place);
      if (isMade(memory) && isReservedFor(memory, address)) return memory;
    }
  }
  if (!isLibrary() && !sharesMemory()) return null;
  for (let item = store.newestExtern; item !== null; item = item.next) {
    if (item.kind === EntityKind.Memory && isReservedFor(asMemory(item), address)) return asMemory(item);
  }
  return null;
}

/** @inline An instance that has failed early has no record for a shared memory. */
function isMade(memory: MemoryRecord): bool {
  return isLibrary() || sharesMemory() ? addressOf(memory) !== 0 : true;
}

/** For an executable's report of an access that starts at an address and does not fit. */
export function noteBadAccess(memory: MemoryRecord, address: u64): void {
  if (isLibrary()) return;
  const context = spawnsThreads() ? runningContext() : memory.store.context;
  context.trapMemory = memory;
  context.trapAddress = max(address, memory.byteLength);
}

function trapAt(memory: MemoryRecord, address: u64): void {
  noteBadAccess(memory, address);
  trap(Trap.MemoryOutOfBounds);
}

function isReservedFor(memory: MemoryRecord, address: Address): bool {
  return address - memory.base < memory.reservedBytes;
}

export function memoryCopyBetween(to: MemoryRecord, from: MemoryRecord, target: u64, source: u64, count: u64): void {
  const length = from.byteLength;
  const bytes = from.base + confinedStart(source, length);
  if (!isInBounds(source, count, length)) trapAt(from, source);
  if (!writeData(to, target, bytes, confinedCount(source, count, length))) trapAt(to, target);
}

export function memoryCopy(memory: MemoryRecord, target: u64, source: u64, count: u64): void {
  const length = memory.byteLength;
  if (!isInBounds(max(target, source), count, length)) trapAt(memory, max(target, source));
  const base = memory.base;
  moveBytes(base + target, base + confinedStart(source, length), confinedCount(source, count, length));
}

export function memoryFill(memory: MemoryRecord, target: u64, value: u32, count: u64): void {
  if (!isInBounds(target, count, memory.byteLength)) trapAt(memory, target);
  fillBytes(memory.base + target, value, count);
}

/** Returns false if the bytes do not fit. */
function writeData(memory: MemoryRecord, target: u64, bytes: Address, count: u64): bool {
  if (!isInBounds(target, count, memory.byteLength)) return false;
  moveBytes(memory.base + target, bytes, count);
  return true;
}

/** Returns false if the segment does not fit. */
export function applyData(instance: InstanceHeader, segment: ActiveSegment): bool {
  const memory = memoryAt(instance, segment.target);
  return writeData(
    memory,
    segmentOffset(instance, segment, memory.is64Bit),
    segment.contents.start,
    segment.contents.length,
  );
}

export function memoryInit(
  instance: InstanceHeader,
  memory: MemoryRecord,
  index: u32,
  target: u64,
  source: u64,
  count: u64,
): void {
  const segment = instance.module.dataSegments[index];
  const length = segmentLength(instance, segment) as u64;
  const bytes = segment.contents.start + confinedStart(source, length);
  if (!isInBounds(source, count, length)) trap(Trap.MemoryOutOfBounds);
  if (!writeData(memory, target, bytes, confinedCount(source, count, length))) trapAt(memory, target);
}

export function dataDrop(instance: InstanceHeader, index: u32): void {
  dropSegment(instance, instance.module.dataSegments[index]);
}
