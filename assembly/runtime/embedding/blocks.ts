// The allocator behind the lists and strings that the host gets. Sizes are powers of two, each with a list of free blocks.
// A hash table has the blocks that are in use, so any address can be asked about, and freeing another does nothing.
//
// C calls some of this with no context, so it never gives up: it returns 0.

import { Inline, Ref, Words } from "../../model/abi/record";
import { Address, load64, store64 } from "../intrinsics";
import { discardPages, mapPages } from "../os/index";
import { LARGEST_PAGE_BYTES } from "../os/types";
import { charge, own, refund } from "../store/allocation";
import { Mapping } from "../store/mapping";
import { Store } from "../store/records";
import { fillBytes } from "../support/bytes";
import { addressOf, behind, recordAt } from "../support/records";

/** A block's *order* is the logarithm of its size. */
const LEAST_ORDER: u64 = 4;
const ORDER_COUNT: u32 = 31;
/** From here on a block has a mapping of its own, whose pages go back to the system when it is freed. */
const LARGE_ORDER: u64 = 18;
/** Smaller blocks are cut from mappings of this size. */
const CHUNK_BYTES: u64 = 1 << 20;
const FIRST_TABLE_ORDER: u64 = 9;
/** An entry of the table is a block's address, with its order from this bit on. */
const ORDER_SHIFT: u64 = 56;
const ADDRESS_MASK: u64 = (1 << ORDER_SHIFT) - 1;
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

@unmanaged
export class Blocks {
  store!: Ref<Store>;
  /** What is left of the latest chunk. */
  rest!: Address;
  restEnd!: Address;
  /** With linear probing, and at most half full. It is a block itself, but not one of its own entries. */
  table!: Ref<Words>;
  capacity!: u64;
  count!: u64;
  /** By order. Each free block starts with the address of the next. */
  freeLists!: Inline<Words, typeof ORDER_COUNT>;
}

/** Not cleared. */
export function allocateBlock(blocks: Blocks, bytes: u64): Address {
  const order = bytes <= 1 << LEAST_ORDER ? LEAST_ORDER : 64 - clz(bytes - 1);
  if (order >= (ORDER_COUNT as u64) || (2 * blocks.count >= blocks.capacity && !growTable(blocks))) return 0;
  const block = take(blocks, order);
  if (block === 0) return 0;
  blocks.table[probe(blocks, block)] = block | (order << ORDER_SHIFT);
  blocks.count++;
  return block;
}

/** 0 unless a block that is in use starts there. */
export function bytesOfBlock(blocks: Blocks, address: Address): u64 {
  const entry: u64 = blocks.count === 0 ? 0 : blocks.table[probe(blocks, address)];
  return entry === 0 ? 0 : (1 as u64) << (entry >> ORDER_SHIFT);
}

export function freeBlock(blocks: Blocks, address: Address): void {
  if (blocks.count === 0) return;
  const table = blocks.table;
  const mask = blocks.capacity - 1;
  let gap = probe(blocks, address);
  if (table[gap] === 0) return;
  giveBack(blocks, address, table[gap] >> ORDER_SHIFT);
  blocks.count--;
  // Entries that were pushed past the gap move into it, so that no search ends early.
  for (let at = (gap + 1) & mask; table[at] !== 0; at = (at + 1) & mask) {
    if (((at - homeOf(blocks, table[at] & ADDRESS_MASK)) & mask) < ((at - gap) & mask)) continue;
    table[gap] = table[at];
    gap = at;
  }
  table[gap] = 0;
}

function homeOf(blocks: Blocks, address: Address): u64 {
  return (address * GOLDEN_RATIO) >> (clz(blocks.capacity) + 1);
}

/** The place of the address's entry, or else the empty one where that would go. */
function probe(blocks: Blocks, address: Address): u64 {
  const table = blocks.table;
  let at = homeOf(blocks, address);
  while (table[at] !== 0 && (table[at] & ADDRESS_MASK) !== address) at = (at + 1) & (blocks.capacity - 1);
  return at;
}

function growTable(blocks: Blocks): bool {
  const old = blocks.table;
  const oldCapacity = blocks.capacity;
  const order = oldCapacity === 0 ? FIRST_TABLE_ORDER : ctz(8 * oldCapacity) + 1;
  const table: Address = order < (ORDER_COUNT as u64) ? take(blocks, order) : 0;
  if (table === 0) return false;
  blocks.table = recordAt<Words>(table);
  blocks.capacity = ((1 as u64) << order) / 8;
  fillBytes(table, 0, 8 * blocks.capacity);
  for (let i: u64 = 0; i < oldCapacity; i++) {
    if (old[i] !== 0) blocks.table[probe(blocks, old[i] & ADDRESS_MASK)] = old[i];
  }
  if (oldCapacity !== 0) giveBack(blocks, addressOf(old), order - 1);
  return true;
}

/** A small block counts towards the limit from when it is first cut, and a large one while it is in use. */
function take(blocks: Blocks, order: u64): Address {
  const bytes = (1 as u64) << order;
  const isLarge = order >= LARGE_ORDER;
  let block = blocks.freeLists[order];
  if ((isLarge || block === 0) && !charge(blocks.store, bytes)) return 0;
  if (block !== 0) blocks.freeLists[order] = load64(block);
  else block = isLarge ? mapLarge(blocks, bytes) : cut(blocks, bytes);
  if (block === 0) refund(blocks.store, bytes);
  return block;
}

function giveBack(blocks: Blocks, block: Address, order: u64): void {
  if (order >= LARGE_ORDER) {
    discardPages(block, (1 as u64) << order);
    refund(blocks.store, (1 as u64) << order);
  }
  store64(block, blocks.freeLists[order]);
  blocks.freeLists[order] = block;
}

function mapLarge(blocks: Blocks, bytes: u64): Address {
  const mapping = mapForStore(blocks.store, LARGEST_PAGE_BYTES + bytes);
  return mapping === null ? 0 : addressOf(mapping) + LARGEST_PAGE_BYTES;
}

function cut(blocks: Blocks, bytes: u64): Address {
  if (bytes > blocks.restEnd - blocks.rest) {
    const chunk = mapForStore(blocks.store, CHUNK_BYTES);
    if (chunk === null) return 0;
    blocks.rest = behind(chunk);
    blocks.restEnd = addressOf(chunk) + CHUNK_BYTES;
  }
  blocks.rest += bytes;
  return blocks.rest - bytes;
}

/** The record lies at the start of its own pages. */
function mapForStore(store: Store, bytes: u64): Mapping | null {
  const mapping = recordAt<Mapping | null>(mapPages(0, bytes));
  if (mapping !== null) own(store, mapping, addressOf(mapping), bytes);
  return mapping;
}
