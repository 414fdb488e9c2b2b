// A JIT's memory for records, which any thread may use. Sizes are rounded up to a power of two, and a freed block
// serves its size again. A large one has a mapping of its own.

import { Address, load64, store64 } from "../intrinsics";
import { mapPages, releasePages } from "../os/index";
import { fillBytes } from "../support/bytes";
import { lock, unlock } from "../support/lock";
import { addressOf, addressOfField, behind, recordAt, sizeOf } from "../support/records";
import { Jit, PoolMapping } from "./records";

/** Holds the logarithm of the block's size, and keeps what follows aligned. */
const HEADER_BYTES: u64 = 16;
const LARGEST_LOGARITHM: u64 = 16;
const CHUNK_BYTES: u64 = 1 << 20;

/** Zeroed. 0 if the system has no more. */
export function takeMemory(jit: Jit, bytes: u64): Address {
  const logarithm = logarithmOf(bytes + HEADER_BYTES);
  const isLarge = logarithm > LARGEST_LOGARITHM;
  lock(addressOfField(jit.lock));
  const block = isLarge ? addMapping(jit, bytes + HEADER_BYTES) : takeBlock(jit, logarithm);
  unlock(addressOfField(jit.lock));
  if (block === 0) return 0;
  store64(block, logarithm);
  if (!isLarge) fillBytes(block + HEADER_BYTES, 0, bytes);
  return block + HEADER_BYTES;
}

/** Takes 0 too. */
export function giveBack(jit: Jit, address: Address): void {
  if (address === 0) return;
  const block = address - HEADER_BYTES;
  const logarithm = load64(block);
  lock(addressOfField(jit.lock));
  if (logarithm > LARGEST_LOGARITHM) {
    removeMapping(jit, recordAt<PoolMapping>(block - sizeOf<PoolMapping>()));
  } else {
    store64(block, jit.freeBlocks[logarithm]);
    jit.freeBlocks[logarithm] = block;
  }
  unlock(addressOfField(jit.lock));
}

export function releasePool(jit: Jit): void {
  while (jit.newestMapping !== null) removeMapping(jit, jit.newestMapping);
}

/** @inline Rounded up. */
export function logarithmOf(bytes: u64): u64 {
  return 64 - clz(bytes - 1);
}

function takeBlock(jit: Jit, logarithm: u64): Address {
  const bytes = (1 as u64) << logarithm;
  const free = jit.freeBlocks[logarithm];
  if (free !== 0) {
    jit.freeBlocks[logarithm] = load64(free);
    return free;
  }
  if (jit.poolEnd - jit.poolTop < bytes) {
    const chunk = addMapping(jit, CHUNK_BYTES);
    if (chunk === 0) return 0;
    jit.poolTop = chunk;
    jit.poolEnd = chunk + CHUNK_BYTES;
  }
  jit.poolTop += bytes;
  return jit.poolTop - bytes;
}

function addMapping(jit: Jit, bytes: u64): Address {
  const mapping = recordAt<PoolMapping | null>(mapPages(0, sizeOf<PoolMapping>() + bytes));
  if (mapping === null) return 0;
  mapping.bytes = sizeOf<PoolMapping>() + bytes;
  mapping.older = jit.newestMapping;
  if (mapping.older !== null) mapping.older.newer = mapping;
  jit.newestMapping = mapping;
  return behind(mapping);
}

function removeMapping(jit: Jit, mapping: PoolMapping): void {
  if (mapping.older !== null) mapping.older.newer = mapping.newer;
  if (mapping.newer !== null) mapping.newer.older = mapping.older;
  else jit.newestMapping = mapping.older;
  releasePages(addressOf(mapping), mapping.bytes);
}
