// The intrinsic that only Windows has. It is such by this file's name.

import { Address } from "../../intrinsics";

/** `SYSTEM_DATA_BYTES` of writable zeros, which the output has for this folder. */
export declare function systemData(): Address;
