// The numbers that each processor's ABI gives to the relocations that Gyre needs.

import { Architecture } from "../../../model/platform";
import { FieldKind } from "../../fixups";
import { Image } from "../../image";

const EM_X86_64: u16 = 62;
export const EM_AARCH64: u16 = 183;

const R_X86_64_64: u32 = 1;
const R_X86_64_PC32: u32 = 2;
const R_X86_64_GLOB_DAT: u32 = 6;
const R_X86_64_32: u32 = 10;
const R_AARCH64_ABS64: u32 = 257;
const R_AARCH64_ABS32: u32 = 258;
const R_AARCH64_PREL32: u32 = 261;
const R_AARCH64_ADR_PREL_PG_HI21: u32 = 275;
const R_AARCH64_ADD_ABS_LO12_NC: u32 = 277;
const R_AARCH64_GLOB_DAT: u32 = 1025;

export function machineOf(image: Image): u16 {
  return machineFor(image.layout.runtime.model.platform.architecture);
}

export function machineFor(architecture: Architecture): u16 {
  return architecture === Architecture.X64 ? EM_X86_64 : EM_AARCH64;
}

export function relocationType(machine: u16, kind: FieldKind): u32 {
  if (kind === FieldKind.Distance32) return machine === EM_X86_64 ? R_X86_64_PC32 : R_AARCH64_PREL32;
  return kind === FieldKind.Page21 ? R_AARCH64_ADR_PREL_PG_HI21 : R_AARCH64_ADD_ABS_LO12_NC;
}

/** For a word that receives an imported symbol's address. */
export function slotRelocationType(machine: u16): u32 {
  return machine === EM_X86_64 ? R_X86_64_GLOB_DAT : R_AARCH64_GLOB_DAT;
}

/** For a field of 64 bits, or of 32, that receives a symbol's value. */
export function absoluteRelocationType(machine: u16, isWide: bool): u32 {
  if (machine === EM_X86_64) return isWide ? R_X86_64_64 : R_X86_64_32;
  return isWide ? R_AARCH64_ABS64 : R_AARCH64_ABS32;
}
