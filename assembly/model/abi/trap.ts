// Why guest code stopped, or a library's function failed. The numbers are public: they are C's `gyre_status`.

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
  /** A call of an import that was left out. */
  UnknownImport,
  /** No check raises this one: the unwinder does. */
  UncaughtException,
  Interrupted,
  /** An imported function has failed. */
  HostError,
  /** A library's guest has called WASI's `proc_exit`. */
  Exited,
  OutOfResources,
  MissingImport,
  IncompatibleImport,
  BadArgument,
  Unsupported,
  /** Not a trap: the number of kinds. */
  Count,
}
