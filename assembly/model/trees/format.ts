// The numbers of the binary format of trees. They are public and never change: see docs/trees.md. The compiler, the
// builder for C and the one for JavaScript all take them from here, so both asc and tsc compile this file.

/** The bytes "\0gyt". */
export const UNIT_MAGIC: i32 = 0x7479_6700;
export const UNIT_VERSION: i32 = 1;
export const NODE_BYTES: i32 = 12;
/** In place of an offset in the memory. */
export const NO_OFFSET: i32 = -0x8000_0000;

export const enum RecordKind {
  Function = 1,
  Import,
  Body,
  Entry,
  Deoptimizer,
  Memory,
  Data,
  FunctionWithResults,
  References,
  Source,
}

/** The flag of a function. */
export const EXPORTED: i32 = 1;
/** The flags of `RecordKind.References`. */
export const TRACES_CONTEXTS: i32 = 1;
export const TRACES_EXCEPTIONS: i32 = 2;

export const enum TypeCode {
  None,
  I32,
  I64,
  F32,
  F64,
  Reference,
  /** Only in the description of a failure: a record that has not been allocated. */
  Unmade,
}

export const enum Kind {
  Constant = 1,
  Get,
  Set,
  Memory,
  Load,
  Store,
  Select,
  Function,
  Context,
  GetSlot,
  SetSlot,
  Closure,
  StackSlot,
  Record,
  Address,

  Call = 16,
  CallIndirect,
  CallClosure,
  Guard,
  Deoptimize,
  CallC,

  Block = 32,
  If,
  AndThen,
  OrElse,
  While,
  Do,
  For,
  Switch,
  Case,
  TryCatch,
  TryFinally,
  Scope,
  Checkpoint,
  Position,
  Receive,

  Break = 48,
  Continue,
  Return,
  Throw,
  Trap,

  Add = 64,
  Subtract,
  Multiply,
  Divide,
  DivideUnsigned,
  Remainder,
  RemainderUnsigned,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  RotateLeft,
  RotateRight,
  Minimum,
  Maximum,
  CopySign,
  AddChecked,
  SubtractChecked,
  MultiplyChecked,

  Negate = 96,
  Absolute,
  SquareRoot,
  Floor,
  Ceiling,
  Truncate,
  Nearest,
  LeadingZeros,
  TrailingZeros,
  PopulationCount,
  Not,

  Equal = 112,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  LessUnsigned,
  LessOrEqualUnsigned,
  GreaterUnsigned,
  GreaterOrEqualUnsigned,

  Convert = 128,
  ConvertUnsigned,
  ConvertInRange,
  Reinterpret,
}

/** Flags of a call. A tail call has no other. */
export const RESUMABLE: i32 = 1;
export const INLINE: i32 = 2;
export const TAIL: i32 = 4;
/** A call of C has this in place of `INLINE`. */
export const VARIADIC: i32 = 2;
/** The flag of `get_slot`. */
export const IMMUTABLE: i32 = 1;
/** The flag of `case`. */
export const DEFAULT: i32 = 1;
/** The flag of `stack_slot`. */
export const HOLDS_REFERENCES: i32 = 1;

/** The alias class of what never changes once it has been read. 0 overlaps all. */
export const IMMUTABLE_CLASS: i32 = -1;

/** How control leaves a statement. Frame states and OSR buffers show these to the embedder, as a finally's token. */
export const FALL_THROUGH: i32 = 0;
export const THROW: i32 = 1;
export const RETURN: i32 = 2;
export const FIRST_BREAK: i32 = 4;
