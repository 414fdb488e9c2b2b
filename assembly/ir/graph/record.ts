// Fresh records: memory of the embedder's whose allocation escape analysis may remove. A `Record` marks the result of an
// allocator's call, and the stores of its fields follow it. An `UnmadeRecord` takes its place in frame states.

import { Node } from "./node";

/** The size of each field, and what their addresses are a multiple of. */
export const RECORD_FIELD_BYTES: i32 = 8;

const NUMBER_BITS: i64 = 24;
const OFFSET_BITS: i64 = 16;

/** `number` is a `Record`'s count of fields, and for an `UnmadeRecord` tells it from others with equal fields. */
export function packRecord(allocator: i32, offset: u32, number: i32): i64 {
  return ((((allocator as i64) << OFFSET_BITS) | (offset as i64)) << NUMBER_BITS) | (number as i64);
}

/** The index of the function. */
export function allocatorOf(record: Node): i32 {
  return (record.immediate >> (NUMBER_BITS + OFFSET_BITS)) as i32;
}

/** From the record's address to its first field. */
export function firstFieldOffset(record: Node): u32 {
  return ((record.immediate >> NUMBER_BITS) & ((1 << OFFSET_BITS) - 1)) as u32;
}

export function numberOfRecord(record: Node): i32 {
  return (record.immediate & ((1 << NUMBER_BITS) - 1)) as i32;
}
