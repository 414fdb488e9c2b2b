// The table by which the dynamic loader finds a symbol: a Bloom filter, buckets, and for each symbol its hash. The
// symbols of a bucket must be neighbours, so the table decides their order.

import { ByteWriter } from "../../../support/byte-writer";
import { PublicSymbol } from "../../image";

const SYMBOLS_PER_BUCKET: i32 = 2;
/** With two bits for each, the filter lets about one foreign name in twenty pass. */
const SYMBOLS_PER_FILTER_WORD: i32 = 8;
/** The filter's second bit comes from the top of the hash, which the word's index does not use. */
const FILTER_SHIFT: u32 = 26;

function hashOf(name: string): u32 {
  let hash: u32 = 5381;
  for (let i = 0; i < name.length; i++) hash = hash * 33 + name.charCodeAt(i);
  return hash;
}

export class GnuHashTable {
  readonly bytes: ByteWriter = new ByteWriter();
  /** Indices of the symbols, as the symbol table must list them. */
  readonly order: StaticArray<i32>;

  /** `first`: the index in that table where they will start. */
  constructor(symbols: PublicSymbol[], first: i32) {
    const count = symbols.length;
    this.order = new StaticArray<i32>(count);
    const bucketCount: u32 = (count / SYMBOLS_PER_BUCKET) | 1;
    const filter = new StaticArray<u64>(1 << (32 - clz(count / SYMBOLS_PER_FILTER_WORD)));
    const hashes = new StaticArray<u32>(count);
    const starts = new StaticArray<i32>(bucketCount + 1);
    for (let i = 0; i < count; i++) {
      const hash = hashOf(symbols[i].name);
      hashes[i] = hash;
      filter[(hash >> 6) & (filter.length - 1)] |= ((1 as u64) << hash) | ((1 as u64) << (hash >> FILTER_SHIFT));
      starts[hash % bucketCount]++;
    }
    for (let i: u32 = 0; i < bucketCount; i++) starts[i + 1] += starts[i];
    for (let i = count - 1; i >= 0; i--) this.order[--starts[hashes[i] % bucketCount]] = i;

    const bytes = this.bytes;
    bytes.write<u32>(bucketCount);
    bytes.write<u32>(first);
    bytes.write<u32>(filter.length);
    bytes.write<u32>(FILTER_SHIFT);
    for (let i = 0; i < filter.length; i++) bytes.write<u64>(filter[i]);
    for (let i: u32 = 0; i < bucketCount; i++) bytes.write<u32>(starts[i] < starts[i + 1] ? first + starts[i] : 0);
    for (let i = 0; i < count; i++) {
      const hash = hashes[this.order[i]];
      const endsBucket = i + 1 === starts[(hash % bucketCount) + 1];
      bytes.write<u32>((hash & ~1) | u32(endsBucket));
    }
  }
}
