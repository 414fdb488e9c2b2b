// The C interface's functions on memories, tables, globals and references. Given an extern of another kind, each fails.

import { Context } from "../../model/abi/context";
import { EntityKind } from "../../model/abi/descriptors";
import { describeTrap, Trap } from "../../model/abi/trap";
import { HeapType, MUTABLE, topOf } from "../../model/abi/type-bits";
import { lacksRoomForBoxes } from "../heap/boxes";
import { convertForStore, handleOf, readForHost, release, retain } from "../heap/handles";
import { BOX_BYTES, isTagged } from "../heap/objects";
import { Address, atomicLoad64, callCode, enter, load64, stackAllocate, store64 } from "../intrinsics";
import { asMemory, asTable } from "../store/externs";
import { memoryGrow } from "../store/memory";
import { Extern } from "../store/records";
import { tableGrow } from "../store/table";
import { addressOf, addressOfField } from "../support/records";
import { fail } from "../thread/failure";

export function extern_address(item: Extern): Address {
  return item.address;
}

export function memory_data(item: Extern): Address {
  return item.kind === EntityKind.Memory ? asMemory(item).base : 0;
}

export function memory_size(item: Extern): u64 {
  return item.kind === EntityKind.Memory ? atomicLoad64(addressOfField(asMemory(item).byteLength)) : 0;
}

export function memory_grow(item: Extern, pages: u64): i64 {
  if (item.kind !== EntityKind.Memory) return -1;
  if (!asMemory(item).isShared) return memoryGrow(asMemory(item), pages);
  // The library that brought the memory has the code, so that others need no lock.
  return callCode(addressOf(item.store), item.address, pages, item.store.growShared) as i64;
}

export function table_size(item: Extern): u64 {
  return item.kind === EntityKind.Table ? asTable(item).length : 0;
}

export function table_grow(item: Extern, count: u64, reference: u64): i64 {
  collectBeforeBoxing(item, reference);
  return growBy(item, count, reference);
}

/** This and the other two without C's names never collect. JavaScript does that as it hands out its values. */
export function growBy(item: Extern, count: u64, reference: u64): i64 {
  const cell = stackAllocate(8);
  store64(cell, reference);
  const isFit =
    item.kind === EntityKind.Table && convertForStore(item.store, topOf(item.valueType), cell) === Trap.None;
  return isFit ? tableGrow(asTable(item), load64(cell), count) : -1;
}

export function table_get(item: Extern, index: u64, out: Address): Trap {
  return index < table_size(item) ? read(item, addressOfField(asTable(item).elements[index]), out) : refuseIndex(item);
}

export function table_set(item: Extern, index: u64, reference: u64): Trap {
  collectBeforeBoxing(item, reference);
  return setElement(item, index, reference);
}

export function setElement(item: Extern, index: u64, reference: u64): Trap {
  return index < table_size(item)
    ? write(item, addressOfField(asTable(item).elements[index]), reference)
    : refuseIndex(item);
}

export function global_get(item: Extern, out: Address): Trap {
  if (item.kind !== EntityKind.Global) return fail(item.store.context, Trap.BadArgument, "the extern is no global");
  store64(out + 8, load64(item.address + 8));
  return read(item, item.address, out);
}

export function global_set(item: Extern, value: Address): Trap {
  collectBeforeBoxing(item, load64(value));
  return setGlobal(item, value);
}

export function setGlobal(item: Extern, value: Address): Trap {
  if (item.kind !== EntityKind.Global || (item.valueType & MUTABLE) === 0) {
    return fail(item.store.context, Trap.BadArgument, "the extern is no mutable global");
  }
  store64(item.address + 8, load64(value + 8));
  return write(item, item.address, load64(value));
}

export function reference_retain(context: Context, reference: u64): void {
  const handle = handleOf(context.store, reference);
  if (handle !== null) retain(handle);
}

export function reference_release(context: Context, reference: u64): void {
  const handle = handleOf(context.store, reference);
  if (handle !== null) release(handle);
}

/** A host that stores its pointers while no guest allocates would otherwise fill the heap with dead boxes. */
function collectBeforeBoxing(item: Extern, word: u64): void {
  const store = item.store;
  const heap = store.heap;
  const isStorage = item.kind === EntityKind.Table || item.kind === EntityKind.Global;
  const needsBox = isStorage && topOf(item.valueType) === HeapType.Any && word !== 0 && !isTagged(word);
  if (!needsBox || heap === null || store.collector === 0 || !lacksRoomForBoxes(heap, 1)) return;
  heap.mustCompact = true;
  // A lack of room for the nursery does not matter here, and one for the box shows when that is made.
  enter(addressOf(heap), BOX_BYTES, 0, 0, store.context, store.collector);
}

function read(item: Extern, source: Address, out: Address): Trap {
  if (readForHost(item.store, topOf(item.valueType), source, out)) return Trap.None;
  return fail(item.store.context, Trap.OutOfResources, describeTrap(Trap.OutOfResources));
}

function write(item: Extern, target: Address, word: u64): Trap {
  const cell = stackAllocate(8);
  store64(cell, word);
  const outcome = convertForStore(item.store, topOf(item.valueType), cell);
  if (outcome === Trap.None) store64(target, load64(cell));
  return outcome;
}

function refuseIndex(item: Extern): Trap {
  return fail(item.store.context, Trap.TableOutOfBounds, describeTrap(Trap.TableOutOfBounds));
}
