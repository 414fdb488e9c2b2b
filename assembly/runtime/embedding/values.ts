// The memory of the lists and strings that pass to the host, or that it makes for a callback's result.

import { Phrase } from "../../model/abi/embedder";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Trap } from "../../model/abi/trap";
import { Address, store8, store64 } from "../intrinsics";
import { fillBytes, moveBytes } from "../support/bytes";
import { addressOfField } from "../support/records";
import { textLength } from "../support/text";
import { trapWithFailure } from "../thread/failure";
import { allocateBlock, bytesOfBlock, freeBlock } from "./blocks";
import { failWith } from "./failures";
import { embeddingOf } from "./records";

/** The embedder's `realloc`. A NUL follows the bytes, so that a string is also one of C's. */
export function embedderReallocate(instance: InstanceHeader, old: Address, oldBytes: u32, bytes: u32): Address {
  const embedding = embeddingOf(instance);
  let block = old;
  if (bytes === 0) block = addressOfField(embedding.nothing);
  else if (bytes > oldBytes) block = allocateBlock(embedding.blocks, (bytes as u64) + 1);
  if (block === 0) {
    failWith(instance.context, Trap.OutOfResources, Phrase.OutOfMemory);
    trapWithFailure(instance.context);
  }
  if (old !== 0 && block !== old) {
    moveBytes(block, old, min(oldBytes, bytes));
    freeBlock(embedding.blocks, old);
  }
  store8(block + bytes, 0);
  return block;
}

/** How many of a list's elements lie in a block of the instance's. No other memory is looked into. */
export function embedderOwnedCount(instance: InstanceHeader, start: Address, count: u64, elementBytes: u64): u64 {
  return min(count, bytesOfBlock(embeddingOf(instance).blocks, start) / elementBytes);
}

export function embedderFree(instance: InstanceHeader, start: Address): void {
  freeBlock(embeddingOf(instance).blocks, start);
}

// C calls these two, with no context in its register.

export function alloc(instance: InstanceHeader, bytes: u64): Address {
  const block = allocateBlock(embeddingOf(instance).blocks, bytes);
  if (block !== 0) fillBytes(block, 0, bytes);
  else failWith(instance.context, Trap.OutOfResources, Phrase.OutOfMemory);
  return block;
}

export function string_dup(instance: InstanceHeader, out: Address, text: Address): Trap {
  if (out === 0 || text === 0) return failWith(instance.context, Trap.BadArgument, Phrase.NullPointer);
  const length = textLength(text);
  const block = alloc(instance, length + 1);
  if (block === 0) return Trap.OutOfResources;
  moveBytes(block, text, length);
  store64(out, block);
  store64(out + 8, length);
  return Trap.None;
}
