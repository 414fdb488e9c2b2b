// The instructions that hold a distance, and the longer sequences that stand in for them when it does not fit.

import {
  ADD,
  ADR,
  B,
  Extension,
  extended,
  Form,
  inverted,
  LDR_D_LITERAL,
  LDR_Q_LITERAL,
  LOAD,
  MOVK,
  MOVZ,
  STR_D,
  STR_Q,
  TBNZ,
  WIDE,
  withRegisters,
} from "./forms";
import { ADDRESS_SCRATCH, SCRATCH } from "./registers";

export const INSTRUCTION_BYTES: i32 = 4;
/** Of `b` and `bl`, in either direction. */
export const BRANCH_REACH: i32 = 128 << 20;
const CONDITIONAL_REACH: i32 = 1 << 20;
const BIT_TEST_REACH: i32 = 32 << 10;
const FAR_ADDRESS_BYTES: i32 = 4 * INSTRUCTION_BYTES;

/** @inline */
function isKind(form: Form, kind: Form): bool {
  return form >> 24 === kind >> 24;
}

function isLiteralLoad(form: Form): bool {
  return isKind(form, LDR_D_LITERAL) || isKind(form, LDR_Q_LITERAL);
}

/** @inline */
function reachOf(form: Form): i32 {
  if (form === B) return BRANCH_REACH;
  return ((form ^ TBNZ) & 0x7e00_0000) === 0 ? BIT_TEST_REACH : CONDITIONAL_REACH;
}

/** For `b` and `bl`. */
export function withBranchDistance(form: Form, distance: i32): Form {
  return (form & 0xfc00_0000) | ((distance >> 2) & 0x03ff_ffff);
}

/** For `adr`, in bytes, and for `adrp`, in pages. */
export function withAddressDistance(form: Form, distance: i32): Form {
  return (form & 0x9f00_001f) | ((distance & 3) << 29) | (((distance >> 2) & 0x7_ffff) << 5);
}

/** `form` is a branch, `adr` or a literal load, complete but for its distance. */
export function sizeToReach(form: Form, distance: i32): i32 {
  const reach = reachOf(form);
  if (form === B || (distance >= -reach && distance < reach)) return INSTRUCTION_BYTES;
  if (isKind(form, ADR)) return FAR_ADDRESS_BYTES;
  return INSTRUCTION_BYTES + (isLiteralLoad(form) ? FAR_ADDRESS_BYTES : INSTRUCTION_BYTES);
}

/** The long forms of `adr` and of a literal load change both scratch registers. */
export function writeReaching(at: usize, form: Form, size: i32, distance: i32): void {
  if (size === INSTRUCTION_BYTES) {
    store<u32>(at, withDistance(form, distance));
  } else if (isKind(form, ADR)) {
    writeFarAddress(at, form & 31, distance);
  } else if (isLiteralLoad(form)) {
    writeFarAddress(at, ADDRESS_SCRATCH, distance);
    const access = isKind(form, LDR_Q_LITERAL) ? STR_Q : STR_D;
    store<u32>(at + FAR_ADDRESS_BYTES, withRegisters(access | LOAD, form & 31, ADDRESS_SCRATCH));
  } else {
    store<u32>(at, withDistance(inverted(form), size));
    store<u32>(at + INSTRUCTION_BYTES, withBranchDistance(B, distance - INSTRUCTION_BYTES));
  }
}

function withDistance(form: Form, distance: i32): Form {
  if (form === B) return withBranchDistance(form, distance);
  if (isKind(form, ADR)) return withAddressDistance(form, distance);
  return form | ((distance & (2 * reachOf(form) - 1)) << 3);
}

/** Not `adrp`, because a fragment does not know where in a page it will start. */
function writeFarAddress(at: usize, result: i32, distance: i32): void {
  store<u32>(at, ADR | ADDRESS_SCRATCH);
  store<u32>(at, MOVZ | ((distance & 0xffff) << 5) | SCRATCH, 4);
  store<u32>(at, MOVK | (1 << 21) | ((distance >>> 16) << 5) | SCRATCH, 8);
  store<u32>(at, withRegisters(extended(ADD | WIDE, Extension.Signed32, 0), result, ADDRESS_SCRATCH, SCRATCH), 12);
}
