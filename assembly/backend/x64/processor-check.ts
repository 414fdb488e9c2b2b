// Asks the processor whether it has all of x86-64-v3.

import { CodeLabel } from "../machine/code-buffer";
import { Register } from "../machine/location";
import { Assembler } from "./assembler";
import { ConditionCode, LZCNT, NOT, TEST_IMMEDIATE, XOR } from "./forms";
import { RAX, RBX, RCX } from "./registers";

export const CPUID: u32 = 0xa20f;
const XGETBV: u32 = 0xd0_010f;

/** SSE3, SSSE3, FMA, CX16, SSE4.1, SSE4.2, MOVBE, POPCNT, OSXSAVE, AVX and F16C. */
const LEAF_1_ECX: i32 = 0x38d8_3201;
/** BMI1, AVX2 and BMI2. */
const LEAF_7_EBX: i32 = 0x128;
/** The kernel saves the SSE and AVX registers. */
export const ENABLED_STATE: i32 = 6;

/** Changes rax, rbx, rcx and rdx. */
export function checkProcessor(assembler: Assembler, tooOld: CodeLabel): void {
  identify(assembler, 1);
  demand(assembler, RCX, LEAF_1_ECX, tooOld);
  assembler.encode(XOR, RCX, RCX);
  assembler.plain(XGETBV);
  demand(assembler, RAX, ENABLED_STATE, tooOld);
  identify(assembler, 7);
  demand(assembler, RBX, LEAF_7_EBX, tooOld);
  // A processor without `lzcnt` takes it for `bsr`, which gives 0 here. That saves a third slow `cpuid`.
  assembler.moveImmediate(RAX, 1);
  assembler.encode(LZCNT, RAX, RAX);
  demand(assembler, RAX, 31, tooOld);
}

function identify(assembler: Assembler, leaf: i64): void {
  assembler.moveImmediate(RAX, leaf);
  assembler.encode(XOR, RCX, RCX);
  assembler.plain(CPUID);
}

export function demand(assembler: Assembler, register: Register, bits: i32, otherwise: CodeLabel): void {
  assembler.apply(NOT, register);
  assembler.apply(TEST_IMMEDIATE, register, bits);
  assembler.jump(ConditionCode.NotEqual, otherwise);
}
