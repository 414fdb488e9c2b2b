// Reads the links, lists and texts of the linker's read-only records. Each function takes the address of the field.

import { LIST_LENGTH_OFFSET } from "../model/abi/reference";
import { Address, load8, load32 } from "./intrinsics";

/** The target of a `Link`, or the first item of a `List` or `Text`. */
export function follow(field: Address): Address {
  return field + (load32(field) as i32 as i64 as u64);
}

export function isLinked(field: Address): bool {
  return load32(field) !== 0;
}

export function lengthOf(list: Address): u32 {
  return load32(list + LIST_LENGTH_OFFSET);
}

export function itemOf<T>(list: Address, index: u32): Address {
  return follow(list) + (index as u64) * (offsetof<T>() as u64);
}

export function textEquals(text: Address, bytes: Address, length: u32): bool {
  if (lengthOf(text) !== length) return false;
  const own = follow(text);
  for (let i: u64 = 0; i < (length as u64); i++) {
    if (load8(own + i) !== load8(bytes + i)) return false;
  }
  return true;
}
