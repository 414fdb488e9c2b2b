// The tests that code makes itself where an executable leaves them to the processor's faults.

export const enum Check {
  /** Polite code: a register holds the `Context`, and a failed check leaves through it, with no signal. */
  Polite = 1,
  Stack = 2,
  Bounds = 4,
  Interruption = 8,
  /** A processor that runs past a check of a memory, a table or a `br_table` reaches nothing of the host's. */
  Speculation = 16,
  /** That holds with no help from a memory's reservation. */
  CompactMemories = 32,
}

/** A set of `Check`s. The others all need `Polite`. */
export type Checks = u32;
