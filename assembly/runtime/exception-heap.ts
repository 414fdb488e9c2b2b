// Where exceptions live. A guest may keep a reference to one in a local, a global, a table or another exception, and
// says nothing when it drops it. So the heap is collected: any word there that is the address of a record keeps it.
//
// One reservation holds the `Heap`, a free list per size, a state per granule, and the records. Sizes are powers of two,
// and a record keeps its size for good.

import { Context } from "../model/abi/context";
import { EntityKind, ModuleDescriptor, StorageDescriptor } from "../model/abi/descriptors";
import { EXCEPTION_HEADER_BYTES, ExceptionRecord } from "../model/abi/exception";
import { TableRecord } from "../model/abi/instance";
import { InstanceHeader } from "../model/abi/instance-header";
import { stackTop } from "./context";
import { externAddress, externKind, firstHostExtern, nextHostExtern } from "./externs";
import { locate, moduleOf, tableLength } from "./instance";
import { Address, isLibrary, load8, load32, load64, stackAllocate, store8, store32, store64 } from "./intrinsics";
import { LARGEST_PAGE_BYTES } from "./linux";
import { giveUp } from "./print";
import { itemOf, lengthOf } from "./records";
import { openRoom, reserveRoom } from "./room";
import { charge } from "./store";

/** Costs only address space until it is used. */
const CAPACITY: u64 = 1 << 30;
const GRANULE_BYTES: u64 = EXCEPTION_HEADER_BYTES;
/** Allocated between two collections, unless the last one scanned more. It fits the second-level cache. */
const LEAST_CYCLE_BYTES: u64 = 128 << 10;

const FREE_LISTS: u64 = 64;
const STATES: u64 = 4096;
const RECORDS: u64 = LARGEST_PAGE_BYTES + CAPACITY / GRANULE_BYTES;

@unmanaged
class Heap {
  /** Of the records' area. */
  usedBytes!: u64;
  /** How much may be allocated before the next collection. */
  credit!: i64;
  unscanned!: u64;
  /** Not 0 while its records may be out of order. */
  isBusy!: u64;
  /** That of a store that was merged into this one. It is no longer collected. */
  older!: u64;
}

const enum State {
  /** No record in use starts here. */
  Free,
  Taken,
  Marked,
}

/**
 * Makes a record of at least `bytes` the exception in flight. Called through `Stub.ExposeRegisters`, so that all the
 * guest's references are on the stack.
 */
export function createException(context: Address, bytes: u32): void {
  const heap = heapOf(context);
  const sizeLogarithm = 32 - clz(bytes - 1);
  const size = (1 as u64) << (sizeLogarithm as u64);
  if ((load64(heap + offsetof<Heap>("credit")) as i64) < 0) collect(context, heap);
  store64(heap + offsetof<Heap>("credit"), load64(heap + offsetof<Heap>("credit")) - size);

  let record = load64(freeList(heap, sizeLogarithm));
  if (record !== 0) {
    store64(freeList(heap, sizeLogarithm), load64(record + offsetof<ExceptionRecord>("next")));
  } else {
    const used = load64(heap + offsetof<Heap>("usedBytes"));
    if (used + size > CAPACITY) giveUp("the exceptions that the program keeps take more than 1 GiB");
    if (!charge(context, size)) giveUp("the exceptions that the program keeps are past the limit on memory");
    const hasStates = openRoom(heap, STATES + used / GRANULE_BYTES, STATES + (used + size) / GRANULE_BYTES);
    if (!hasStates || !openRoom(heap + RECORDS, used, used + size)) giveUp("out of memory for an exception");
    // In this order, the heap is whole wherever a call is abandoned.
    record = heap + RECORDS + used;
    store32(record + offsetof<ExceptionRecord>("sizeLogarithm"), sizeLogarithm);
    store64(heap + offsetof<Heap>("usedBytes"), used + size);
  }
  store8(stateOf(heap, record), State.Taken);
  store64(context + offsetof<Context>("exception"), record);
}

/** Frees all that nothing refers to. Only below an entry into the guest. */
export function collectExceptions(context: Address): void {
  if (presentHeap(context) !== 0) collect(context, presentHeap(context));
}

export function isExceptionHeapBusy(context: Address): bool {
  return presentHeap(context) !== 0 && load64(presentHeap(context) + offsetof<Heap>("isBusy")) !== 0;
}

/** Whether a word refers to an exception that could be collected. */
export function isException(context: Address, word: u64): bool {
  const heap = presentHeap(context);
  const isRecord = heap !== 0 && word - recordsOf(heap) < recordBytesOf(heap) && word % GRANULE_BYTES === 0;
  return isRecord && load8(stateOf(heap, word)) === State.Taken;
}

export function adoptExceptions(context: Address, other: Address): void {
  let end = context + offsetof<Context>("exceptionHeap");
  while (load64(end) !== 0) end = load64(end) + offsetof<Heap>("older");
  store64(end, presentHeap(other));
}

export function olderHeap(heap: Address): Address {
  return load64(heap + offsetof<Heap>("older"));
}

