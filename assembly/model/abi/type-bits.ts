// A value type in 32 bits, and the subtyping that needs no module. The low byte is the binary format's code: for a
// reference, that of its abstract heap type. A reference to a defined type has the code of that type's kind there, and
// its index, plus one, above the flags.

export const enum HeapType {
  /** Below all others. Only validation has it, in unreachable code. */
  Bottom = 0x68,
  Exception,
  Array,
  Struct,
  I31,
  Eq,
  Any,
  Extern,
  Func,
  None,
  NoExtern,
  NoFunc,
  NoException,
}

export const CODE_MASK: i32 = 0xff;
export const NON_NULL: i32 = 0x100;
/** Not part of a value type: added to that of a field or a global. */
export const MUTABLE: i32 = 0x200;
export const INDEX_SHIFT: i32 = 10;

/** The index of the defined type that a reference names, or -1. */
export function definedIndexOf(type: i32): i32 {
  return (type >> INDEX_SHIFT) - 1;
}

/** The top of a reference's hierarchy, or a number type's own code. */
export function topOf(type: i32): i32 {
  const code = type & CODE_MASK;
  if (code === HeapType.NoFunc) return HeapType.Func;
  if (code === HeapType.NoExtern) return HeapType.Extern;
  if (code === HeapType.NoException) return HeapType.Exception;
  return isBelowEq(code) || code === HeapType.None ? HeapType.Any : code;
}

/** Whether a type has fewer values than the top of its hierarchy. */
export function isNarrow(type: i32): bool {
  return (type & ~MUTABLE) !== topOf(type);
}

/** Subtyping, but for the question whether one defined type is below another. */
export function mayBeSubtype(type: i32, bound: i32): bool {
  if (bound & ~type & NON_NULL) return false;
  const code = type & CODE_MASK;
  const boundCode = bound & CODE_MASK;
  if (code === HeapType.Bottom) return boundCode <= HeapType.NoException;
  if (code >= HeapType.None && code <= HeapType.NoException) return topOf(type) === topOf(bound);
  if (definedIndexOf(bound) >= 0) return code === boundCode && definedIndexOf(type) >= 0;
  return code === boundCode || (isBelowEq(code) && (boundCode === HeapType.Eq || boundCode === HeapType.Any));
}

function isBelowEq(code: i32): bool {
  return code >= HeapType.Array && code <= HeapType.Eq;
}
