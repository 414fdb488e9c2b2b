// Finds which of JavaScript's values a store's guests still hold. Each is a handle there, a number that no address equals
// and that is never used twice. Outside the heap, any word that has a handle's value counts.

import { EntityKind } from "../../../model/abi/descriptors";
import { ExceptionRecord, ExceptionState } from "../../../model/abi/exception";
import { BOX_HEADER, ELEMENTS_OFFSET, EXCEPTION_HEADER } from "../../../model/abi/heap";
import { CELL_BYTES, TableRecord } from "../../../model/abi/instance";
import { Inline, Words } from "../../../model/abi/record";
import { BOXED_OFFSET, bytesOf, layoutOf } from "../../heap/objects";
import { Heap } from "../../heap/records";
import { tenuredBytes } from "../../heap/spaces";
import { tableAt } from "../../instance";
import { Address, currentContext, load32, load64 } from "../../intrinsics";
import { asTable } from "../../store/externs";
import { ELEMENT_BYTES } from "../../store/table";
import { addressOf, addressOfField, behind, recordAt } from "../../support/records";
import { js_collect } from "./objects";

/** Added to each handle that is found. */
const FOUND: u64 = 1 << 63;

@unmanaged
class Search {
  handleCount!: u64;
  scannedBytes!: u64;
  /** In ascending order. */
  handles!: Inline<Words>;
}

/** Under `js_enter`. The stack from `stackStart` on has all the frames and cells that are in use. */
export function js_mark_references(search: Search, stackStart: Address, stackBytes: u64): void {
  const store = currentContext().store;
  scan(search, stackStart, stackBytes);
  js_collect();
  if (store.heap !== null) scanHeap(search, store.heap);
  if (store.context.exception !== null) scanException(search, store.context.exception);
  for (let instance = store.newestInstance; instance !== null; instance = instance.previous) {
    scan(search, addressOf(instance), instance.module.instanceBytes & ~7);
    for (const descriptor of instance.module.tables) scanTable(search, tableAt(instance, descriptor.place));
  }
  for (let item = store.newestExtern; item !== null; item = item.next) {
    if (item.kind === EntityKind.Table) scanTable(search, asTable(item));
    else if (item.kind === EntityKind.Global) scan(search, item.address, 8);
  }
}

/** No box or exception is a large object. */
function scanHeap(search: Search, heap: Heap): void {
  search.scannedBytes += tenuredBytes(heap);
  for (let object = heap.denseStart; object < heap.oldTop; ) {
    const start = heap.base + object;
    if (load32(start) === BOX_HEADER) scan(search, start + BOXED_OFFSET, 8);
    if (load32(start) === EXCEPTION_HEADER) scanException(search, recordAt<ExceptionRecord>(start + ELEMENTS_OFFSET));
    object += bytesOf(start, layoutOf(heap.base, object));
  }
}

function scanException(search: Search, record: ExceptionRecord): void {
  if (record.state === ExceptionState.Caught) return;
  scan(search, addressOfField(record.handle), 8);
  scan(search, behind(record), record.valueCount * CELL_BYTES);
}

function scanTable(search: Search, table: TableRecord): void {
  scan(search, addressOf(table.elements), table.length * ELEMENT_BYTES);
}

function scan(search: Search, start: Address, bytes: u64): void {
  const least = search.handles[0] & ~FOUND;
  search.scannedBytes += bytes;
  for (let at = start; at < start + bytes; at += 8) if (load64(at) >= least) mark(search, load64(at));
}

function mark(search: Search, word: u64): void {
  let low: u64 = 0;
  for (let high = search.handleCount - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if ((search.handles[middle] & ~FOUND) < word) low = middle + 1;
    else high = middle;
  }
  if (search.handles[low] === word) search.handles[low] = word | FOUND;
}
