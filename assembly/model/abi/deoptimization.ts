// What a failed guard hands to the embedder: a description, which lies behind the code, and the values, a word of 64 bits
// each. docs/trees.md gives both layouts.

/** Why optimized code gives up. */
export const enum Cause {
  Guard,
  /** The code was invalidated during a call, which then returned. */
  Return,
  /** Likewise, for a call that threw. */
  Throw,
}

/** A value's word in a description has its type below its index. */
export const VALUE_INDEX_SHIFT: u32 = 8;
/** The first word of the values is the instance, which only the function that takes the failure sees. */
export const HIDDEN_VALUE_BYTES: i64 = 8;
