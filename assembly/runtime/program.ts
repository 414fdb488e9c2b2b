// Finds the executable's or library's read-only records.

import { PROGRAM_DESCRIPTOR_BYTES, ProgramDescriptor } from "../model/abi/program";
import { dataAddress, isLibrary } from "./intrinsics";
import { recordAt } from "./support/records";

export function thisProgram(): ProgramDescriptor {
  return recordAt<ProgramDescriptor>(dataAddress(0) - PROGRAM_DESCRIPTOR_BYTES);
}

/** Whether the code leaves it to faults to catch accesses out of bounds. */
export function usesGuardRegions(): bool {
  return !isLibrary() || thisProgram().relyOnFaults.isLinked;
}
