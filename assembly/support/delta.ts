// Restores bytes that the build has stored as their difference from others: see scripts/delta.mjs.

import { ByteReader } from "./byte-reader";
import { ByteWriter } from "./byte-writer";

export function applyDelta(base: StaticArray<u8>, delta: StaticArray<u8>): StaticArray<u8> {
  const reader = new ByteReader().open(changetype<usize>(delta), delta.length, 0);
  const both = new ByteWriter();
  const size = reader.unsigned32();
  // With all its room at once, it stays where it is while it copies from itself.
  both.reserve(base.length + size);
  both.bytes(changetype<usize>(base), base.length);
  while (!reader.atEnd) {
    const freshCount = reader.unsigned32();
    both.bytes(reader.take(freshCount), freshCount);
    const repeatedCount = reader.unsigned32();
    both.bytes(both.start + reader.unsigned32(), repeatedCount);
  }
  const result = new StaticArray<u8>(size);
  memory.copy(changetype<usize>(result), both.start + base.length, size);
  return result;
}
