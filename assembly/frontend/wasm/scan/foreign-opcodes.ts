// Says what an opcode is that the decoder does not know: part of a feature that Gyre refuses, or nothing at all.

import { FailureKind, fail } from "../../../support/failure";
import { Feature, refuse } from "../module/features";
import { PREFIXED } from "./opcodes";

/** The opcode began at `offset`. */
export function rejectOpcode(opcode: i32, offset: i32): void {
  const spelling = opcode < PREFIXED ? opcode.toString(16) : `fc ${opcode - PREFIXED}`;
  if (opcode >= PREFIXED + 19 && opcode <= PREFIXED + 22) {
    refuse(Feature.WideArithmetic, offset);
  } else {
    fail(FailureKind.Malformed, `illegal opcode 0x${spelling}`, offset);
  }
}
