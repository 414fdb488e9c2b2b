// The encodings of the instructions with a ModRM byte, after volume 2 of Intel's manual. A form says all that is fixed;
// the assembler adds the operands. Unless its name says otherwise, a form writes its register and reads its r/m.

import { isWideWord, Type } from "../../ir/graph/type";

/** The opcode byte, with the fields below above it. */
export type Form = u32;

export const MAP_SHIFT: u32 = 8;
const MAP_0F: Form = 1 << MAP_SHIFT;
const MAP_0F38: Form = 2 << MAP_SHIFT;
const MAP_0F3A: Form = 3 << MAP_SHIFT;
export const PREFIX_SHIFT: u32 = 10;
export const P66: Form = 1 << PREFIX_SHIFT;
const PF3: Form = 2 << PREFIX_SHIFT;
const PF2: Form = 3 << PREFIX_SHIFT;
export const WIDE: Form = 1 << 12;
export const VEX: Form = 1 << 13;
/** The operand is a byte register, of which four need a REX prefix. */
export const BYTE_RM: Form = 1 << 14;
export const BYTE_REGISTER: Form = 1 << 15;
/** Times the digit that stands in for the register. */
export const DIGIT: Form = 1 << 16;
export const IMMEDIATE_8: Form = 1 << 20;
export const IMMEDIATE_16: Form = 1 << 21;
export const IMMEDIATE_32: Form = 1 << 22;
/** Setting bit 1 of the opcode gives the form with a byte. */
export const IMMEDIATE_8_OR_32: Form = IMMEDIATE_8 | IMMEDIATE_32;

export const MOV: Form = 0x8b;
export const MOV_STORE: Form = 0x89;
export const MOV_STORE_8: Form = 0x88 | BYTE_REGISTER | BYTE_RM;
export const MOV_STORE_16: Form = P66 | 0x89;
export const MOV_IMMEDIATE: Form = 0xc7 | IMMEDIATE_32;
export const MOV_IMMEDIATE_8: Form = 0xc6 | BYTE_RM | IMMEDIATE_8;
export const MOV_IMMEDIATE_16: Form = P66 | 0xc7 | IMMEDIATE_16;
export const MOVZX_8: Form = MAP_0F | 0xb6 | BYTE_RM;
export const MOVZX_16: Form = MAP_0F | 0xb7;
export const MOVSX_8: Form = MAP_0F | 0xbe | BYTE_RM;
export const MOVSX_16: Form = MAP_0F | 0xbf;
export const MOVSXD: Form = WIDE | 0x63;
export const LEA: Form = 0x8d;
/** These two take a condition code in their low bits. */
export const CMOV: Form = MAP_0F | 0x40;
export const SET: Form = MAP_0F | 0x90 | BYTE_RM;

// `toMemory`, `withImmediate` and `onBytes` derive the other forms of these eight.
export const ADD: Form = 0x03;
export const OR: Form = 0x0b;
export const ADC: Form = 0x13;
export const SBB: Form = 0x1b;
export const AND: Form = 0x23;
export const SUB: Form = 0x2b;
export const XOR: Form = 0x33;
export const CMP: Form = 0x3b;

// These three write their r/m too. `XCHG` locks memory without being asked.
export const XCHG: Form = 0x87;
export const XADD: Form = MAP_0F | 0xc1;
export const CMPXCHG: Form = MAP_0F | 0xb1;

export const TEST: Form = 0x85;
export const TEST_IMMEDIATE: Form = 0xf7 | IMMEDIATE_32;
export const NOT: Form = 0xf7 | (2 * DIGIT);
export const NEG: Form = 0xf7 | (3 * DIGIT);
export const MUL_WIDE: Form = 0xf7 | (4 * DIGIT);
export const IMUL_WIDE: Form = 0xf7 | (5 * DIGIT);
export const DIV: Form = 0xf7 | (6 * DIGIT);
export const IDIV: Form = 0xf7 | (7 * DIGIT);
export const BTS: Form = MAP_0F | 0xab;
export const IMUL: Form = MAP_0F | 0xaf;
export const IMUL_IMMEDIATE: Form = 0x69 | IMMEDIATE_8_OR_32;
export const SHL: Form = 0xc1 | (4 * DIGIT) | IMMEDIATE_8;
export const SHR: Form = 0xc1 | (5 * DIGIT) | IMMEDIATE_8;
export const SAR: Form = 0xc1 | (7 * DIGIT) | IMMEDIATE_8;
export const LZCNT: Form = PF3 | MAP_0F | 0xbd;
export const TZCNT: Form = PF3 | MAP_0F | 0xbc;
export const POPCNT: Form = PF3 | MAP_0F | 0xb8;
export const CALL_INDIRECT: Form = 0xff | (2 * DIGIT);
export const JMP_INDIRECT: Form = 0xff | (4 * DIGIT);
export const LDMXCSR: Form = MAP_0F | 0xae | (2 * DIGIT);
export const STMXCSR: Form = MAP_0F | 0xae | (3 * DIGIT);

