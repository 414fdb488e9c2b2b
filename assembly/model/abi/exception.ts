// An exception, which an `exnref` is the address of. Its values follow it, a cell each.

import { OptionalRef } from "./record";

export const EXCEPTION_HEADER_BYTES: u32 = 32;

@unmanaged
export class ExceptionRecord {
  /** The address of the tag's place in the instance that defines it. */
  tag!: u64;
  /** The tag's index in the module that threw it, for a message. */
  tagIndex!: u32;
  // The rest belongs to the runtime's collector.
  sizeLogarithm!: u32;
  /** In the list of free records, or of those that are marked and not yet scanned. */
  next!: OptionalRef<ExceptionRecord>;
  /** By which JavaScript knows it, or 0. */
  handle!: u64;
}
