// What the instances of an open world share and own. Nothing is freed before the whole store is.

import { Context } from "../model/abi/context";
import { Address, isLibrary, load64, store64 } from "./intrinsics";
import { LARGEST_PAGE_BYTES, mapPages, PROT_READ_WRITE, unmapPages } from "./linux";
import { giveUp } from "./print";

/** Small records are cut from mappings of this size. */
export const CHUNK_BYTES: u64 = LARGEST_PAGE_BYTES;
export const ALIGNMENT: u64 = 16;
/** What a guest may use by default, as in wasmtime. */
export const GUEST_STACK_BYTES: u64 = 512 << 10;
/**
 * A thread's stack may have any size, so a library's store has one for its guests, right below it. Deeply nested
 * callbacks run there too, and get as much as a main thread usually has.
 */
export const OWN_STACK_BYTES: u64 = GUEST_STACK_BYTES + (8 << 20);
/** With a guard region as wide as a main thread's, so that a callback's large frame cannot step over it. */
export const BELOW_STORE_BYTES: u64 = OWN_STACK_BYTES + (1 << 20);

/** Lies in its own mapping or an older one. */
@unmanaged
class Mapping {
  next!: u64;
  start!: u64;
  bytes!: u64;
  protected padding!: u64;
}

@unmanaged
export class CodeTable {
  next!: u64;
  /** The address of a `List` of `CodeRange`. */
  ranges!: u64;
}

/** Zeroed. */
export function allocate(context: Address, bytes: u64): Address {
  const rounded = (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  const next = load64(context + offsetof<Context>("storeNext"));
  if (rounded > load64(context + offsetof<Context>("storeEnd")) - next) return allocateChunk(context, rounded);
  store64(context + offsetof<Context>("storeNext"), next + rounded);
  return next;
}

/** What is left of it serves the next records. */
function allocateChunk(context: Address, bytes: u64): Address {
  const size = (bytes + offsetof<Mapping>() + CHUNK_BYTES) & -CHUNK_BYTES;
  const chunk = mapPages(0, size, PROT_READ_WRITE);
  if (chunk === 0) giveUp("out of memory for the store");
  own(context, chunk, chunk, size);
  store64(context + offsetof<Context>("storeNext"), chunk + offsetof<Mapping>() + bytes);
  store64(context + offsetof<Context>("storeEnd"), chunk + size);
  return chunk + offsetof<Mapping>();
}

/** Like `mapPages`. A library's mapping ends with its store. */
export function mapForStore(context: Address, address: Address, bytes: u64, protection: u64): Address {
  const mapping = isLibrary() ? allocate(context, offsetof<Mapping>()) : 0;
  const start = mapPages(address, bytes, protection);
  if (isLibrary() && start !== 0) own(context, mapping, start, bytes);
  return start;
}

function own(context: Address, mapping: Address, start: Address, bytes: u64): void {
  store64(mapping + offsetof<Mapping>("start"), start);
  store64(mapping + offsetof<Mapping>("bytes"), bytes);
  prepend(context + offsetof<Context>("newestMapping"), mapping);
}

/** Takes over all the mappings of another library's store, with the one in which that lies. */
export function adoptMappings(context: Address, other: Address): void {
  own(context, allocate(context, offsetof<Mapping>()), other - BELOW_STORE_BYTES, BELOW_STORE_BYTES + CHUNK_BYTES);
  // They go in front, in their order, so that each is still unmapped before the one in which its record lies.
  let end = other + offsetof<Context>("newestMapping");
  while (load64(end) !== 0) end = load64(end) + offsetof<Mapping>("next");
  store64(end, load64(context + offsetof<Context>("newestMapping")));
  store64(context + offsetof<Context>("newestMapping"), load64(other + offsetof<Context>("newestMapping")));
}

export function unmapAll(context: Address): void {
  for (let mapping = load64(context + offsetof<Context>("newestMapping")); mapping !== 0; ) {
    const next = load64(mapping + offsetof<Mapping>("next"));
    unmapPages(load64(mapping + offsetof<Mapping>("start")), load64(mapping + offsetof<Mapping>("bytes")));
    mapping = next;
  }
}

/** For a list whose records start with the address of the next. */
export function prepend(list: Address, record: Address): void {
  store64(record, load64(list));
  store64(list, record);
}

/** Counts bytes against the limit on memory, unless they would exceed it. */
export function charge(context: Address, bytes: u64): bool {
  const total = load64(context + offsetof<Context>("memoryBytes")) + bytes;
  if (bytes !== 0 && total > load64(context + offsetof<Context>("mostMemoryBytes"))) return false;
  store64(context + offsetof<Context>("memoryBytes"), total);
  return true;
}

export function refund(context: Address, bytes: u64): void {
  store64(context + offsetof<Context>("memoryBytes"), load64(context + offsetof<Context>("memoryBytes")) - bytes);
}

/** Lets exceptions pass through the code of a `List` of `CodeRange`, which may grow later. */
export function registerCode(context: Address, ranges: Address): void {
  const list = context + offsetof<Context>("codeTables");
  for (let table = load64(list); table !== 0; table = load64(table + offsetof<CodeTable>("next"))) {
    if (load64(table + offsetof<CodeTable>("ranges")) === ranges) return;
  }
  const table = allocate(context, offsetof<CodeTable>());
  store64(table + offsetof<CodeTable>("ranges"), ranges);
  prepend(list, table);
}
