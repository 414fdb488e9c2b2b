// Ranges in memories, tables and segments.

import { confine, isLibrary } from "../intrinsics";

/** @inline Whether `count` items from `first` on are among `length`. */
export function isInBounds(first: u64, count: u64, length: u64): bool {
  return count <= length && first <= length - count;
}

/** @inline This and the next leave a range that is in bounds as it is. A library reads no other, even by speculation. */
export function confinedStart(first: u64, length: u64): u64 {
  return isLibrary() ? confine(first, length + 1) : first;
}

/** @inline */
export function confinedCount(first: u64, count: u64, length: u64): u64 {
  return isLibrary() ? confine(count, length + 1 - confinedStart(first, length)) : count;
}
