// Why guest code stopped, or a library's function failed. The numbers are public: they are C's `gyre_status`.
// This file has each kind's number, name in C and words. JavaScript's types need the names too, in host/native/.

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
  /** `ref.as_non_null`, or an access to an object, on null. */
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
  ArrayOutOfBounds,
  CastFailure,
  /** In a library: a component has broken a rule of the canonical ABI or of WASI. */
  AbiViolation,
  UnalignedAtomic,
  /** A `memory.atomic.wait` on a memory that is not shared. */
  UnsharedWait,
  /** Not a trap: the number of kinds. */
  Count,
}

/** In the words of the specification's tests. */
export function describeTrap(kind: Trap): string {
  switch (kind) {
    case Trap.MemoryOutOfBounds:
      return "out of bounds memory access";
    case Trap.TableOutOfBounds:
      return "out of bounds table access";
    case Trap.UndefinedElement:
      return "undefined element";
    case Trap.UninitializedElement:
      return "uninitialized element";
    case Trap.SignatureMismatch:
      return "indirect call type mismatch";
    case Trap.DivisionByZero:
      return "integer divide by zero";
    case Trap.IntegerOverflow:
      return "integer overflow";
    case Trap.InvalidConversion:
      return "invalid conversion to integer";
    case Trap.StackOverflow:
      return "call stack exhausted";
    case Trap.NullReference:
      return "null reference";
    case Trap.NullFunctionReference:
      return "null function reference";
    case Trap.UnknownImport:
      return "call of an unknown import";
    case Trap.UncaughtException:
      return "uncaught exception";
    case Trap.Interrupted:
      return "interrupted";
    case Trap.ArrayOutOfBounds:
      return "out of bounds array access";
    case Trap.CastFailure:
      return "cast failure";
    case Trap.UnalignedAtomic:
      return "unaligned atomic access";
    case Trap.UnsharedWait:
      return "expected shared memory for a wait";
    case Trap.OutOfResources:
      return "out of memory for objects";
    case Trap.Unreachable:
      return "unreachable";
    default:
      return "an imported function failed";
  }
}

/** By `Trap`, without `GYRE_`. As a constant, the list would be in every output's copy of the runtime. */
export function statusNames(): StaticArray<string> {
  return [
    "OK",
    "UNREACHABLE",
    "MEMORY_OUT_OF_BOUNDS",
    "TABLE_OUT_OF_BOUNDS",
    "UNDEFINED_ELEMENT",
    "UNINITIALIZED_ELEMENT",
    "SIGNATURE_MISMATCH",
    "DIVISION_BY_ZERO",
    "INTEGER_OVERFLOW",
    "INVALID_CONVERSION",
    "STACK_OVERFLOW",
    "NULL_REFERENCE",
    "NULL_FUNCTION_REFERENCE",
    "UNKNOWN_IMPORT",
    "UNCAUGHT_EXCEPTION",
    "INTERRUPTED",
    "HOST_ERROR",
    "EXITED",
    "OUT_OF_RESOURCES",
    "MISSING_IMPORT",
    "INCOMPATIBLE_IMPORT",
    "BAD_ARGUMENT",
    "UNSUPPORTED",
    "ARRAY_OUT_OF_BOUNDS",
    "CAST_FAILURE",
    "ABI_VIOLATION",
    "UNALIGNED_ATOMIC",
    "UNSHARED_WAIT",
  ];
}
