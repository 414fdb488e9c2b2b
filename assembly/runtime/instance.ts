// Finds the parts of an instance, and of the records in it.

import { MemoryRecord } from "../abi/instance";
import { InstanceHeader } from "../abi/instance-header";
import { Address, load64, store64 } from "./intrinsics";

/** The `MemoryRecord` of memory 0. An instance with no memory has one of no bytes. */
export function firstMemory(instance: Address): Address {
  return load64(instance + offsetof<InstanceHeader>("firstMemory"));
}

export function memoryBase(memory: Address): Address {
  return load64(memory + offsetof<MemoryRecord>("base"));
}

export function memoryLength(memory: Address): u64 {
  return load64(memory + offsetof<MemoryRecord>("byteLength"));
}

export function wasiState(instance: Address): Address {
  return load64(instance + offsetof<InstanceHeader>("wasiState"));
}

export function setWasiState(instance: Address, state: Address): void {
  store64(instance + offsetof<InstanceHeader>("wasiState"), state);
}
