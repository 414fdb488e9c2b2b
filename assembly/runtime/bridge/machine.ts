// The intrinsics that only the bridge has.

import { Address } from "../intrinsics";

/** Calls a C function. */
export declare function callAddress(a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, code: Address): u64;
