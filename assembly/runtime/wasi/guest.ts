// The only way from a guest's pointer to an address.

import { Trap } from "../../model/abi/trap";
import { memoryBase, memoryLength, wasiMemory } from "../instance";
import { Address, trap } from "../intrinsics";

/** An offset in the guest's memory, not yet checked. */
export type Pointer = u32;

/** Traps unless all the bytes are in the guest's memory, as WASI prescribes. Calls check before any effect. */
export function guestBytes(instance: Address, pointer: Pointer, count: u64): Address {
  const memory = wasiMemory(instance);
  if ((pointer as u64) + count > memoryLength(memory)) trap(Trap.MemoryOutOfBounds);
  return memoryBase(memory) + pointer;
}
