// The structures that a library's host fills in or reads, as link/header/common.ts declares them for C.

/** `gyre_type` */
@unmanaged
export class ExternType {
  kind!: u32;
  valueType!: u32;
  isMutable!: u32;
  is64Bit!: u32;
  minimum!: u64;
  /** All ones for none. */
  maximum!: u64;
  parameters!: u64;
  parameterCount!: u64;
  results!: u64;
  resultCount!: u64;
  isNarrow!: u64;
}

/** `gyre_description`, up to the `ExternType` that ends it. */
@unmanaged
export class Description {
  moduleName!: u64;
  moduleLength!: u64;
  name!: u64;
  nameLength!: u64;
}

/** `gyre_import` */
@unmanaged
export class SuppliedImport {
  callback!: u64;
  untyped!: u64;
  user!: u64;
  item!: u64;
}

/** `gyre_directory` */
@unmanaged
export class SuppliedDirectory {
  hostPath!: u64;
  guestPath!: u64;
  isReadOnly!: u32;
  protected padding!: u32;
}

/** `gyre_wasi` */
@unmanaged
export class SuppliedGrants {
  argumentList!: u64;
  environmentList!: u64;
  directories!: u64;
  directoryCount!: u64;
  streams!: u64;
}

/** `gyre_frame` */
@unmanaged
export class BacktraceFrame {
  functionIndex!: u64;
  /** Ended by NUL, or 0. */
  name!: u64;
}
