// The types of a record's fields. A record is an `@unmanaged` class that describes native memory: each field is aligned
// to its size, and nothing pads the end. Addresses are 64 bits wide and AssemblyScript's own are 32, so:
//
// - in the runtime, the build turns a record into its address and a field's use into a load or store (scripts/records/);
// - the compiler uses these classes only for `offsetof`.
//
// Only TypeScript reads this file. In its place, asc gets an integer of the right size for each type.

/** The 64-bit address of a record or an array. */
export type Ref<T> = T;
export type OptionalRef<T> = T | null;
/** 16 bits, 32 and 64 that are 0 for false. */
export type ShortFlag = bool;
export type Flag = bool;
export type WideFlag = bool;

// These two serve only the records that the compiler never sees.
/** A record, or `Count` items of an array, inside another record. An array with no count runs past the record's end. */
export type Inline<T, _Count = 0> = T;
/** Likewise for bytes. The field's value is their address. */
export type Bytes<_Count = 0> = u64;

/** Records, one behind the other. */
export interface Items<T> {
  readonly [index: number]: T;
}

/** Addresses of records, one behind the other. */
export interface Refs<T> {
  [index: number]: T;
}

export interface Words {
  [index: number]: u64;
}

export interface HalfWords {
  [index: number]: u32;
}

/** Where a function puts the address of a record. */
export interface Out<T> {
  value: T | null;
}

/** A reference in the linker's read-only records: see reference.ts. */
export interface Link<T> {
  readonly isLinked: bool;
  readonly target: T;
}

export type CodeLink = Link<u64>;

/** Of an array's members, only the length, indexing and `for…of` exist. */
export interface List<T> extends Array<T> {
  readonly start: u64;
}

/** A list of UTF-8 bytes, followed by a NUL that it does not count. */
export interface Text {
  readonly start: u64;
  readonly length: u32;
}

/** The runtime's own records, to which shared ones refer. runtime/shared-references.d.ts fills them in. */
// biome-ignore lint/suspicious/noEmptyInterface: a forward declaration
export interface RuntimeRecords {}

export type StoreRef = Ref<RuntimeRecords["store"]>;
export type FailureRef = Ref<RuntimeRecords["failure"]>;
export type ExternsRef = OptionalRef<Items<RuntimeRecords["extern"]>>;
export type OptionalExternRef = OptionalRef<RuntimeRecords["extern"]>;
export type WasiRef = OptionalRef<RuntimeRecords["wasi"]>;
