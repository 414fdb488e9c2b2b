// Linear memories. Each reserves all that it may grow to, and opens only its current pages. Most reserve all that
// a 32-bit index can reach: with guard regions so that code needs no check, and else to confine speculation.
// An operation that would go out of bounds writes nothing.

import { Context } from "../model/abi/context";
import { ActiveSegment, ModuleDescriptor, Segment, StorageDescriptor } from "../model/abi/descriptors";
import {
  CHECKED_RESERVATION,
  MEMORY_RESERVATION,
  MEMORY64_CAPACITY,
  MEMORY64_RESERVATION,
  MemoryRecord,
  PAGE_BYTES,
} from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { Trap } from "../model/abi/trap";
import { fillBytes, moveBytes } from "./bytes";
import {
  confinedCount,
  confinedStart,
  dropSegment,
  isInBounds,
  isWideMemory,
  locate,
  maximumOf,
  memoryBase,
  memoryLength,
  moduleOf,
  reservationOf,
  segmentLength,
  segmentOffset,
} from "./instance";
import { Address, isLibrary, load32, load64, store32, store64, trap } from "./intrinsics";
import { choosePageSize, PROT_NONE, PROT_READ_WRITE, protectPages } from "./linux";
import { giveUp } from "./print";
import { hasCompactMemories, usesGuardRegions } from "./program";
import { follow, itemOf, lengthOf } from "./records";
import { charge, mapForStore, refund } from "./store";

const MOST_PAGES: u64 = 65536;

/** Only so much can be a huge page. */
const HUGE_PAGE_BYTES: u64 = 2 << 20;
/**
 * A host may have thousands of instances, and producers scatter data, stack and heap over the start of a memory. So that
 * part of a library's has small pages; it is about what a second-level TLB covers. Allocators fill the rest upwards.
 */
const SPARSE_BYTES: u64 = 16 << 20;

/** Fills in a record by a `StorageDescriptor`'s limits. Its bytes lie at `address` or, if that is 0, anywhere. */
export function createMemory(context: Address, memory: Address, limits: Address, address: Address): void {
  store32(memory + offsetof<MemoryRecord>("is64Bit"), load32(limits + offsetof<StorageDescriptor>("is64Bit")));
  store32(memory + offsetof<MemoryRecord>("hasMaximum"), load32(limits + offsetof<StorageDescriptor>("hasMaximum")));
  store64(memory + offsetof<MemoryRecord>("maximumPages"), maximumOf(limits));
  store64(memory + offsetof<MemoryRecord>("context"), context);
  const allowedPages = min(capacityOf(memory), load64(context + offsetof<Context>("mostMemoryBytes")) / PAGE_BYTES);
  // The spare page is for an access that speculation takes just past the end.
  const bytes = max((allowedPages + 1) * PAGE_BYTES, neededReservation(memory));
  const base = mapForStore(context, address, bytes, PROT_NONE);
  if (base === 0)
    giveUp("cannot reserve the address space for a memory; raise the limit with `ulimit -v` or vm.max_map_count");
  store64(memory + offsetof<MemoryRecord>("base"), base);
  store64(memory + offsetof<MemoryRecord>("reservedBytes"), bytes);
  const minimum = load64(limits + offsetof<StorageDescriptor>("minimum"));
  if (memoryGrow(memory, minimum) < 0) giveUp("out of memory for a memory's first pages, or past the limit on memory");
}

/** All that an access of this program's code can reach beyond the memory's length, if only by speculation. */
export function neededReservation(memory: Address): u64 {
  if (usesGuardRegions()) return isWideMemory(memory) ? MEMORY64_RESERVATION : MEMORY_RESERVATION;
  return isWideMemory(memory) || hasCompactMemories() ? 0 : CHECKED_RESERVATION;
}

/** In pages. */
function capacityOf(memory: Address): u64 {
  const capacity = isWideMemory(memory) ? MEMORY64_CAPACITY / PAGE_BYTES : MOST_PAGES;
  return min(load64(memory + offsetof<MemoryRecord>("maximumPages")), capacity);
}

