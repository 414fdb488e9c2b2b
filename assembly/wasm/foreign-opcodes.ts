// Says what an opcode outside WebAssembly 2.0 is: part of a feature that Gyre refuses, or nothing at all.

import { ByteReader } from "../support/byte-reader";
import { FailureKind, fail } from "../support/failure";
import { Feature, refuse } from "./features";
import { PREFIXED } from "./opcodes";

const FIRST_RELAXED_SIMD: u32 = 0x100;

/** The reader stands behind the opcode, which began at `offset`. */
export function rejectOpcode(opcode: i32, reader: ByteReader, offset: i32): void {
  const feature = featureOf(opcode, reader);
  const spelling = opcode < PREFIXED ? opcode.toString(16) : `fc ${opcode - PREFIXED}`;
  if (feature >= 0) refuse(feature as Feature, offset);
  else fail(FailureKind.Malformed, `illegal opcode 0x${spelling}`, offset);
}

/** A `Feature`, or -1. */
function featureOf(opcode: i32, reader: ByteReader): i32 {
  switch (opcode) {
    case 0x06: // try
    case 0x07: // catch
    case 0x09: // rethrow
    case 0x18: // delegate
    case 0x19: // catch_all
      return Feature.LegacyExceptions;
    case 0x08: // throw
    case 0x0a: // throw_ref
    case 0x1f: // try_table
      return Feature.Exceptions;
    case 0x12: // return_call
    case 0x13: // return_call_indirect
      return Feature.TailCalls;
    case 0x14: // call_ref
    case 0x15: // return_call_ref
    case 0xd4: // ref.as_non_null
    case 0xd5: // br_on_null
    case 0xd6: // br_on_non_null
      return Feature.FunctionReferences;
    case 0xd3: // ref.eq
    case 0xfb:
      return Feature.GarbageCollection;
    case 0xfd:
      return reader.unsigned32() < FIRST_RELAXED_SIMD ? Feature.Simd : Feature.RelaxedSimd;
    case 0xfe:
      return Feature.Threads;
    default:
      return opcode >= PREFIXED + 19 && opcode <= PREFIXED + 22 ? Feature.WideArithmetic : -1;
  }
}
