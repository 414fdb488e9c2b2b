// What the Node bridge takes from its host's C library.

import { Bytes } from "../../../model/abi/record";
import { Address } from "../../intrinsics";

/** `struct sigaction`, which glibc and musl lay out alike. */
@unmanaged
export class LibraryAction {
  handler!: Address;
  protected mask!: Bytes<128>;
  flags!: u64;
  protected restorer!: Address;
}

/** Unlike the kernel's, it brings the code by which a handler returns. */
export declare function sigaction(signal: u32, action: LibraryAction | null, previous: LibraryAction | null): void;
