// The text form of a graph: a header, then one node per line, in the order of ids.
//
//   graph (i32 i64) -> (i32) frame 16
//   %0 = start
//     %1 = parameter.i32 [0] in %0
//     %2 = constant.i64 [4096]
//     %3 = load_memory.i32 [s8 4] %2 %1 in %0 after %0 at 7
//
// A line holds the operator with its type, the details in brackets, the inputs, the block, the effect before, and the
// origin; each but the first only where there is one. A float constant is its bits in hexadecimal. The parser takes any
// word after `%` as a name, and `;;` starts a comment. With a profile, the header ends with the heat, a branch may have
// `[odds N]`, and a switch `weights`. These tables name the members of enumerations, in their order.

import { statusNames } from "../../../model/abi/trap";

export const TYPE_WORDS: StaticArray<string> = ["none", "i32", "i64", "f32", "f64", "v128", "ref", "extern"];

export const LIKELIHOOD_WORDS: StaticArray<string> = ["unknown", "likely", "unlikely"];

export const HEAT_WORDS: StaticArray<string> = ["unknown", "unused", "warm", "hot"];

export const CONDITION_WORDS: StaticArray<string> = [
  "equal",
  "not_equal",
  "less",
  "greater_or_equal",
  "greater",
  "less_or_equal",
  "below",
  "above_or_equal",
  "above",
  "below_or_equal",
  "float_equal",
  "float_not_equal",
  "float_less",
  "float_not_less",
  "float_less_or_equal",
  "float_not_less_or_equal",
];

export const TRAP_WORDS: StaticArray<string> = StaticArray.fromArray<string>(
  statusNames().map<string>((name: string): string => name.toLowerCase()),
);

export const ACCESS_WORDS: StaticArray<string> = ["whole", "u8", "s8", "u16", "s16", "u32", "s32"];

/** The classes that follow these are written as numbers. */
export const ALIAS_CLASS_WORDS: StaticArray<string> = [
  "unknown",
  "globals",
  "tables",
  "lengths",
  "immutable",
  "contexts",
];

/** By the flags of an access to an object. */
export const FIELD_FLAG_WORDS: StaticArray<string> = ["plain", "initial", "no_barrier"];

export const MARKING_WORDS: StaticArray<string> = ["unmarked", "marked"];

export const SYMBOL_WORDS: StaticArray<string> = [
  "function",
  "runtime_function",
  "stub",
  "runtime_data",
  "import_slots",
  "entry",
  "instance",
  "published",
  "import",
  "system_data",
  "foreign_entry",
  "system_function",
  "counter",
];
