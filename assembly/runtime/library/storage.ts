// The C interface's functions on memories and tables. Given an extern of another kind, each fails.

import { EntityKind } from "../../model/abi/descriptors";
import { describeTrap, Trap } from "../../model/abi/trap";
import { Address, store64 } from "../intrinsics";
import { asMemory, asTable } from "../store/externs";
import { memoryGrow } from "../store/memory";
import { Extern } from "../store/records";
import { tableGrow } from "../store/table";
import { fail } from "../thread/failure";

export function extern_address(item: Extern): Address {
  return item.address;
}

export function memory_data(item: Extern): Address {
  return item.kind === EntityKind.Memory ? asMemory(item).base : 0;
}

export function memory_size(item: Extern): u64 {
  return item.kind === EntityKind.Memory ? asMemory(item).byteLength : 0;
}

export function memory_grow(item: Extern, pages: u64): i64 {
  return item.kind === EntityKind.Memory ? memoryGrow(asMemory(item), pages) : -1;
}

export function table_size(item: Extern): u64 {
  return item.kind === EntityKind.Table ? asTable(item).length : 0;
}

export function table_grow(item: Extern, count: u64, reference: u64): i64 {
  return item.kind === EntityKind.Table ? tableGrow(asTable(item), reference, count) : -1;
}

export function table_get(item: Extern, index: u64, out: Address): Trap {
  if (index >= table_size(item)) return refuseIndex(item);
  store64(out, asTable(item).elements[index]);
  return Trap.None;
}

export function table_set(item: Extern, index: u64, reference: u64): Trap {
  if (index >= table_size(item)) return refuseIndex(item);
  asTable(item).elements[index] = reference;
  return Trap.None;
}

function refuseIndex(item: Extern): Trap {
  return fail(item.store.context, Trap.TableOutOfBounds, describeTrap(Trap.TableOutOfBounds));
}
