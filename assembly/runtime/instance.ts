// Finds the parts of an instance, and of the records in it.

import {
  ActiveSegment,
  Constant,
  ConstantKind,
  IMPORTED_PLACE,
  Segment,
  StorageDescriptor,
} from "../model/abi/descriptors";
import { MemoryRecord, TableRecord } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { Address, confine, isLibrary, load8, load32, load64, store8, store64 } from "./intrinsics";
import { follow, lengthOf } from "./records";

/** The `ModuleDescriptor`. */
export function moduleOf(instance: Address): Address {
  return load64(instance + offsetof<InstanceHeader>("module"));
}

export function contextOf(instance: Address): Address {
  return load64(instance + offsetof<InstanceHeader>("context"));
}

/** The record or cell that a descriptor's `Place` field names, wherever it was imported from. */
export function locate(instance: Address, field: Address): Address {
  const place = load32(field);
  return place & IMPORTED_PLACE ? load64(instance + (place - IMPORTED_PLACE)) : instance + place;
}

/** The value of a `Constant`. */
export function evaluate(instance: Address, constant: Address): u64 {
  const low = constant + offsetof<Constant>("low");
  const high = (load32(constant + offsetof<Constant>("high")) as u64) << 32;
  switch (load32(constant + offsetof<Constant>("kind"))) {
    case ConstantKind.Global:
      return load64(locate(instance, low));
    case ConstantKind.UpperHalf:
      return load64(locate(instance, low) + 8);
    case ConstantKind.Record:
      return locate(instance, low);
    case ConstantKind.Code:
      return high | follow(low);
    default:
      return high | load32(low);
  }
}

/** The `MemoryRecord` that WASI's pointers refer to. An instance with no memory has one of no bytes. */
export function wasiMemory(instance: Address): Address {
  return load64(instance + offsetof<InstanceHeader>("wasiMemory"));
}

export function memoryBase(memory: Address): Address {
  return load64(memory + offsetof<MemoryRecord>("base"));
}

export function memoryLength(memory: Address): u64 {
  return load64(memory + offsetof<MemoryRecord>("byteLength"));
}

export function isWideMemory(memory: Address): bool {
  return load32(memory + offsetof<MemoryRecord>("is64Bit")) !== 0;
}

export function reservationOf(memory: Address): u64 {
  return load64(memory + offsetof<MemoryRecord>("reservedBytes"));
}

/** Where an `ActiveSegment` goes. The upper half of a 32-bit value may hold anything. */
export function segmentOffset(instance: Address, segment: Address, is64Bit: bool): u64 {
  const offset = evaluate(instance, follow(segment + offsetof<ActiveSegment>("offset")));
  return is64Bit ? offset : (offset as u32 as u64);
}

export function tableLength(table: Address): u32 {
  return load32(table + offsetof<TableRecord>("length"));
}

/** @inline Whether `count` items from `first` on are among `length`. */
export function isInBounds(first: u64, count: u64, length: u64): bool {
  return count <= length && first <= length - count;
}

/** @inline These two leave a range that is in bounds as it is. A library reads no other, even by speculation. */
export function confinedStart(first: u64, length: u64): u64 {
  return isLibrary() ? confine(first, length + 1) : first;
}

/** @inline */
export function confinedCount(first: u64, count: u64, length: u64): u64 {
  return isLibrary() ? confine(count, length + 1 - confinedStart(first, length)) : count;
}

/** The number of items that a `Segment` still offers. */
export function segmentLength(instance: Address, segment: Address): u32 {
  const isDropped = load8(locate(instance, segment + offsetof<Segment>("dropped"))) !== 0;
  return isDropped ? 0 : lengthOf(segment + offsetof<Segment>("contents"));
}

export function dropSegment(instance: Address, segment: Address): void {
  store8(locate(instance, segment + offsetof<Segment>("dropped")), 1);
}

export function wasiState(instance: Address): Address {
  return load64(instance + offsetof<InstanceHeader>("wasiState"));
}

export function setWasiState(instance: Address, state: Address): void {
  store64(instance + offsetof<InstanceHeader>("wasiState"), state);
}

/** Of a `StorageDescriptor`: all ones if it has none. */
export function maximumOf(limits: Address): u64 {
  const hasMaximum = load32(limits + offsetof<StorageDescriptor>("hasMaximum")) !== 0;
  return hasMaximum ? load64(limits + offsetof<StorageDescriptor>("maximum")) : u64.MAX_VALUE;
}
