// What the code that is made for a component's canonical ABI shares with the runtime.

/** In the order of their canonical options. */
export const enum StringEncoding {
  Utf8,
  Utf16,
  /** Latin-1, or UTF-16 if the length has `UTF16_TAG`. */
  Compact,
}

export const UTF16_TAG: u32 = 1 << 31;
/** Of a list or a string. */
export const MOST_RANGE_BYTES: u64 = (1 << 28) - 1;
/** What dropping a borrowed handle gives in place of a representation. */
export const NOTHING_TO_DESTROY: i64 = -1;

/** The runtime's state starts with room for the result of a function of WASI, and has a `StringRequest` behind that. */
export const HOST_RESULT_BYTES: u32 = 128;

/** The next call of `realloc` that the conversion of a string needs. */
@unmanaged
export class StringRequest {
  oldBytes!: u32;
  alignment!: u32;
  bytes!: u32;
  /** Once it needs no more: the string's length in its new encoding. */
  length!: u32;
}

/** The traps of the canonical ABI. */
export const enum Violation {
  CannotLeave,
  CannotEnter,
  Exception,
  UnalignedPointer,
  ValueOutOfBounds,
  ListOutOfBounds,
  StringOutOfBounds,
  UnalignedAllocation,
  AllocationOutOfBounds,
  TooLong,
  BadCharacter,
  BadDiscriminant,
  BadUtf8,
  BadUtf16,
  UnknownHandle,
  WrongResource,
  HandleIsLent,
  HandleIsBorrowed,
  BorrowRemains,
  OutOfRoom,
}

export function describeViolation(violation: Violation): string {
  switch (violation) {
    case Violation.CannotLeave:
      return "cannot leave a component instance during its realloc or post-return";
    case Violation.CannotEnter:
      return "cannot enter a component instance that is in the middle of a call";
    case Violation.Exception:
      return "an exception cannot leave its component";
    case Violation.UnalignedPointer:
      return "unaligned pointer";
    case Violation.ValueOutOfBounds:
      return "parameters or results out of bounds";
    case Violation.ListOutOfBounds:
      return "list out of bounds";
    case Violation.StringOutOfBounds:
      return "string out of bounds";
    case Violation.UnalignedAllocation:
      return "realloc returned an unaligned pointer";
    case Violation.AllocationOutOfBounds:
      return "realloc returned a pointer out of bounds";
    case Violation.TooLong:
      return "a list, string or value of 256 MiB or more cannot pass between components";
    case Violation.BadCharacter:
      return "invalid char";
    case Violation.BadDiscriminant:
      return "invalid variant discriminant";
    case Violation.BadUtf8:
      return "invalid UTF-8";
    case Violation.BadUtf16:
      return "invalid UTF-16";
    case Violation.UnknownHandle:
      return "unknown handle";
    case Violation.WrongResource:
      return "handle of the wrong resource type";
    case Violation.HandleIsLent:
      return "cannot remove an owned resource while it is borrowed";
    case Violation.HandleIsBorrowed:
      return "a borrowed handle cannot be passed as an owned one";
    case Violation.BorrowRemains:
      return "a borrowed handle was not dropped before its call returned";
    default:
      return "out of memory for handles or arguments";
  }
}
