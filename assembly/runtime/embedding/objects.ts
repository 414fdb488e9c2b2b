// The resources that the host implements. It knows each by its address, and a guest by the index of its slot.
//
// An object gets its slot while its value is checked, before any guest runs. So a call takes either none of the objects
// that it is given or all, whatever then becomes of it, and each that it takes is handed back or destroyed exactly once.

import { Phrase } from "../../model/abi/embedder";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Address, callHost } from "../intrinsics";
import { addressOf } from "../support/records";
import { embedderRefuse } from "./failures";
import { embeddingOf } from "./records";
import { addSlot, freeSlot, freeSlots } from "./slots";

/** `destructor` is 0 for a loan, and where the host has none. */
export function embedderOfferObject(
  object: Address,
  instance: InstanceHeader,
  resourceType: u32,
  destructor: Address,
): void {
  const embedding = embeddingOf(instance);
  const index: u32 = object !== 0 ? addSlot(embedding, resourceType, object) : 0;
  if (index === 0) embedderRefuse(instance, object === 0 ? Phrase.NullObject : Phrase.TooManyObjects);
  embedding.slots[index].destructor = destructor;
  if (embedding.firstOffered === 0) embedding.firstOffered = index;
  else embedding.slots[embedding.lastOffered].next = index;
  embedding.lastOffered = index;
}

/** Gives the representation of the next that was offered. That is this one, unless the host has changed the value since. */
export function embedderTakeObject(object: Address, instance: InstanceHeader, resourceType: u32, isTaken: u32): u32 {
  const embedding = embeddingOf(instance);
  const index = embedding.firstOffered;
  const slot = embedding.slots[index];
  if (index === 0 || slot.value !== object || slot.resourceType !== resourceType)
    embedderRefuse(instance, Phrase.WrongResource);
  embedding.firstOffered = slot.next;
  if (isTaken !== 0) return index;
  slot.next = embedding.firstLent;
  embedding.firstLent = index;
  return index;
}

export function embedderBorrowObject(index: u32, instance: InstanceHeader): Address {
  return embeddingOf(instance).slots[index].value;
}

/** It becomes the host's with the next `embedderHandOver`. */
export function embedderReturnObject(index: u32, instance: InstanceHeader): Address {
  const embedding = embeddingOf(instance);
  embedding.slots[index].next = embedding.firstReturning;
  embedding.firstReturning = index;
  return embedding.slots[index].value;
}

export function embedderHandOver(instance: InstanceHeader): void {
  const embedding = embeddingOf(instance);
  freeSlots(embedding, embedding.firstReturning);
  embedding.firstReturning = 0;
}

/** After an export whose type has resources. */
export function embedderEndCall(instance: InstanceHeader): void {
  const embedding = embeddingOf(instance);
  embedderHandOver(instance);
  freeSlots(embedding, embedding.firstLent);
  embedding.firstLent = 0;
  embedding.callNumber++;
}

export function embedderDropObject(instance: InstanceHeader, index: u32): void {
  const embedding = embeddingOf(instance);
  const object = embedding.slots[index].value;
  const destructor = embedding.slots[index].destructor;
  freeSlot(embedding, index);
  if (destructor !== 0) callHost(embedding.imports[0], addressOf(instance), object, destructor);
}
