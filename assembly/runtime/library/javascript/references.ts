// Finds which of JavaScript's values a store's guests still hold. Each is a handle there, a number that no address equals
// and that is never used twice. As for exceptions, any word that has a handle's value counts.

import { Context } from "../../../model/abi/context";
import { EntityKind, ModuleDescriptor, StorageDescriptor } from "../../../model/abi/descriptors";
import { TableRecord } from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { collectExceptions, olderHeap, recordBytesOf, recordsOf } from "../../exception-heap";
import { externAddress, externKind, firstHostExtern, nextHostExtern } from "../../externs";
import { locate, moduleOf, tableLength } from "../../instance";
import { Address, currentContext, load32, load64, store64 } from "../../intrinsics";
import { itemOf, lengthOf } from "../../records";

/** The handles follow it, in ascending order. */
@unmanaged
class Search {
  handleCount!: u64;
  scannedBytes!: u64;
}

/** Added to each handle that is found. */
const FOUND: u64 = 1 << 63;

/** Under `js_enter`. The stack from `stackStart` on has all the frames and cells that are in use. */
export function js_mark_references(search: Address, stackStart: Address, stackBytes: u64): void {
  const store = currentContext();
  scan(search, stackStart, stackBytes);
  collectExceptions(store);
  for (let heap = load64(store + offsetof<Context>("exceptionHeap")); heap !== 0; heap = olderHeap(heap)) {
    scan(search, recordsOf(heap), recordBytesOf(heap));
  }
  let instance = load64(store + offsetof<Context>("newestInstance"));
  for (; instance !== 0; instance = load64(instance + offsetof<InstanceHeader>("previous"))) {
    scanInstance(search, instance);
  }
  for (let item = firstHostExtern(store); item !== 0; item = nextHostExtern(item)) {
    if (externKind(item) === EntityKind.Table) scanTable(search, externAddress(item));
    else if (externKind(item) === EntityKind.Global) scan(search, externAddress(item), 8);
  }
}

function scanInstance(search: Address, instance: Address): void {
  const tables = moduleOf(instance) + offsetof<ModuleDescriptor>("tables");
  scan(search, instance, load32(moduleOf(instance) + offsetof<ModuleDescriptor>("instanceBytes")) & ~7);
  for (let i: u32 = 0; i < lengthOf(tables); i++) {
    scanTable(search, locate(instance, itemOf<StorageDescriptor>(tables, i) + offsetof<StorageDescriptor>("place")));
  }
}

function scanTable(search: Address, table: Address): void {
  scan(search, load64(table + offsetof<TableRecord>("elements")), (tableLength(table) as u64) * 8);
}

function scan(search: Address, start: Address, bytes: u64): void {
  const handles = search + offsetof<Search>();
  const count = load64(search + offsetof<Search>("handleCount"));
  const least = load64(handles) & ~FOUND;
  store64(search + offsetof<Search>("scannedBytes"), load64(search + offsetof<Search>("scannedBytes")) + bytes);
  for (let at = start; at < start + bytes; at += 8) if (load64(at) >= least) mark(handles, count, load64(at));
}

function mark(handles: Address, count: u64, word: u64): void {
  let low: u64 = 0;
  for (let high = count - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if ((load64(handles + middle * 8) & ~FOUND) < word) low = middle + 1;
    else high = middle;
  }
  if (load64(handles + low * 8) === word) store64(handles + low * 8, word | FOUND);
}
