// Linear memories. Each reserves all that an access can reach and opens only its current pages, so that code needs no
// bounds checks. An operation that would go out of bounds writes nothing.

import { ActiveSegment, ModuleDescriptor, Segment, StorageDescriptor } from "../abi/descriptors";
import { MEMORY_RESERVATION, MemoryRecord, PAGE_BYTES } from "../abi/instance";
import { Trap } from "../abi/trap";
import { fillBytes, moveBytes } from "./bytes";
import {
  dropSegment,
  evaluate,
  isInBounds,
  locate,
  memoryBase,
  memoryLength,
  moduleOf,
  segmentLength,
} from "./instance";
import { Address, load32, store32, store64, trap } from "./intrinsics";
import { mapPages, PROT_NONE, PROT_READ_WRITE, preferHugePages, protectPages } from "./linux";
import { giveUp } from "./print";
import { follow, itemOf, lengthOf } from "./records";

const MOST_PAGES: u32 = 65536;

/** Makes the memory that a `StorageDescriptor` describes, at `address` or, if that is 0, anywhere. */
export function createMemory(instance: Address, descriptor: Address, address: Address): void {
  const base = mapPages(address, MEMORY_RESERVATION, PROT_NONE);
  if (base === 0) giveUp("cannot reserve 8 GiB of address space for a memory; raise the limit with `ulimit -v`");
  preferHugePages(base, MEMORY_RESERVATION);
  const memory = locate(instance, descriptor + offsetof<StorageDescriptor>("place"));
  const hasMaximum = load32(descriptor + offsetof<StorageDescriptor>("hasMaximum"));
  const maximum = hasMaximum ? load32(descriptor + offsetof<StorageDescriptor>("maximum")) : MOST_PAGES;
  store64(memory + offsetof<MemoryRecord>("base"), base);
  store32(memory + offsetof<MemoryRecord>("maximumPages"), maximum);
  store32(memory + offsetof<MemoryRecord>("hasMaximum"), hasMaximum);
  const minimum = load32(descriptor + offsetof<StorageDescriptor>("minimum"));
  if (memoryGrow(memory, minimum) < 0) giveUp("out of memory for a memory's first pages");
}

export function memoryGrow(memory: Address, delta: u32): i32 {
  const length = memoryLength(memory);
  const added = (delta as u64) * PAGE_BYTES;
  const maximum = (load32(memory + offsetof<MemoryRecord>("maximumPages")) as u64) * PAGE_BYTES;
  if (length + added > maximum) return -1;
  if (added !== 0 && protectPages(memoryBase(memory) + length, added, PROT_READ_WRITE) < 0) return -1;
  store64(memory + offsetof<MemoryRecord>("byteLength"), length + added);
  return (length / PAGE_BYTES) as i32;
}

export function memoryCopy(memory: Address, target: u32, source: u32, count: u32): void {
  if (!isInBounds(max(target, source), count, memoryLength(memory))) trap(Trap.MemoryOutOfBounds);
  const base = memoryBase(memory);
  moveBytes(base + target, base + source, count);
}

export function memoryFill(memory: Address, target: u32, value: u32, count: u32): void {
  if (!isInBounds(target, count, memoryLength(memory))) trap(Trap.MemoryOutOfBounds);
  fillBytes(memoryBase(memory) + target, value, count);
}

/** Returns false if the bytes do not fit. */
function writeData(memory: Address, target: u32, bytes: Address, count: u32): bool {
  if (!isInBounds(target, count, memoryLength(memory))) return false;
  moveBytes(memoryBase(memory) + target, bytes, count);
  return true;
}

/** Returns false if the `ActiveSegment` does not fit. */
export function applyData(instance: Address, segment: Address): bool {
  const memory = locate(instance, segment + offsetof<ActiveSegment>("target"));
  const offset = evaluate(instance, follow(segment + offsetof<ActiveSegment>("offset"))) as u32;
  const contents = segment + offsetof<ActiveSegment>("contents");
  return writeData(memory, offset, follow(contents), lengthOf(contents));
}

function dataSegment(instance: Address, index: u32): Address {
  return itemOf<Segment>(moduleOf(instance) + offsetof<ModuleDescriptor>("dataSegments"), index);
}

export function memoryInit(instance: Address, memory: Address, index: u32, target: u32, source: u32, count: u32): void {
  const segment = dataSegment(instance, index);
  const bytes = follow(segment + offsetof<Segment>("contents")) + source;
  if (!isInBounds(source, count, segmentLength(instance, segment)) || !writeData(memory, target, bytes, count)) {
    trap(Trap.MemoryOutOfBounds);
  }
}

export function dataDrop(instance: Address, index: u32): void {
  dropSegment(instance, dataSegment(instance, index));
}
