// The tests that a library's code makes itself, where an executable leaves them to the processor's faults.

export const enum Check {
  Stack = 1,
  Bounds = 2,
  Interruption = 4,
  /** A processor that runs past a check of a memory, a table or a `br_table` reaches nothing of the host's. */
  Speculation = 8,
  /** That holds with no help from a memory's reservation. */
  CompactMemories = 16,
}

/** A set of `Check`s. */
export type Checks = u32;
