// What instances share and own, whichever thread runs them. Nothing is freed before the whole store is.

import { Context } from "../../model/abi/context";
import { EntityKind } from "../../model/abi/descriptors";
import { ExceptionRecord } from "../../model/abi/exception";
import { TypeRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { CodeRange } from "../../model/abi/program";
import { Flag, Inline, List, OptionalRef, Ref, Refs, Words } from "../../model/abi/record";
import { Address } from "../intrinsics";

@unmanaged
export class Store {
  /** The thread that runs its guests. */
  context!: Ref<Context>;
  /** What memories, tables and exceptions take, and may take. */
  memoryBytes!: u64;
  mostMemoryBytes!: u64;
  /** The others hang on it. */
  newestInstance!: OptionalRef<InstanceHeader>;
  /** Mapped at the first throw. */
  exceptionHeap!: OptionalRef<ExceptionHeap>;
  /** What is left of the latest chunk, from which small records are cut. */
  free!: Address;
  freeEnd!: Address;

  // Only an open world has the rest.
  newestMapping!: OptionalRef<Mapping>;
  codeTables!: OptionalRef<CodeTable>;
  types!: OptionalRef<GroupTable>;
  /** Of those that the host has made. */
  newestExtern!: OptionalRef<Extern>;
  /** The instance that the store was made for, if the host gave that none. */
  owner!: OptionalRef<InstanceHeader>;
}

/** Pages that end with the store. The record lies in them, or in those of an older one. */
@unmanaged
export class Mapping {
  next!: OptionalRef<Mapping>;
  start!: Address;
  bytes!: u64;
  protected padding!: u64;
}

/** The code of one library, through which exceptions may pass. */
@unmanaged
export class CodeTable {
  next!: OptionalRef<CodeTable>;
  ranges!: Ref<List<CodeRange>>;
}

/** The handle by which a function, table, memory, global or tag travels from an export to an import. */
@unmanaged
export class Extern {
  /** Among those that the host has made. */
  next!: OptionalRef<Extern>;
  kind!: EntityKind;
  /** As in an `EntityDescriptor`, for a table or a global. */
  valueType!: u32;
  /** That of a function or a tag, or the one that `valueType` refers to. */
  type!: OptionalRef<TypeRecord>;
  /** Of its record or cell. */
  address!: Address;
  store!: Ref<Store>;
}

/** A hash table of the store's types. */
@unmanaged
export class GroupTable {
  bucketCount!: u64;
  groupCount!: u64;
  buckets!: Inline<Refs<Group | null>>;
}

/** A recursive group of types. */
@unmanaged
export class Group {
  next!: OptionalRef<Group>;
  hash!: u64;
  keyLength!: u64;
  /** As `keyWord` gives it. The addresses of the members' records follow. */
  key!: Inline<Words>;
}

/** The start of the reservation that exception-heap.ts describes. */
@unmanaged
export class ExceptionHeap {
  /** Of the records' area. */
  usedBytes!: u64;
  /** How much may be allocated before the next collection. */
  credit!: i64;
  unscanned!: OptionalRef<ExceptionRecord>;
  /** Set while its records may be out of order. */
  isBusy!: Flag;
  /** That of a store that was merged into this one. It is no longer collected. */
  older!: OptionalRef<ExceptionHeap>;
  /** By the logarithm of the size. */
  freeLists!: Inline<Refs<ExceptionRecord | null>, 33>;
}
