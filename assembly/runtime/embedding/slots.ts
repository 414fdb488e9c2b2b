// The table of the resources that have crossed the border.

import { Items } from "../../model/abi/record";
import { moveBytes } from "../support/bytes";
import { addressOf, recordAt, sizeOf } from "../support/records";
import { allocateBlock, freeBlock } from "./blocks";
import { Embedding, Slot } from "./records";

/** So many fit the largest block. */
export const INDEX_BITS: u64 = 24;
const FIRST_CAPACITY: u32 = 12;

/** Gives 0 if there is no room. */
export function addSlot(embedding: Embedding, resourceType: u32, value: u64): u32 {
  let index = embedding.firstFree;
  if (index !== 0) {
    embedding.firstFree = embedding.slots[index].next;
  } else {
    index = embedding.highestIndex + 1;
    if (index >= embedding.capacity && !grow(embedding)) return 0;
    embedding.highestIndex = index;
  }
  const slot = embedding.slots[index];
  slot.value = value;
  slot.handle = 0;
  slot.lastUse = 0;
  slot.destructor = 0;
  slot.resourceType = resourceType;
  slot.next = 0;
  return index;
}

function grow(embedding: Embedding): bool {
  const capacity = max(2 * embedding.capacity, FIRST_CAPACITY);
  if ((capacity as u64) >> INDEX_BITS !== 0) return false;
  const slots = allocateBlock(embedding.blocks, (capacity as u64) * sizeOf<Slot>());
  if (slots === 0) return false;
  moveBytes(slots, addressOf(embedding.slots), (embedding.capacity as u64) * sizeOf<Slot>());
  freeBlock(embedding.blocks, addressOf(embedding.slots));
  embedding.slots = recordAt<Items<Slot>>(slots);
  embedding.capacity = capacity;
  return true;
}

export function freeSlot(embedding: Embedding, index: u32): void {
  const slot = embedding.slots[index];
  slot.handle = 0;
  slot.destructor = 0;
  slot.next = embedding.firstFree;
  embedding.firstFree = index;
}

export function freeSlots(embedding: Embedding, first: u32): void {
  for (let index = first; index !== 0; ) {
    const next = embedding.slots[index].next;
    freeSlot(embedding, index);
    index = next;
  }
}
