// What the runtime calls in bcrypt.dll.

import { Address } from "../../../intrinsics";

export declare function BCryptGenRandom(algorithm: u64, buffer: Address, count: u32, flags: u32): i32;
