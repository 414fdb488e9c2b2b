// Says what an opcode is that the decoder does not know: part of a feature that Gyre refuses, or nothing at all.

import { ByteReader } from "../support/byte-reader";
import { FailureKind, fail } from "../support/failure";
import { Feature, refuse } from "./features";
import { Opcode, PREFIXED } from "./opcodes";

const FIRST_RELAXED_SIMD: u32 = 0x100;

/** The reader stands behind the opcode, which began at `offset`. */
export function rejectOpcode(opcode: i32, reader: ByteReader, offset: i32): void {
  const spelling = opcode < PREFIXED ? opcode.toString(16) : `fc ${opcode - PREFIXED}`;
  if (opcode === Opcode.SimdPrefix) {
    refuse(reader.unsigned32() < FIRST_RELAXED_SIMD ? Feature.Simd : Feature.RelaxedSimd, offset);
  } else if (opcode >= PREFIXED + 19 && opcode <= PREFIXED + 22) {
    refuse(Feature.WideArithmetic, offset);
  } else {
    fail(FailureKind.Malformed, `illegal opcode 0x${spelling}`, offset);
  }
}
