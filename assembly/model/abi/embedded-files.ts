// The files that an output carries. They are read where they lie, so a start costs the same however many there are.

import { List, Text } from "./record";

/** The numbers are those of the runtime's `FileType`. */
export const enum EmbeddedKind {
  Directory = 3,
  File = 4,
  Link = 7,
}

export const NO_NODE: u32 = 0xffff_ffff;

@unmanaged
export class EmbeddedFiles {
  /** The embedded directories themselves come first. The entries of each directory lie in a row, sorted by name. */
  nodes!: List<EmbeddedNode>;
  /** A hash table of all entries, by directory and name. It has as many buckets as there are nodes. */
  buckets!: List<EmbeddedBucket>;
  rootCount!: u32;
}

@unmanaged
export class EmbeddedNode {
  /** Of an embedded directory itself: the guest's path for it. */
  name!: Text;
  /** A file's bytes, or a link's target. */
  contents!: List<u8>;
  kind!: EmbeddedKind;
  /** This and the rest count nodes. An embedded directory is its own parent. */
  parent!: u32;
  firstEntry!: u32;
  entryCount!: u32;
  /** Or `NO_NODE`. */
  nextInBucket!: u32;
}

@unmanaged
export class EmbeddedBucket {
  /** Or `NO_NODE`. */
  first!: u32;
}

/** An entry's hash starts as its directory's index plus 1, and takes in each byte of its name. This is FNV's step. */
export function addToHash(hash: u32, byte: u32): u32 {
  return (hash * 0x0100_0193) ^ byte;
}

/** Takes the upper bits of a product, which depend on all of the hash. */
export function bucketOf(hash: u32, bucketCount: u32): u32 {
  return ((((hash * 0x9e37_79b1) as u32 as u64) * (bucketCount as u64)) >> 32) as u32;
}
