// What the build turns the uses of records into, besides the plain loads and stores. No source calls these.

import { LIST_LENGTH_OFFSET } from "../../model/abi/reference";
import { Address, load32, store8, store16 } from "../intrinsics";

/** @inline The type of the value is what makes asc refuse one that is too wide for its field. */
export function setU8(field: Address, value: u8): void {
  store8(field, value);
}

/** @inline */
export function setU16(field: Address, value: u16): void {
  store16(field, value);
}

export function isLinked(link: Address): bool {
  return load32(link) !== 0;
}

/** The target of a `Link`, or the first item of a `List` or `Text`. */
export function follow(link: Address): Address {
  return link + (load32(link) as i32 as i64 as u64);
}

export function lengthOf(list: Address): u32 {
  return load32(list + LIST_LENGTH_OFFSET);
}
