// The structures that a library's host fills in or reads, as link/formats/header/common.ts declares them for C.

import { EntityKind } from "./descriptors";
import { Flag, HalfWords, Items, OptionalExternRef, OptionalRef, Ref, ShortFlag, Words } from "./record";

/** `gyre_type` */
@unmanaged
export class ExternType {
  kind!: EntityKind;
  valueType!: u32;
  isMutable!: Flag;
  is64Bit!: Flag;
  minimum!: u64;
  /** All ones for none. */
  maximum!: u64;
  parameters!: u64;
  parameterCount!: u64;
  results!: u64;
  resultCount!: u64;
  isNarrow!: Flag;
  isShared!: ShortFlag;
  hasBytePages!: ShortFlag;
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
  item!: OptionalExternRef;
}

/** `gyre_directory` */
@unmanaged
export class SuppliedDirectory {
  hostPath!: u64;
  guestPath!: u64;
  isReadOnly!: Flag;
  protected padding!: u32;
}

/** `gyre_wasi` */
@unmanaged
export class SuppliedGrants {
  argumentList!: OptionalRef<Words>;
  environmentList!: OptionalRef<Words>;
  directories!: Ref<Items<SuppliedDirectory>>;
  directoryCount!: u64;
  streams!: OptionalRef<HalfWords>;
  /** Only a component's library reads it. */
  networkList!: OptionalRef<Words>;
}

/** `gyre_frame` */
@unmanaged
export class BacktraceFrame {
  functionIndex!: u64;
  /** These two are ended by NUL. They and the numbers behind them are 0 if unknown. */
  name!: u64;
  file!: u64;
  line!: u32;
  column!: u32;
  offset!: u32;
  /** By the module's producer. */
  isInlined!: Flag;
}