export function recordsOf(heap: Address): Address {
  return heap + RECORDS;
}

export function recordBytesOf(heap: Address): u64 {
  return load64(heap + offsetof<Heap>("usedBytes"));
}

function presentHeap(context: Address): Address {
  return load64(context + offsetof<Context>("exceptionHeap"));
}

function heapOf(context: Address): Address {
  const field = context + offsetof<Context>("exceptionHeap");
  if (load64(field) !== 0) return load64(field);
  const heap = reserveRoom(context, RECORDS + CAPACITY);
  if (heap === 0) giveUp("cannot map the heap for exceptions; raise the limit with `ulimit -v`");
  if (!openRoom(heap, 0, STATES)) giveUp("out of memory for an exception");
  store64(field, heap);
  return heap;
}

function freeList(heap: Address, sizeLogarithm: u32): Address {
  return heap + FREE_LISTS + sizeLogarithm * 8;
}

function stateOf(heap: Address, record: Address): Address {
  return heap + STATES + (record - heap - RECORDS) / GRANULE_BYTES;
}

export function exceptionBytes(record: Address): u64 {
  return (1 as u64) << (load32(record + offsetof<ExceptionRecord>("sizeLogarithm")) as u64);
}

function collect(context: Address, heap: Address): void {
  store64(heap + offsetof<Heap>("credit"), LEAST_CYCLE_BYTES);
  store64(heap + offsetof<Heap>("isBusy"), 1);
  // The stub's saves lie above this frame.
  const here = stackAllocate(8);
  scan(heap, here, stackTop(context) - here);
  let instance = load64(context + offsetof<Context>("newestInstance"));
  for (; instance !== 0; instance = load64(instance + offsetof<InstanceHeader>("previous")))
    scanInstance(heap, instance);
  if (isLibrary()) scanHostExterns(context, heap);
  const unscanned = heap + offsetof<Heap>("unscanned");
  while (load64(unscanned) !== 0) {
    const record = load64(unscanned);
    store64(unscanned, load64(record + offsetof<ExceptionRecord>("next")));
    scan(heap, record + EXCEPTION_HEADER_BYTES, exceptionBytes(record) - EXCEPTION_HEADER_BYTES);
  }
  sweep(heap);
  store64(heap + offsetof<Heap>("isBusy"), 0);
}

function scanInstance(heap: Address, instance: Address): void {
  const tables = moduleOf(instance) + offsetof<ModuleDescriptor>("tables");
  scan(heap, instance, load32(moduleOf(instance) + offsetof<ModuleDescriptor>("instanceBytes")) & ~7);
  for (let i: u32 = 0; i < lengthOf(tables); i++) {
    scanTable(heap, locate(instance, itemOf<StorageDescriptor>(tables, i) + offsetof<StorageDescriptor>("place")));
  }
}

function scanHostExterns(context: Address, heap: Address): void {
  for (let item = firstHostExtern(context); item !== 0; item = nextHostExtern(item)) {
    if (externKind(item) === EntityKind.Table) scanTable(heap, externAddress(item));
    else if (externKind(item) === EntityKind.Global) scan(heap, externAddress(item), 8);
  }
}

function scanTable(heap: Address, table: Address): void {
  scan(heap, load64(table + offsetof<TableRecord>("elements")), (tableLength(table) as u64) * 8);
}

/** Marks the records that these words refer to. The work earns credit, which keeps collection linear overall. */
function scan(heap: Address, start: Address, bytes: u64): void {
  const used = load64(heap + offsetof<Heap>("usedBytes"));
  store64(heap + offsetof<Heap>("credit"), load64(heap + offsetof<Heap>("credit")) + bytes + GRANULE_BYTES);
  for (let word = start; word < start + bytes; word += 8) {
    const record = load64(word);
    if (record - heap - RECORDS >= used || record % GRANULE_BYTES !== 0) continue;
    if (load8(stateOf(heap, record)) !== State.Taken) continue;
    store8(stateOf(heap, record), State.Marked);
    store64(record + offsetof<ExceptionRecord>("next"), load64(heap + offsetof<Heap>("unscanned")));
    store64(heap + offsetof<Heap>("unscanned"), record);
  }
}

/** Clears what it frees: a value left in a cell that the next exception does not use would keep its target alive. */
function sweep(heap: Address): void {
  const end = heap + RECORDS + load64(heap + offsetof<Heap>("usedBytes"));
  for (let record = heap + RECORDS; record < end; record += exceptionBytes(record)) {
    const state = load8(stateOf(heap, record));
    store8(stateOf(heap, record), state === State.Marked ? State.Taken : State.Free);
    if (state !== State.Taken) continue;
    for (let at: u64 = offsetof<ExceptionRecord>("handle"); at < exceptionBytes(record); at += 8)
      store64(record + at, 0);
    const list = freeList(heap, load32(record + offsetof<ExceptionRecord>("sizeLogarithm")));
    store64(record + offsetof<ExceptionRecord>("next"), load64(list));
    store64(list, record);
  }
}
