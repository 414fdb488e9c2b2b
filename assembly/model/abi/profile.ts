// What an executable that counts, its runtime and the compiler agree on. docs/profiles.md describes the file.
//
// Each byte of a module's function bodies has a counter of 64 bits. An instruction uses those of its own bytes, so no
// table of places is needed, and nothing depends on how the code was compiled. Pages of unused ones are never written.

import { CodeLink, Text } from "./record";

export const COUNTER_BYTES: u32 = 8;

/** Marks a counter that holds an index into a table, and below that how often an indirect call at least went there. */
export const TARGET_MARK: u64 = 0x8000_0000_0000_0000;
export const TARGET_SHIFT: u64 = 40;
export const MOST_TARGET_CALLS: u64 = 0xff_ffff_ffff;
export const MOST_TARGET_INDEX: u64 = 0x7f_ffff;

/** `g`, which a record has nowhere else. So the next one is found behind a record that was cut short. */
export const RECORD_START: u32 = 0x67;
export const RECORD_END: u32 = 0x0a;
/** A space. */
export const BEFORE_FIELD: u32 = 0x20;
/** A colon. */
export const BEFORE_COUNT: u32 = 0x3a;
/** An equals sign. */
export const BEFORE_CHECKSUM: u32 = 0x3d;

export const EMPTY_CHECKSUM: u64 = 0xcbf2_9ce4_8422_2325;

/** @inline A step of FNV-1a. */
export function extendChecksum(checksum: u64, byte: u32): u64 {
  return (checksum ^ (byte as u64)) * 0x100_0000_01b3;
}

@unmanaged
export class ProfileDescriptor {
  path!: Text;
  /** What each record of this module starts with. */
  header!: Text;
  // Whole messages. As constants of the runtime, they would be in every output.
  cannotOpen!: Text;
  isForeign!: Text;
  cannotWrite!: Text;
  /** The runtime's `openProfile`. */
  open!: CodeLink;
  /** The word behind the counters holds the open file. */
  counterCount!: u32;
}
