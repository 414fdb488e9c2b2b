// The runtime's own words at the start of every instance. They fit in `INSTANCE_HEADER_BYTES`.

@unmanaged
export class InstanceHeader {
  /** The address of the `ModuleDescriptor`. */
  module!: u64;
  /** The instance that was made before this one for the same `Context`, or 0. */
  previous!: u64;
  context!: u64;
  /** Belongs to WASI. */
  wasiState!: u64;
  /** The address of the `MemoryRecord` that WASI's pointers refer to. */
  wasiMemory!: u64;
  /** Stands in for that if there is none: the base and length of a `MemoryRecord` of no bytes start here. */
  emptyMemory!: u64;
  protected emptyLength!: u64;
  /** Open world: an `Extern` for each export. */
  externs!: u64;
}
