// The largest modules that Gyre accepts. These are the limits that the web's engines share, so toolchains keep to them.

import { ByteReader } from "../../../support/byte-reader";
import { FailureKind, fail, hasFailed } from "../../../support/failure";

export const MAX_MODULE_BYTES: u32 = 1 << 30;
export const MAX_BODY_BYTES: u32 = 7_654_321;
export const MAX_NAME_BYTES: u32 = 100_000;
/** Parameters count as locals. */
export const MAX_LOCALS: u32 = 50_000;
export const MAX_BRANCH_TARGETS: u32 = 131_072;
export const MAX_PARAMETERS: u32 = 1_000;
export const MAX_RESULTS: u32 = 1_000;
export const MAX_TYPES: u32 = 1_000_000;
export const MAX_FIELDS: u32 = 10_000;
export const MAX_SUBTYPE_DEPTH: u32 = 63;
export const MAX_FIXED_ARRAY_LENGTH: u32 = 10_000;
export const MAX_MEMORIES: u32 = 100;
export const MAX_TAGS: u32 = 1_000_000;
export const MAX_IMPORTS: u32 = 1_000_000;
export const MAX_FUNCTIONS: u32 = 1_000_000;
export const MAX_TABLES: u32 = 100_000;
export const MAX_GLOBALS: u32 = 1_000_000;
export const MAX_EXPORTS: u32 = 1_000_000;
export const MAX_ELEMENT_SEGMENTS: u32 = 10_000_000;
export const MAX_DATA_SEGMENTS: u32 = 100_000;
export const MAX_TABLE_ENTRIES: u32 = 10_000_000;

/** Whether `count` keeps to `limit`. If not, records a failure that names it: `what` is a plural, such as "types". */
export function checkLimit(count: u64, limit: u32, what: string, offset: i32): bool {
  if (count <= (limit as u64)) return true;
  fail(FailureKind.Limit, `too many ${what}: ${count}, and the limit is ${limit}`, offset);
  return false;
}

/** The length of a vector, or 0 after a failure. Items take a byte or more, so it is safe to allocate for them. */
export function readCount(reader: ByteReader, limit: u32, what: string): i32 {
  const offset = reader.offset;
  const count = reader.unsigned32();
  if ((count as usize) > reader.remaining) {
    reader.reject(`length out of bounds: ${count} ${what} cannot fit in the ${reader.remaining} bytes that remain`);
  }
  return !hasFailed() && checkLimit(count, limit, what, offset) ? count : 0;
}
