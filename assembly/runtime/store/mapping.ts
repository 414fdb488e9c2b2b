// Pages that end with a store. The record lies in them, or in those of an older one.

import { OptionalRef, WideFlag } from "../../model/abi/record";
import { Address } from "../intrinsics";

@unmanaged
export class Mapping {
  next!: OptionalRef<Mapping>;
  start!: Address;
  bytes!: u64;
  /** The pages hold a `SharedMemory`, which other stores may have too. */
  isSharedMemory!: WideFlag;
}
