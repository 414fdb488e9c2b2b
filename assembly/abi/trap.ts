// Why guest code stopped. Compiled code and the runtime agree on these numbers.

export const enum Trap {
  None,
  Unreachable,
  MemoryOutOfBounds,
  TableOutOfBounds,
  /** `call_indirect` past the end of its table. */
  UndefinedElement,
  /** `call_indirect` on a null entry. */
  UninitializedElement,
  SignatureMismatch,
  DivisionByZero,
  IntegerOverflow,
  InvalidConversion,
  StackOverflow,
  /** `ref.as_non_null` on null. */
  NullReference,
  /** `call_ref` on null. */
  NullFunctionReference,
  /** A call of an import that the executable was built without. */
  UnknownImport,
  /** No check raises this one: the unwinder does. */
  UncaughtException,
  /** Not a trap: the number of kinds. */
  Count,
}
