// The words that spell out a recursive group of types. Two groups are equal if their keys are, once each mention of an
// earlier type stands for that type's identity. For each type in turn:
//
//   its `formWord`, and its supertype as a mention or 0
//   its parameters, results and fields: each a count and then the value types
//
// A value type is its lowest bits. Those of a reference to a defined type have no code, and a mention follows. A member
// of the group is mentioned by its position plus one.

/** Marks the mention of an earlier type, by its index. */
export const EARLIER_TYPE: u32 = 1 << 31;

export function formWord(kind: i32, isFinal: bool): u32 {
  return kind * 2 + i32(isFinal);
}
