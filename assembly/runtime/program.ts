// Finds the executable's read-only records.

import { PROGRAM_DESCRIPTOR_BYTES } from "../abi/program";
import { Address, dataAddress } from "./intrinsics";

/** The `ProgramDescriptor`. */
export function thisProgram(): Address {
  return dataAddress(0) - PROGRAM_DESCRIPTOR_BYTES;
}