/** The count of these three is in VEX's extra register. */
export const SHLX: Form = VEX | P66 | MAP_0F38 | 0xf7;
export const SHRX: Form = VEX | PF2 | MAP_0F38 | 0xf7;
export const SARX: Form = VEX | PF3 | MAP_0F38 | 0xf7;
export const RORX: Form = VEX | PF2 | MAP_0F3A | 0xf0 | IMMEDIATE_8;
export const ANDN: Form = VEX | MAP_0F38 | 0xf2;

export const VMOVAPS: Form = VEX | MAP_0F | 0x28;
export const VMOVUPS: Form = VEX | MAP_0F | 0x10;
export const VMOVUPS_STORE: Form = VEX | MAP_0F | 0x11;
export const VMOVD: Form = VEX | P66 | MAP_0F | 0x6e;
export const VMOVD_STORE: Form = VEX | P66 | MAP_0F | 0x7e;
export const VANDPS: Form = VEX | MAP_0F | 0x54;
export const VORPS: Form = VEX | MAP_0F | 0x56;
export const VXORPS: Form = VEX | MAP_0F | 0x57;
export const VUCOMISS: Form = VEX | MAP_0F | 0x2e;
export const VUCOMISD: Form = VEX | P66 | MAP_0F | 0x2e;
export const VROUNDSS: Form = VEX | P66 | MAP_0F3A | 0x0a | IMMEDIATE_8;
export const VROUNDSD: Form = VEX | P66 | MAP_0F3A | 0x0b | IMMEDIATE_8;

// `scalar` completes these for a float type.
export const VMOVS: Form = VEX | MAP_0F | 0x10;
export const VMOVS_STORE: Form = VEX | MAP_0F | 0x11;
export const VCVTSI2S: Form = VEX | MAP_0F | 0x2a;
export const VCVTTS2SI: Form = VEX | MAP_0F | 0x2c;
export const VSQRTS: Form = VEX | MAP_0F | 0x51;
export const VADDS: Form = VEX | MAP_0F | 0x58;
export const VMULS: Form = VEX | MAP_0F | 0x59;
/** From the given type to the other. */
export const VCVTS2S: Form = VEX | MAP_0F | 0x5a;
export const VSUBS: Form = VEX | MAP_0F | 0x5c;
export const VMINS: Form = VEX | MAP_0F | 0x5d;
export const VDIVS: Form = VEX | MAP_0F | 0x5e;
export const VMAXS: Form = VEX | MAP_0F | 0x5f;
export const VCMPS: Form = VEX | MAP_0F | 0xc2 | IMMEDIATE_8;

/** @inline */
export function sized(form: Form, type: Type): Form {
  return isWideWord(type) ? form | WIDE : form;
}

/** @inline */
export function scalar(form: Form, type: Type): Form {
  return form | (type === Type.F32 ? PF3 : PF2);
}

/** @inline */
export function floatComparison(type: Type): Form {
  return type === Type.F32 ? VUCOMISS : VUCOMISD;
}

/** @inline The r/m is the left operand and the result. */
export function toMemory(form: Form): Form {
  return form & ~2;
}

/** @inline The r/m is the left operand and the result. */
export function withImmediate(form: Form): Form {
  return (form & WIDE) | 0x81 | (((form >> 3) & 7) * DIGIT) | IMMEDIATE_8_OR_32;
}

/** Of the eight, with a register or an immediate. */
export function setsZeroFlag(form: Form): bool {
  const opcode = form & (VEX | (3 << MAP_SHIFT) | 0xff);
  return opcode <= CMP || opcode === 0x81;
}

/** For arithmetic and tests, with a register or an immediate. */
export function onBytes(form: Form): Form {
  return (form & ~(1 | WIDE | IMMEDIATE_32)) | BYTE_RM | (form & IMMEDIATE_32 ? IMMEDIATE_8 : BYTE_REGISTER);
}

/** For a form of 32 bits with a register. */
export function ofWidth(form: Form, bytes: i32): Form {
  return bytes === 1 ? onBytes(form) : form | (bytes === 2 ? P66 : bytes === 8 ? WIDE : 0);
}

/** As in `jcc`. Flipping the lowest bit negates a condition. */
export const enum ConditionCode {
  Overflow,
  NoOverflow,
  Below,
  AboveOrEqual,
  Equal,
  NotEqual,
  BelowOrEqual,
  Above,
  Sign,
  NoSign,
  Parity,
  NoParity,
  Less,
  GreaterOrEqual,
  LessOrEqual,
  Greater,
  /** These two take two jumps, and serve nothing else. */
  EqualAndOrdered,
  NotEqualOrUnordered,
  Always,
}
