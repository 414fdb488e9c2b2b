// The exception in flight. A context has one record for it, which each throw overwrites, so a throw allocates nothing.
// Only a handler that wants an `exnref` has the record copied into the heap.

export const EXCEPTION_HEADER_BYTES: u32 = 32;
export const MOST_EXCEPTION_VALUES: u32 = 1000;

export const enum ExceptionState {
  /** A handler has taken it, and its values are stale. */
  Caught,
  Thrown,
  /** Some of its values are references, which the collector must keep up to date. */
  ThrownWithReferences,
}

/**
 * Its values follow it, a cell each. With references, a byte for each value follows those: its type's code, or that of
 * the top of its hierarchy.
 */
@unmanaged
export class ExceptionRecord {
  /** The address of the tag's place in the instance that defines it. */
  tag!: u64;
  /** The tag's index in the module that threw it, for a message. */
  tagIndex!: u32;
  valueCount!: u32;
  /** Compiled code writes these two as one word, and likewise the two above. */
  state!: ExceptionState;
  /** Its copy in the heap, or null. */
  reference!: u32;
  /** By which JavaScript knows it, or 0. */
  handle!: u64;
}
