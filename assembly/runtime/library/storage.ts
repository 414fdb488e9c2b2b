// The C interface's functions on memories and tables. Given an extern of another kind, each fails.

import { EntityKind } from "../../model/abi/descriptors";
import { Trap } from "../../model/abi/trap";
import { externAddress, externContext, externKind } from "../externs";
import { fail } from "../failure";
import { memoryBase, memoryLength, tableLength } from "../instance";
import { Address, load64, store64 } from "../intrinsics";
import { memoryGrow } from "../memory";
import { elementAddress, tableGrow } from "../table";
import { describeTrap } from "../trap-words";

export function extern_address(item: Address): Address {
  return externAddress(item);
}

export function memory_data(item: Address): Address {
  return externKind(item) === EntityKind.Memory ? memoryBase(externAddress(item)) : 0;
}

export function memory_size(item: Address): u64 {
  return externKind(item) === EntityKind.Memory ? memoryLength(externAddress(item)) : 0;
}

export function memory_grow(item: Address, pages: u64): i64 {
  return externKind(item) === EntityKind.Memory ? memoryGrow(externAddress(item), pages) : -1;
}

export function table_size(item: Address): u64 {
  return externKind(item) === EntityKind.Table ? tableLength(externAddress(item)) : 0;
}

export function table_grow(item: Address, count: u64, reference: u64): i64 {
  return externKind(item) === EntityKind.Table ? tableGrow(externAddress(item), reference, count) : -1;
}

export function table_get(item: Address, index: u64, out: Address): Trap {
  if (index >= table_size(item)) return refuseIndex(item);
  store64(out, load64(elementAddress(externAddress(item), index)));
  return Trap.None;
}

export function table_set(item: Address, index: u64, reference: u64): Trap {
  if (index >= table_size(item)) return refuseIndex(item);
  store64(elementAddress(externAddress(item), index), reference);
  return Trap.None;
}

function refuseIndex(item: Address): Trap {
  return fail(externContext(item), Trap.TableOutOfBounds, describeTrap(Trap.TableOutOfBounds));
}
