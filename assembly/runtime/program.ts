// Finds the executable's or library's read-only records.

import { PathStyle } from "../model/abi/grants";
import { PROGRAM_DESCRIPTOR_BYTES, ProgramDescriptor } from "../model/abi/program";
import { Address, dataAddress, isLibrary, load32 } from "./intrinsics";
import { isLinked } from "./records";

/** The `ProgramDescriptor`. */
export function thisProgram(): Address {
  return dataAddress(0) - PROGRAM_DESCRIPTOR_BYTES;
}

/** Whether the code leaves it to faults to catch accesses out of bounds. */
export function usesGuardRegions(): bool {
  return !isLibrary() || isLinked(thisProgram() + offsetof<ProgramDescriptor>("relyOnFaults"));
}

export function pathStyle(): PathStyle {
  return load32(thisProgram() + offsetof<ProgramDescriptor>("pathStyle"));
}

export function hasCompactMemories(): bool {
  return load32(thisProgram() + offsetof<ProgramDescriptor>("hasCompactMemories")) !== 0;
}