export function memoryGrow(memory: Address, delta: u64): i64 {
  const context = load64(memory + offsetof<MemoryRecord>("context"));
  const length = memoryLength(memory);
  const added = delta * PAGE_BYTES;
  const maximum = min(capacityOf(memory), reservationOf(memory) / PAGE_BYTES - 1);
  if (!isInBounds(length / PAGE_BYTES, delta, maximum) || !charge(context, added)) return -1;
  if (added !== 0 && protectPages(memoryBase(memory) + length, added, PROT_READ_WRITE) < 0) {
    refund(context, added);
    return -1;
  }
  choosePageSizes(memory, length, length + added);
  store64(memory + offsetof<MemoryRecord>("byteLength"), length + added);
  return length / PAGE_BYTES;
}

/** Each part gets its advice once, when the memory has grown far enough into it for a huge page. */
function choosePageSizes(memory: Address, oldLength: u64, newLength: u64): void {
  const base = memoryBase(memory);
  const sparseBytes = isLibrary() ? min(SPARSE_BYTES, reservationOf(memory)) : 0;
  if (isLibrary() && oldLength < HUGE_PAGE_BYTES && newLength >= HUGE_PAGE_BYTES)
    choosePageSize(base, sparseBytes, false);
  const dense = sparseBytes + HUGE_PAGE_BYTES;
  if (oldLength < dense && newLength >= dense)
    choosePageSize(base + sparseBytes, reservationOf(memory) - sparseBytes, true);
}

export function isReservedFor(memory: Address, address: Address): bool {
  return address - memoryBase(memory) < reservationOf(memory);
}

/** Whether an address lies in the reservation of a memory that an instance defines. */
export function isInGuestMemory(context: Address, address: Address): bool {
  let instance = load64(context + offsetof<Context>("newestInstance"));
  for (; instance !== 0; instance = load64(instance + offsetof<InstanceHeader>("previous"))) {
    const memories = moduleOf(instance) + offsetof<ModuleDescriptor>("memories");
    for (let i: u32 = 0; i < lengthOf(memories); i++) {
      const memory = locate(instance, itemOf<StorageDescriptor>(memories, i) + offsetof<StorageDescriptor>("place"));
      if (isReservedFor(memory, address)) return true;
    }
  }
  return false;
}

export function memoryCopyBetween(to: Address, from: Address, target: u64, source: u64, count: u64): void {
  const length = memoryLength(from);
  const bytes = memoryBase(from) + confinedStart(source, length);
  if (!isInBounds(source, count, length) || !writeData(to, target, bytes, confinedCount(source, count, length))) {
    trap(Trap.MemoryOutOfBounds);
  }
}

export function memoryCopy(memory: Address, target: u64, source: u64, count: u64): void {
  const length = memoryLength(memory);
  if (!isInBounds(max(target, source), count, length)) trap(Trap.MemoryOutOfBounds);
  const base = memoryBase(memory);
  moveBytes(base + target, base + confinedStart(source, length), confinedCount(source, count, length));
}

export function memoryFill(memory: Address, target: u64, value: u32, count: u64): void {
  if (!isInBounds(target, count, memoryLength(memory))) trap(Trap.MemoryOutOfBounds);
  fillBytes(memoryBase(memory) + target, value, count);
}

/** Returns false if the bytes do not fit. */
function writeData(memory: Address, target: u64, bytes: Address, count: u64): bool {
  if (!isInBounds(target, count, memoryLength(memory))) return false;
  moveBytes(memoryBase(memory) + target, bytes, count);
  return true;
}

/** Returns false if the `ActiveSegment` does not fit. */
export function applyData(instance: Address, segment: Address): bool {
  const memory = locate(instance, segment + offsetof<ActiveSegment>("target"));
  const offset = segmentOffset(instance, segment, isWideMemory(memory));
  const contents = segment + offsetof<ActiveSegment>("contents");
  return writeData(memory, offset, follow(contents), lengthOf(contents));
}

function dataSegment(instance: Address, index: u32): Address {
  return itemOf<Segment>(moduleOf(instance) + offsetof<ModuleDescriptor>("dataSegments"), index);
}

export function memoryInit(instance: Address, memory: Address, index: u32, target: u64, source: u64, count: u64): void {
  const segment = dataSegment(instance, index);
  const length = segmentLength(instance, segment) as u64;
  const bytes = follow(segment + offsetof<Segment>("contents")) + confinedStart(source, length);
  if (!isInBounds(source, count, length) || !writeData(memory, target, bytes, confinedCount(source, count, length))) {
    trap(Trap.MemoryOutOfBounds);
  }
}

export function dataDrop(instance: Address, index: u32): void {
  dropSegment(instance, dataSegment(instance, index));
}
