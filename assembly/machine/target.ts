// What the pipeline and the linker need from an architecture.

import { Stub } from "../abi/symbol";
import { Fragment, RelocationKind } from "./fragment";

export abstract class Target {
  constructor(
    readonly elfMachine: u16,
    /** Pads the gaps between functions with something that faults. */
    readonly codeFiller: u8,
  ) {}

  /** The fragment lives in the function arena. */
  abstract stub(stub: Stub): Fragment;

  /** Fills in the field at `field`, which will be loaded at `fieldAddress`. */
  abstract relocate(kind: RelocationKind, field: usize, fieldAddress: u64, symbolAddress: u64): void;
}
