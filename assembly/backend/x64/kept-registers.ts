// Microsoft's convention has a callee keep more registers than Gyre's does. A function that C calls keeps them in the
// topmost words below its saved registers.

import { Register, WORD_BYTES } from "../machine/location";
import { RDI, RSI } from "./registers";

export const KEPT_GENERAL: StaticArray<Register> = [RSI, RDI];
export const FIRST_KEPT_VECTOR: Register = 6;
export const KEPT_VECTOR_COUNT: i32 = 10;
export const KEPT_WORDS: i32 = 2 * KEPT_VECTOR_COUNT + 2;

/** From the stack pointer, in a frame with so many words below its saved registers. Vectors are aligned. */
export function offsetOfKeptVector(words: i32, ordinal: i32): i32 {
  return (((words - KEPT_WORDS) & ~1) + 2 * ordinal) * WORD_BYTES;
}

export function offsetOfKeptGeneral(words: i32, ordinal: i32): i32 {
  return offsetOfKeptVector(words, KEPT_VECTOR_COUNT) + ordinal * WORD_BYTES;
}
