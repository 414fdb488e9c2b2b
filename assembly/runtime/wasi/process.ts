// The calls that concern the process as a whole.

import { Address } from "../intrinsics";
import { exit } from "../linux";

export function wasi_proc_exit(_instance: Address, status: u32): void {
  exit(status);
}
