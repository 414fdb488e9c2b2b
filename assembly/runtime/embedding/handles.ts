// The handles that the host holds to resources of the guests and of WASI. One has its slot's index in its low bits, and a
// stamp above them. An instance counts its stamps from a random start, so a stale or a foreign handle names nothing.

import { Violation } from "../../model/abi/component";
import { Phrase } from "../../model/abi/embedder";
import { InstanceHeader } from "../../model/abi/instance-header";
import { componentTrap } from "../component/state";
import { fillRandom } from "../os/index";
import { addressOf, addressOfField } from "../support/records";
import { embedderRefuse } from "./failures";
import { Embedding, embeddingOf, Slot } from "./records";
import { addSlot, freeSlot, INDEX_BITS } from "./slots";

export function embedderAddHandle(representation: u32, instance: InstanceHeader, resourceType: u32): u64 {
  const embedding = embeddingOf(instance);
  const index = addSlot(embedding, resourceType, representation);
  if (index === 0) componentTrap(instance, Violation.OutOfRoom);
  if (embedding.stamp === 0) chooseFirstStamp(embedding);
  embedding.stamp++;
  const slot = embedding.slots[index];
  slot.handle = (embedding.stamp << INDEX_BITS) | (index as u64);
  return slot.handle;
}

/** Where the system gives no random bytes, the address still tells apart the instances that exist together. */
function chooseFirstStamp(embedding: Embedding): void {
  fillRandom(addressOfField(embedding.stamp), 8);
  embedding.stamp ^= addressOf(embedding) >> 4;
}

function indexOf(handle: u64): u32 {
  return (handle & ((1 << INDEX_BITS) - 1)) as u32;
}

function find(handle: u64, instance: InstanceHeader, resourceType: u32): Slot {
  const embedding = embeddingOf(instance);
  const index = indexOf(handle);
  if (index === 0 || index > embedding.highestIndex || embedding.slots[index].handle !== handle)
    embedderRefuse(instance, Phrase.UnknownHandle);
  if (embedding.slots[index].resourceType !== resourceType) embedderRefuse(instance, Phrase.WrongResource);
  return embedding.slots[index];
}

/** A call may borrow a handle many times, or take it once. */
export function embedderCheckHandle(handle: u64, instance: InstanceHeader, resourceType: u32, isTaken: u32): void {
  const slot = find(handle, instance, resourceType);
  const callNumber = embeddingOf(instance).callNumber;
  if (slot.lastUse >> 1 === callNumber && ((slot.lastUse as u32) | isTaken) & 1)
    embedderRefuse(instance, Phrase.HandleInUse);
  slot.lastUse = 2 * callNumber + (isTaken as u64);
}

/** Gives the representation. */
export function embedderUseHandle(handle: u64, instance: InstanceHeader, resourceType: u32, isTaken: u32): u32 {
  const representation = find(handle, instance, resourceType).value as u32;
  if (isTaken !== 0) freeSlot(embeddingOf(instance), indexOf(handle));
  return representation;
}
