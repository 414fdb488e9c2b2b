// The collected heap, as compiled code and the runtime both see it. It is one reservation of 4 GiB, and a reference is
// 32 bits: 0 for null, an `i31` above a set lowest bit, or else an object's offset from the heap's base.
//
//   guard | HeapControl | dirty pages | remembered slots | layouts | nursery | old objects ... large objects
//
// An object starts with its header: the offset of its `Layout` among the layouts. An array's length comes next.

/** No field lies so far into an object, so where the base is 0, an access through null faults. */
export const NULL_GUARD_BYTES: u32 = 0x4_0000;
export const CONTROL_START: u32 = NULL_GUARD_BYTES;
/** A byte for each page of the heap: whether any of its slots is remembered. */
export const DIRTY_START: u32 = 0x10_0000;
export const DIRTY_PAGE_SHIFT: i32 = 12;
/** A bit for each slot of the heap: whether it lies in an old object, and was given a young one. */
export const REMEMBERED_START: u32 = 0x20_0000;
export const LAYOUTS_START: u32 = 0x820_0000;
export const NURSERY_START: u32 = 0xc00_0000;
export const OLD_START: u32 = 0x1000_0000;
/** These bits of a reference equal `NURSERY_START` exactly if it is to a young object. */
export const YOUNG_MASK: u32 = 0xfc00_0001;

/** A reference in an object takes one slot. */
export const SLOT_BYTES: u32 = 4;
export const SLOT_SHIFT: i32 = 2;
export const OBJECT_ALIGNMENT: u32 = 8;
export const LENGTH_OFFSET: u32 = 4;
export const ELEMENTS_OFFSET: u32 = 8;

/**
 * The upper half of an `externref` whose lower half is a reference. No pointer has it, on either target. Any other
 * `externref` is the host's own.
 */
export const EXTERNAL_TAG: u32 = 0x6779_7265;

/** The nursery is used from its top down. */
@unmanaged
export class HeapControl {
  /** The youngest object. */
  top!: u32;
  /** An allocation that would end up below this sets `wantedBytes`, calls `Stub.Collect`, and tries again. */
  limit!: u32;
  wantedBytes!: u32;
  protected padding!: u32;
  /** The address of the runtime's `Heap`. A library keeps it out of the reach of speculation, and has 0 here. */
  owner!: u64;
}

/** The kinds from `Struct` on are those of `eqref`. */
export const enum LayoutKind {
  /** A pointer of the host's, as an `anyref`. */
  Box,
  /** An array of bytes that hold an `ExceptionRecord`. */
  Exception,
  Struct,
  /** One with more slots than a mask has bits. */
  LongStruct,
  NumberArray,
  ReferenceArray,
}

export const SLOTS_PER_MASK: u32 = 64;

/** What the collector knows of a type. */
@unmanaged
export class Layout {
  /** Of a struct, or of an array's element. */
  bytes!: u32;
  kind!: LayoutKind;
  /** A bit for each slot that holds a reference. A long struct has the offset of its masks in the heap. */
  references!: u64;
}

export const LAYOUT_BYTES: u32 = 16;
export const BOX_HEADER: u32 = LAYOUT_BYTES;
export const EXCEPTION_HEADER: u32 = 2 * LAYOUT_BYTES;
/** In a closed world, the layouts from here on are in the order of their types' ids. */
export const FIRST_TYPE_HEADER: u32 = 3 * LAYOUT_BYTES;

// An open world's type has its depth in its hierarchy behind its layout, and then the headers of its supertypes, the
// topmost first and its own last. Zeros pad that list, so that most casts need not look at the depth.
export const DEPTH_OFFSET: u32 = LAYOUT_BYTES;
export const ANCESTORS_OFFSET: u32 = LAYOUT_BYTES + 4;
export const LEAST_ANCESTORS: u32 = 7;

export function alignObject(bytes: u32): u32 {
  return (bytes + OBJECT_ALIGNMENT - 1) & -OBJECT_ALIGNMENT;
}
