// Linear memories. Each reserves all that an access can reach and opens only its current pages, so that code needs no
// check of a 32-bit index. An operation that would go out of bounds writes nothing.

import { ActiveSegment, ModuleDescriptor, Segment, StorageDescriptor } from "../abi/descriptors";
import { MEMORY64_CAPACITY, MemoryRecord, PAGE_BYTES } from "../abi/instance";
import { Trap } from "../abi/trap";
import { fillBytes, moveBytes } from "./bytes";
import {
  dropSegment,
  isInBounds,
  isWideMemory,
  locate,
  memoryBase,
  memoryLength,
  moduleOf,
  reservationOf,
  segmentLength,
  segmentOffset,
} from "./instance";
import { Address, load32, load64, store32, store64, trap } from "./intrinsics";
import { mapPages, PROT_NONE, PROT_READ_WRITE, preferHugePages, protectPages } from "./linux";
import { giveUp } from "./print";
import { follow, itemOf, lengthOf } from "./records";

const MOST_PAGES: u64 = 65536;

/** Makes the memory that a `StorageDescriptor` describes, at `address` or, if that is 0, anywhere. */
export function createMemory(instance: Address, descriptor: Address, address: Address): void {
  const memory = locate(instance, descriptor + offsetof<StorageDescriptor>("place"));
  store32(memory + offsetof<MemoryRecord>("is64Bit"), load32(descriptor + offsetof<StorageDescriptor>("is64Bit")));
  const base = mapPages(address, reservationOf(memory), PROT_NONE);
  if (base === 0) giveUp("cannot reserve the address space for a memory; raise the limit with `ulimit -v`");
  preferHugePages(base, reservationOf(memory));
  const hasMaximum = load32(descriptor + offsetof<StorageDescriptor>("hasMaximum"));
  const maximum = hasMaximum ? load64(descriptor + offsetof<StorageDescriptor>("maximum")) : u64.MAX_VALUE;
  store64(memory + offsetof<MemoryRecord>("base"), base);
  store64(memory + offsetof<MemoryRecord>("maximumPages"), maximum);
  store32(memory + offsetof<MemoryRecord>("hasMaximum"), hasMaximum);
  const minimum = load64(descriptor + offsetof<StorageDescriptor>("minimum"));
  if (memoryGrow(memory, minimum) < 0) giveUp("out of memory for a memory's first pages");
}

export function memoryGrow(memory: Address, delta: u64): i64 {
  const length = memoryLength(memory);
  const capacity = isWideMemory(memory) ? MEMORY64_CAPACITY / PAGE_BYTES : MOST_PAGES;
  const maximum = min(load64(memory + offsetof<MemoryRecord>("maximumPages")), capacity);
  if (!isInBounds(length / PAGE_BYTES, delta, maximum)) return -1;
  const added = delta * PAGE_BYTES;
  if (added !== 0 && protectPages(memoryBase(memory) + length, added, PROT_READ_WRITE) < 0) return -1;
  store64(memory + offsetof<MemoryRecord>("byteLength"), length + added);
  return length / PAGE_BYTES;
}

export function memoryCopyBetween(to: Address, from: Address, target: u64, source: u64, count: u64): void {
  if (!isInBounds(source, count, memoryLength(from)) || !writeData(to, target, memoryBase(from) + source, count)) {
    trap(Trap.MemoryOutOfBounds);
  }
}

export function memoryCopy(memory: Address, target: u64, source: u64, count: u64): void {
  if (!isInBounds(max(target, source), count, memoryLength(memory))) trap(Trap.MemoryOutOfBounds);
  const base = memoryBase(memory);
  moveBytes(base + target, base + source, count);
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
  const bytes = follow(segment + offsetof<Segment>("contents")) + source;
  if (!isInBounds(source, count, segmentLength(instance, segment)) || !writeData(memory, target, bytes, count)) {
    trap(Trap.MemoryOutOfBounds);
  }
}

export function dataDrop(instance: Address, index: u32): void {
  dropSegment(instance, dataSegment(instance, index));
}
