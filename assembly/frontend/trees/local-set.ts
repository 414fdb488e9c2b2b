// A set of a function's locals, a bit each.

import { allocate } from "../../support/arena";
import { Slice } from "../../support/vector";

export function wordsForLocals(localCount: i32): i32 {
  return (localCount + 63) >> 6;
}

@unmanaged
export class LocalSet {
  private words: Slice<u64>;

  static create(localCount: i32): LocalSet {
    const set = allocate<LocalSet>();
    set.words = Slice.create<u64>(wordsForLocals(localCount));
    return set;
  }

  has(local: i32): bool {
    return ((this.words[local >> 6] >> (local as u64)) & 1) !== 0;
  }

  put(local: i32, isMember: bool): void {
    const bit = (1 as u64) << (local as u64);
    this.words[local >> 6] = isMember ? this.words[local >> 6] | bit : this.words[local >> 6] & ~bit;
  }

  clear(): void {
    for (let i = 0; i < this.words.length; i++) this.words[i] = 0;
  }

  /** Returns whether it grew. Null is the empty set. */
  addAll(other: LocalSet | null): bool {
    let added: u64 = 0;
    for (let i = 0; other !== null && i < this.words.length; i++) {
      added |= other.words[i] & ~this.words[i];
      this.words[i] = this.words[i] | other.words[i];
    }
    return added !== 0;
  }
}
