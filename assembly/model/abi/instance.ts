// The records through which compiled code and the runtime share an instance's state.

import { Flag, OptionalRef, Ref, Refs, ShortFlag, StoreRef, WideFlag, Words } from "./record";

export const PAGE_BYTES: u64 = 65536;

/** What a memory reserves: any 32-bit index plus any 32-bit offset plus the widest access falls inside. */
export const MEMORY_RESERVATION: u64 = (8 << 30) + PAGE_BYTES;

/**
 * Code that checks its accesses has a 32-bit memory reserve any index plus this. A processor that runs past a check then
 * finds nothing there. An access with a greater offset is confined by the code.
 */
export const SPECULATION_GUARD_BYTES: u64 = 32 << 20;
export const CHECKED_RESERVATION: u64 = (4 << 30) + SPECULATION_GUARD_BYTES;

/** The most bytes in a 64-bit memory: the limit of the web's engines. */
export const MEMORY64_CAPACITY: u64 = 16 << 30;
/** Code checks a 64-bit index against the capacity. A 32-bit offset and the widest access may follow it. */
export const MEMORY64_RESERVATION: u64 = MEMORY64_CAPACITY + (4 << 30) + PAGE_BYTES;

/** Where a closed world's first memory starts: below 2 GiB, so that x64 reaches it with a displacement and no register. */
export const CLOSED_MEMORY_ADDRESS: u64 = 0x7000_0000;

/**
 * Code checks an access to a memory behind an instance with one comparison. So many signed words lie in front of that
 * memory, from its base downwards: its length less 0, less 1, and so on. More of them would crowd the cache.
 */
export const LIMIT_COUNT: u32 = 257;
export const LIMIT_BYTES: u32 = 8;

/** @inline From a memory's base to the greatest index from which so many bytes lie within it. */
export function limitOffset(reach: u32): i32 {
  return -(((reach + 1) * LIMIT_BYTES) as i32);
}

/** The start of every instance belongs to the runtime. `InstanceLayout` places the rest. */
export const INSTANCE_HEADER_BYTES: u32 = 80;

/** Every global, and every value in an entry function's buffer, has a cell that would hold a vector. */
export const CELL_BYTES: u32 = 16;

@unmanaged
export class MemoryRecord {
  /** Never changes: a memory grows inside its reservation. */
  base!: u64;
  byteLength!: u64;
  maximumPages!: u64;
  hasMaximum!: ShortFlag;
  /** Its pages have one byte. The bytes behind its end may then be open up to a multiple of `PAGE_BYTES`. */
  hasBytePages!: ShortFlag;
  is64Bit!: ShortFlag;
  /** Then this is the start of the runtime's `SharedMemory`. */
  isShared!: ShortFlag;
  reservedBytes!: u64;
  /** See `LIMIT_COUNT`. */
  hasLimits!: WideFlag;
  /** The one that made it. A library's shared memory may outlive that. */
  store!: StoreRef;
}

@unmanaged
export class TableRecord {
  /** `length` references. */
  elements!: Ref<Words>;
  maximum!: u64;
  length!: u32;
  hasMaximum!: Flag;
  is64Bit!: Flag;
  /** The room behind the elements must be opened before it is used. */
  isReserved!: Flag;
  store!: StoreRef;
}

/**
 * A defined type in an open world. Equal types of all the modules in a store have one record. It is followed by the
 * addresses of its `depth` supertypes, the topmost first, and then by its own.
 */
@unmanaged
export class TypeRecord {
  /** A function's value types, as in a `SignatureDescriptor`. */
  parameters!: u64;
  parameterCount!: u64;
  results!: u64;
  resultCount!: u64;
  isNarrow!: WideFlag;
  /** `entry(record, cells)`, once a module has brought one. */
  entry!: u64;
  store!: StoreRef;
  /** Of its recursive group: where the key starts, and where that ends and the members' records are listed. */
  groupKey!: u64;
  groupMembers!: Ref<Refs<TypeRecord>>;
  /** Once its store was merged into another: the equal type there. */
  successor!: OptionalRef<TypeRecord>;
  /** That of a struct's or an array's objects, once it has a layout in the store's heap. */
  header!: u64;
  depth!: u64;
}

/**
 * In an open world a function reference is the address of one of these. In a closed world it needs no instance, and is
 * the code's distance from the instance, with the signature id in the upper half. Null is 0 in both, and no signature id is 0.
 */
@unmanaged
export class FunctionRecord {
  code!: u64;
  /** The code's first argument: an instance, or a `HostFunction`. */
  instance!: u64;
  type!: Ref<TypeRecord>;
}

/** A callback of a library's host. */
@unmanaged
export class HostFunction {
  callback!: u64;
  user!: u64;
  /** The address of the instance that imports it. */
  instance!: u64;
}

/** An executable that spawns threads has so much more behind its static instance, for the runtime's `ThreadGroup`. */
export const THREAD_GROUP_BYTES: u32 = 32 << 10;
