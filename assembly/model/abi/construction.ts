// The steps of constant expressions that make or convert a reference. Each is done once, when its module is instantiated.

export const enum ConstructionKind {
  /** The operands are its fields, or none for their defaults. */
  Struct,
  /** The length comes first. Then there is an operand for each element. */
  ListedArray,
  /** The length, and unless that is the default, the value of all elements. */
  FilledArray,
  // These have one operand.
  I31,
  AnyFromExtern,
  ExternFromAny,
  /** Gives an item of a segment a place of its own, which the collector forgets when the segment is dropped. */
  Copy,
}
