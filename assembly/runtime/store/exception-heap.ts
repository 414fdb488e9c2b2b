// Where exceptions live. A guest may keep a reference to one in a local, a global, a table or another exception, and
// says nothing when it drops it. So the heap is collected: any word there that is the address of a record keeps it.
//
// One reservation holds the `ExceptionHeap`, a state per granule, and the records. Sizes are powers of two, and a record
// keeps its size for good.

import { Context } from "../../model/abi/context";
import { EntityKind } from "../../model/abi/descriptors";
import { EXCEPTION_HEADER_BYTES, ExceptionRecord } from "../../model/abi/exception";
import { TableRecord } from "../../model/abi/instance";
import { tableAt } from "../instance";
import { Address, isLibrary, load8, load64, stackAllocate, store8, store64 } from "../intrinsics";
import { LARGEST_PAGE_BYTES } from "../os/types";
import { giveUp } from "../report/print";
import { addressOf, addressOfField, behind, recordAt } from "../support/records";
import { charge } from "./allocation";
import { asTable } from "./externs";
import { ExceptionHeap, Store } from "./records";
import { openRoom, reserveRoom } from "./room";
import { ELEMENT_BYTES } from "./table";

/** Costs only address space until it is used. */
const CAPACITY: u64 = 1 << 30;
const GRANULE_BYTES: u64 = EXCEPTION_HEADER_BYTES;
/** Allocated between two collections, unless the last one scanned more. It fits the second-level cache. */
const LEAST_CYCLE_BYTES: u64 = 128 << 10;

// Offsets in the reservation.
const STATES: u64 = 4096;
const RECORDS: u64 = LARGEST_PAGE_BYTES + CAPACITY / GRANULE_BYTES;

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
export function createException(context: Context, bytes: u32): void {
  const heap = heapOf(context.store);
  const sizeLogarithm = 32 - clz(bytes - 1);
  const size = (1 as u64) << (sizeLogarithm as u64);
  if (heap.credit < 0) collect(context, heap);
  heap.credit -= size;

  let record = heap.freeLists[sizeLogarithm];
  if (record !== null) {
    heap.freeLists[sizeLogarithm] = record.next;
  } else {
    const used = heap.usedBytes;
    if (used + size > CAPACITY) giveUp("the exceptions that the program keeps take more than 1 GiB");
    if (!charge(context.store, size)) giveUp("the exceptions that the program keeps are past the limit on memory");
    const hasStates = openRoom(addressOf(heap), STATES + used / GRANULE_BYTES, STATES + (used + size) / GRANULE_BYTES);
    if (!hasStates || !openRoom(recordsOf(heap), used, used + size)) giveUp("out of memory for an exception");
    // In this order, the heap is whole wherever a call is abandoned.
    record = recordAt<ExceptionRecord>(recordsOf(heap) + used);
    record.sizeLogarithm = sizeLogarithm;
    heap.usedBytes = used + size;
  }
  store8(stateOf(heap, addressOf(record)), State.Taken);
  context.exception = record;
}

/** Frees all that nothing refers to. Only below an entry into the guest. */
export function collectExceptions(context: Context): void {
  const heap = context.store.exceptionHeap;
  if (heap !== null) collect(context, heap);
}

/** Whether a word refers to an exception that could be collected. */
export function isException(store: Store, word: u64): bool {
  return store.exceptionHeap !== null && isTaken(store.exceptionHeap, word);
}

export function adoptExceptions(store: Store, other: Store): void {
  let oldest = store.exceptionHeap;
  while (oldest !== null && oldest.older !== null) oldest = oldest.older;
  if (oldest === null) store.exceptionHeap = other.exceptionHeap;
  else oldest.older = other.exceptionHeap;
}

export function recordsOf(heap: ExceptionHeap): Address {
  return addressOf(heap) + RECORDS;
}

export function cellBytesOf(record: ExceptionRecord): u64 {
  return ((1 as u64) << (record.sizeLogarithm as u64)) - EXCEPTION_HEADER_BYTES;
}

function heapOf(store: Store): ExceptionHeap {
  if (store.exceptionHeap !== null) return store.exceptionHeap;
  const start = reserveRoom(store, RECORDS + CAPACITY);
  if (start === 0) giveUp("cannot map the heap for exceptions; raise the limit with `ulimit -v`");
  if (!openRoom(start, 0, STATES)) giveUp("out of memory for an exception");
  store.exceptionHeap = recordAt<ExceptionHeap>(start);
  return store.exceptionHeap;
}

function stateOf(heap: ExceptionHeap, record: Address): Address {
  return addressOf(heap) + STATES + (record - recordsOf(heap)) / GRANULE_BYTES;
}

/** @inline */
function isTaken(heap: ExceptionHeap, word: u64): bool {
  return (
    word - recordsOf(heap) < heap.usedBytes && word % GRANULE_BYTES === 0 && load8(stateOf(heap, word)) === State.Taken
  );
}

function collect(context: Context, heap: ExceptionHeap): void {
  heap.credit = LEAST_CYCLE_BYTES;
  heap.isBusy = true;
  // The registers that the stub has saved lie above this frame.
  const here = stackAllocate(8);
  scan(heap, here, context.stackTop - here);
  for (let instance = context.store.newestInstance; instance !== null; instance = instance.previous) {
    scan(heap, addressOf(instance), instance.module.instanceBytes & ~7);
    for (const descriptor of instance.module.tables) scanTable(heap, tableAt(instance, descriptor.place));
  }
  for (let item = context.store.newestExtern; isLibrary() && item !== null; item = item.next) {
    if (item.kind === EntityKind.Table) scanTable(heap, asTable(item));
    else if (item.kind === EntityKind.Global) scan(heap, item.address, 8);
  }
  for (let record = heap.unscanned; record !== null; record = heap.unscanned) {
    heap.unscanned = record.next;
    scan(heap, behind(record), cellBytesOf(record));
  }
  sweep(heap);
  heap.isBusy = false;
}

function scanTable(heap: ExceptionHeap, table: TableRecord): void {
  scan(heap, addressOf(table.elements), table.length * ELEMENT_BYTES);
}

/** Marks the records that these words refer to. The work earns credit, which keeps collection linear overall. */
function scan(heap: ExceptionHeap, start: Address, bytes: u64): void {
  heap.credit += bytes + GRANULE_BYTES;
  for (let at = start; at < start + bytes; at += 8) {
    const word = load64(at);
    if (!isTaken(heap, word)) continue;
    store8(stateOf(heap, word), State.Marked);
    const record = recordAt<ExceptionRecord>(word);
    record.next = heap.unscanned;
    heap.unscanned = record;
  }
}

/** Clears what it frees: a value left in a cell that the next exception does not use would keep its target alive. */
function sweep(heap: ExceptionHeap): void {
  const end = recordsOf(heap) + heap.usedBytes;
  for (let at = recordsOf(heap); at < end; ) {
    const record = recordAt<ExceptionRecord>(at);
    const state = load8(stateOf(heap, at));
    store8(stateOf(heap, at), state === State.Marked ? State.Taken : State.Free);
    at = behind(record) + cellBytesOf(record);
    if (state !== State.Taken) continue;
    for (let word = addressOfField(record.handle); word < at; word += 8) store64(word, 0);
    record.next = heap.freeLists[record.sizeLogarithm];
    heap.freeLists[record.sizeLogarithm] = record;
  }
}
