// Finds the executable's or library's read-only records.

import { PROGRAM_DESCRIPTOR_BYTES, ProgramDescriptor } from "../abi/program";
import { Address, dataAddress, isLibrary } from "./intrinsics";
import { isLinked } from "./records";

/** The `ProgramDescriptor`. */
export function thisProgram(): Address {
  return dataAddress(0) - PROGRAM_DESCRIPTOR_BYTES;
}

/** Whether the code leaves it to faults to catch accesses out of bounds. */
export function usesGuardRegions(): bool {
  return !isLibrary() || isLinked(thisProgram() + offsetof<ProgramDescriptor>("relyOnFaults"));
}
