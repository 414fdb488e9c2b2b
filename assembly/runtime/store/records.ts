// What instances share and own, whichever thread runs them. Nothing is freed before the whole store is.

import { Context } from "../../model/abi/context";
import { EntityKind } from "../../model/abi/descriptors";
import { TypeRecord } from "../../model/abi/instance";
import { InstanceHeader } from "../../model/abi/instance-header";
import { CodeRange } from "../../model/abi/program";
import { Inline, List, OptionalRef, Ref, Refs, WideFlag, Words } from "../../model/abi/record";
import { Heap } from "../heap/records";
import { Address } from "../intrinsics";
import { FrameCache } from "../thread/frame-records";
import { Mapping } from "./mapping";

@unmanaged
export class Store {
  /** The thread that runs its guests. */
  context!: Ref<Context>;
  /** What memories, tables and objects take, and may take. */
  memoryBytes!: u64;
  mostMemoryBytes!: u64;
  /** The others hang on it. */
  newestInstance!: OptionalRef<InstanceHeader>;
  /** Made when it is first needed. */
  heap!: OptionalRef<Heap>;
  /** The unwinder's. It is made with the context's record for exceptions. */
  frames!: OptionalRef<FrameCache>;
  /** What is left of the latest chunk, from which small records are cut. */
  free!: Address;
  freeEnd!: Address;
  /** The address space that an executable has claimed, where it could have chosen any. */
  claimedBytes!: u64;

  // Only an open world has the rest.
  /** The runtime's `collectFor`, once a module has brought it. */
  collector!: Address;
  /** Likewise its `growShared`, once the store has a shared memory. */
  growShared!: Address;
  /** Its guest holds a lock or a place in a queue of a shared memory, and so must not be abandoned. */
  isSynchronizing!: WideFlag;
  newestMapping!: OptionalRef<Mapping>;
  codeTables!: OptionalRef<CodeTable>;
  types!: OptionalRef<GroupTable>;
  /** Of those that the host has made. */
  newestExtern!: OptionalRef<Extern>;
  /** The instance that the store was made for, if the host gave that none. */
  owner!: OptionalRef<InstanceHeader>;
  newestFinalizer!: OptionalRef<Finalizer>;
}

/** Has `code(instance)` run as a guest before the store is destroyed, by whichever library does that. */
@unmanaged
export class Finalizer {
  next!: OptionalRef<Finalizer>;
  code!: Address;
  instance!: Ref<InstanceHeader>;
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
