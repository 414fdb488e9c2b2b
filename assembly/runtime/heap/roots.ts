// Lists the roots: every word outside the heap whose lower half refers to an object. The list is made once for a
// collection, and each phase reads it. No address is in it twice, since compaction would move that reference twice.

import { Entry } from "../../model/abi/context";
import { EntityKind } from "../../model/abi/descriptors";
import { ExceptionRecord, ExceptionState } from "../../model/abi/exception";
import { TableRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { Items, Words } from "../../model/abi/record";
import { Trap } from "../../model/abi/trap";
import { CODE_MASK, HeapType, topOf } from "../../model/abi/type-bits";
import { Address, isArm64, isLibrary, load8, load32, load64, stackAllocate, store64, trap } from "../intrinsics";
import { asTable } from "../store/externs";
import { addressOf, addressOfField, recordAt } from "../support/records";
import { entryStackPointer } from "../thread/context";
import { summarize } from "../thread/frame-cache";
import { FrameSummary } from "../thread/frame-records";
import { readNumber, skipNumber } from "../thread/frames";
import { cellOf, holdsReference, isObject, isReferenceType, isTagged, typeOfValue } from "./objects";
import { Handle, Heap } from "./records";
import { openArea, serves } from "./spaces";

/** Those that a frame may save, by their numbers. It keeps them in this order, from below its return address down. */
const X64_CALLEE_SAVED: u32 = 0xf028;
const ARM64_CALLEE_SAVED: u32 = 0x27f8_0000;
const REGISTER_COUNT: u32 = 32;

/**
 * `registers` are the general ones in their order, as the collector's stub has saved them in its frame, which ends at
 * `frameTop`. Returns the number of words that were looked at, which says what this costs.
 */
export function listRoots(heap: Heap, registers: Address, frameTop: Address): u64 {
  const context = heap.store.context;
  // Where each register's value is, for the frame at hand.
  const homes = recordAt<Words>(stackAllocate(REGISTER_COUNT * 8));
  heap.rootCount = 0;
  for (let i: u32 = 0; i < REGISTER_COUNT; i++) homes[i] = registers + i * 8;
  let work = listFrames(heap, homes, frameTop, entryStackPointer(context));
  for (let at = isLibrary() ? recordAt<Entry>(context.resume).outer : 0; at !== 0; at = recordAt<Entry>(at).outer) {
    const exit = recordAt<Entry>(at).exitFrame;
    // Without a callback, the runtime has made the inner call itself, as of a start function, and no guest lies between.
    if (exit === 0) continue;
    noteSaved(homes, exit, u32.MAX_VALUE);
    work += listFrames(heap, homes, exit, at);
  }
  return work + listStoreRoots(heap);
}

/** Those that are not on the stack. */
export function listStoreRoots(heap: Heap): u64 {
  const store = heap.store;
  let work: u64 = 0;
  for (let instance = store.newestInstance; instance !== null; instance = instance.previous) {
    if (serves(heap, instance)) work += listInstance(heap, instance);
  }
  for (let item = store.newestExtern; isLibrary() && item !== null; item = item.next) {
    const top = item.valueType & CODE_MASK;
    const isExternal = topOf(top) === HeapType.Extern;
    if (!isExternal && !isReferenceType(topOf(top))) continue;
    if (item.kind === EntityKind.Table) work += listTable(heap, asTable(item), isExternal);
    else if (item.kind === EntityKind.Global) add(heap, item.address, isExternal);
  }
  const exception = store.context.exception;
  if (exception !== null) listException(heap, exception);
  return work + listHandles(heap);
}

/** @inline */
function add(heap: Heap, word: Address, isExternal: bool): void {
  if (!isObject(load32(word)) || (isExternal && !isTagged(load64(word)))) return;
  const bytes = heap.rootCount * 8;
  // Nothing has changed yet, so the guest may still be left.
  if (bytes >= heap.stack.openBytes && !openArea(heap.stack, bytes + 8)) trap(Trap.OutOfResources);
  store64(heap.stack.start + bytes, word);
  heap.rootCount++;
}

function listInstance(heap: Heap, instance: InstanceHeader): u64 {
  let work: u64 = instance.module.roots.length;
  for (const root of instance.module.roots) {
    const place = addressOf(instance) + root.place;
    if (root.isTable) work += listTable(heap, recordAt<TableRecord>(place), root.isExternal);
    else if (root.dropped === 0 || load8(addressOf(instance) + root.dropped) === 0) add(heap, place, root.isExternal);
  }
  return work;
}

function listTable(heap: Heap, table: TableRecord, isExternal: bool): u64 {
  for (let i: u32 = 0; i < table.length; i++) add(heap, addressOfField(table.elements[i]), isExternal);
  return table.length;
}

function listException(heap: Heap, exception: ExceptionRecord): void {
  add(heap, addressOfField(exception.reference), false);
  for (let i: u32 = 0; exception.state === ExceptionState.ThrownWithReferences && i < exception.valueCount; i++) {
    if (holdsReference(cellOf(exception, i), typeOfValue(exception, i))) add(heap, cellOf(exception, i), false);
  }
}

/** Frees those that the host has released. */
function listHandles(heap: Heap): u64 {
  const handles = recordAt<Items<Handle>>(heap.handles.start);
  heap.indexMask = 0;
  for (let i: u32 = 1; i < heap.handleCount; i++) {
    const handle = handles[i];
    if (handle.reference !== 0 && handle.count === 0) {
      handle.reference = 0;
      handle.count = heap.freeHandle;
      heap.freeHandle = i;
    }
    add(heap, addressOfField(handle.reference), false);
  }
  return heap.handleCount;
}

/** The frames from the caller of the one that ends at `first`, up to a call from the host. */
function listFrames(heap: Heap, homes: Words, first: Address, end: Address): u64 {
  let returnAddress = load64(first - 8);
  let work: u64 = 0;
  for (let stackPointer = first; stackPointer < end; work += 4) {
    const frame = summarize(heap.frames, heap.store, returnAddress);
    const frameTop = stackPointer + frame.returnedBytes;
    if (frame.maps !== 0) listFrame(heap, homes, frame, frameTop - frame.callingBytes);
    noteSaved(homes, frameTop, frame.savedRegisters);
    returnAddress = load64(frameTop - 8);
    stackPointer = frameTop + frame.poppedBytes;
  }
  return work;
}

/** @inline `saved` has a bit for each callee-saved register. */
function noteSaved(homes: Words, frameTop: Address, saved: u32): void {
  let home = frameTop - 16;
  let registers = isArm64() ? ARM64_CALLEE_SAVED : X64_CALLEE_SAVED;
  for (let rest = saved; rest !== 0 && registers !== 0; rest >>= 1, registers &= registers - 1) {
    if ((rest & 1) === 0) continue;
    homes[ctz(registers)] = home;
    home -= 8;
  }
}

/** backend/machine/fragment.ts gives the format. */
function listFrame(heap: Heap, homes: Words, frame: FrameSummary, words: Address): void {
  const locals = words + readNumber(frame.maps) * 8;
  const references = readNumber(skipNumber(frame.maps));
  const externals = readNumber(skipNumber(skipNumber(frame.maps)));
  for (let i: u64 = 0; i < references + externals; i++) add(heap, locals + i * 8, i >= references);
  if (frame.map === 0) return;
  let at = skipNumber(frame.map);
  const end = at + readNumber(frame.map);
  for (let isExternal = false; at < end; isExternal = true) {
    for (let rest = readNumber(at); rest !== 0; rest &= rest - 1) add(heap, homes[ctz(rest)], isExternal);
    at = skipNumber(at);
    let word = words;
    for (let count = readNumber(at); count > 0; count--) {
      at = skipNumber(at);
      word += readNumber(at) * 8;
      add(heap, word, isExternal);
    }
    at = skipNumber(at);
  }
}
