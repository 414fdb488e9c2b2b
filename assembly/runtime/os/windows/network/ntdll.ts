// What this folder calls in ntdll.dll.

import { Address } from "../../../intrinsics";

export declare function NtQueryInformationFile(
  file: u64,
  statusOut: Address,
  informationOut: Address,
  room: u32,
  informationClass: u32,
): i32;
