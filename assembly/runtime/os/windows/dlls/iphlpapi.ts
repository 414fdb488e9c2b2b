// What the runtime calls in iphlpapi.dll.

import { Address } from "../../../intrinsics";

export declare function GetAdaptersAddresses(
  family: u32,
  flags: u32,
  reserved: Address,
  adaptersOut: Address,
  size: Address,
): u32;
