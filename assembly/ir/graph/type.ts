// The types of values in the graph, and of the memory accesses and calls that move them. A function reference is an I64.

export const enum Type {
  None,
  I32,
  I64,
  F32,
  F64,
  V128,
  /** To an object that the collector may move, as model/abi/heap.ts describes. No arithmetic takes one. */
  Reference,
  /** An `externref`, which is the host's pointer or a reference under a tag; or a tree's reference, for its embedder's collector. */
  External,
}

/** @inline Whether the collector must find each copy of such a value. */
export function isTraced(type: Type): bool {
  return type >= Type.Reference;
}

/** @inline Whether it takes all of a general register. */
export function isWideWord(type: Type): bool {
  return type === Type.I64 || type === Type.External;
}

/** @inline Whether it goes in a general register. */
export function isWord(type: Type): bool {
  return ((type - Type.F32) as u32) > ((Type.V128 - Type.F32) as u32);
}

/** @inline */
export function isInteger(type: Type): bool {
  return type === Type.I32 || type === Type.I64;
}

/** @inline */
export function isFloat(type: Type): bool {
  return type === Type.F32 || type === Type.F64;
}

const BIT_WIDTHS: StaticArray<u8> = [0, 32, 64, 32, 64, 128, 32, 64];

/** @inline */
export function bitWidth(type: Type): i32 {
  return BIT_WIDTHS[type];
}

/** @inline The form in which a constant's bits are kept: 32-bit ones are sign-extended. */
export function normalize(type: Type, bits: i64): i64 {
  return bitWidth(type) === 32 ? (bits as i32 as i64) : bits;
}

/** @inline A constant's bits as an unsigned number of its width. */
export function unsignedBits(type: Type, bits: i64): u64 {
  return bitWidth(type) === 32 ? (bits as u32 as u64) : (bits as u64);
}

/** How much of a value a load or store moves, and how a load extends it. Stores use the unsigned ones. */
export const enum Access {
  Whole,
  Unsigned8,
  Signed8,
  Unsigned16,
  Signed16,
  Unsigned32,
  Signed32,
}

/** What a plain load or store may touch. Two of different classes never overlap, and none touches a linear memory. */
export const enum AliasClass {
  /** Overlaps all the others. */
  Unknown,
  Globals,
  Tables,
  /** The lengths of linear memories. Only calls change them, and only upwards. */
  Lengths,
  /** Written once, before it is read: not even a call changes it. */
  Immutable,
  Contexts,
  /** From here on they are a front end's to hand out. */
  FirstFree,
}

export const ALIAS_CLASS_SHIFT: i32 = 3;
export const ALIAS_CLASS_COUNT: i32 = 1 << (8 - ALIAS_CLASS_SHIFT);

// What the variant of an access to an object may have above its `Access`.
/** The store gives a new object's field its first value. Such stores directly follow the allocation. */
export const INITIALIZES: i32 = 1 << ALIAS_CLASS_SHIFT;
/** The store cannot make an old object refer to a young one. */
export const SKIPS_BARRIER: i32 = 2 << ALIAS_CLASS_SHIFT;

export function accessBytes(access: Access, type: Type): i32 {
  return access === Access.Whole ? bitWidth(type) >> 3 : 1 << ((access - 1) >> 1);
}

export class Signature {
  constructor(
    readonly parameters: StaticArray<Type>,
    readonly results: StaticArray<Type>,
    /** By the C convention, which leaves the upper half of an `int` undefined: take one as an I64, and wrap it. */
    readonly isForeign: bool = false,
    readonly isVariadic: bool = false,
  ) {}
}
