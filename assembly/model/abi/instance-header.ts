// The runtime's own words at the start of every instance. They fit in `INSTANCE_HEADER_BYTES`.

import { Context } from "./context";
import { ModuleDescriptor } from "./descriptors";
import { MemoryRecord } from "./instance";
import { ExternsRef, OptionalRef, Ref, WasiRef } from "./record";

@unmanaged
export class InstanceHeader {
  module!: Ref<ModuleDescriptor>;
  /** The instance that was made before this one in the same store. */
  previous!: OptionalRef<InstanceHeader>;
  context!: Ref<Context>;
  /** Null unless it was given grants. */
  wasiState!: WasiRef;
  /** The memory that WASI's pointers refer to. */
  wasiMemory!: Ref<MemoryRecord>;
  /** Stands in for that if there is none: the base and length of a `MemoryRecord` of no bytes start here. */
  emptyMemory!: u64;
  protected emptyLength!: u64;
  /** Open world: one for each export. */
  externs!: ExternsRef;
  /** That of the store's heap, once there is one. */
  heapBase!: u64;
  /** In a component's library: the address of its `CallState`. */
  embedding!: u64;
}
