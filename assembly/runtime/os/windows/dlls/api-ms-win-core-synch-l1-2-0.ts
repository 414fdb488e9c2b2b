// The waits on an address, which kernel32.dll does not export.

import { Address } from "../../../intrinsics";

export declare function WaitOnAddress(address: Address, unwanted: Address, bytes: u64, milliseconds: u32): i32;
export declare function WakeByAddressSingle(address: Address): void;
