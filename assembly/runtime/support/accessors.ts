// What the build turns the uses of records into. No source calls these. Their parameters' types are what makes asc
// refuse a value that is too wide for its field.

import { LIST_LENGTH_OFFSET } from "../../model/abi/reference";
import { Address, load8, load16, load32, load64, store8, store16, store32, store64 } from "../intrinsics";

/** @inline */
export function getU8(field: Address): u8 {
  return load8(field) as u8;
}

/** @inline */
export function setU8(field: Address, value: u8): void {
  store8(field, value);
}

/** @inline */
export function getU16(field: Address): u16 {
  return load16(field) as u16;
}

/** @inline */
export function setU16(field: Address, value: u16): void {
  store16(field, value);
}

/** @inline */
export function getU32(field: Address): u32 {
  return load32(field);
}

/** @inline */
export function setU32(field: Address, value: u32): void {
  store32(field, value);
}

/** @inline */
export function getU64(field: Address): u64 {
  return load64(field);
}

/** @inline */
export function setU64(field: Address, value: u64): void {
  store64(field, value);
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
