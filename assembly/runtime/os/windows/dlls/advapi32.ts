// What symbolic links need of advapi32.dll.

import { Address } from "../../../intrinsics";

export declare function OpenProcessToken(process: u64, access: u32, token: Address): i32;
export declare function LookupPrivilegeValueA(system: Address, name: Address, identifier: Address): i32;
export declare function AdjustTokenPrivileges(
  token: u64,
  disablesAll: i32,
  wanted: Address,
  room: u32,
  previous: Address,
  previousBytes: Address,
): i32;
