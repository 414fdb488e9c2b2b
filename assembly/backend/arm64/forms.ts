// The encodings of A64 instructions, after chapter C4 of Arm's architecture reference manual. A form is an instruction
// with zeros in its register fields. It works on 32 bits until `sized` or `scalar` says otherwise.

import { bitWidth, isWideWord, Type } from "../../ir/graph/type";

export type Form = u32;

/** Where a register's number goes. */
export const enum Field {
  Result = 0,
  Left = 5,
  /** Also the second register of a pair. */
  Addend = 10,
  Right = 16,
}

export const WIDE: Form = 0x8000_0000;
const DOUBLE: Form = 1 << 22;

// The right operand of these may be `shifted`. Those that add or subtract also take it `extended`.
export const ADD: Form = 0x0b00_0000;
export const ADDS: Form = 0x2b00_0000;
export const SUB: Form = 0x4b00_0000;
export const SUBS: Form = 0x6b00_0000;
export const AND: Form = 0x0a00_0000;
export const ORR: Form = 0x2a00_0000;
export const EOR: Form = 0x4a00_0000;
export const ANDS: Form = 0x6a00_0000;
/** Exchanges adding and subtracting. */
export const OPPOSITE: Form = 1 << 30;
/** Makes a logical instruction complement its right operand. */
export const COMPLEMENTED: Form = 1 << 21;

export const MOVN: Form = 0x1280_0000;
export const MOVZ: Form = 0x5280_0000;
export const MOVK: Form = 0x7280_0000;
export const SBFM: Form = 0x1300_0000;
export const UBFM: Form = 0x5300_0000;
export const EXTR: Form = 0x1380_0000;
export const ADC: Form = 0x1a00_0000;
export const SBC: Form = 0x5a00_0000;
export const UDIV: Form = 0x1ac0_0800;
export const SDIV: Form = 0x1ac0_0c00;
export const LSLV: Form = 0x1ac0_2000;
export const LSRV: Form = 0x1ac0_2400;
export const ASRV: Form = 0x1ac0_2800;
export const RORV: Form = 0x1ac0_2c00;
export const RBIT: Form = 0x5ac0_0000;
export const REV_32: Form = 0x5ac0_0800;
export const REV_64: Form = 0xdac0_0c00;
export const CLZ: Form = 0x5ac0_1000;
export const MADD: Form = 0x1b00_0000;
export const MSUB: Form = 0x1b00_8000;
export const SMADDL: Form = 0x9b20_0000;
export const SMULH: Form = 0x9b40_7c00;
export const UMULH: Form = 0x9bc0_7c00;
/** These three are `conditional`. */
export const CSEL: Form = 0x1a80_0000;
export const CSINC: Form = 0x1a80_0400;
export const FCSEL: Form = 0x1e20_0c00;

export const FMUL: Form = 0x1e20_0800;
export const FDIV: Form = 0x1e20_1800;
export const FADD: Form = 0x1e20_2800;
export const FSUB: Form = 0x1e20_3800;
export const FMAX: Form = 0x1e20_4800;
export const FMIN: Form = 0x1e20_5800;
export const FABS: Form = 0x1e20_c000;
export const FNEG: Form = 0x1e21_4000;
export const FSQRT: Form = 0x1e21_c000;
export const FRINTN: Form = 0x1e24_4000;
export const FRINTP: Form = 0x1e24_c000;
export const FRINTM: Form = 0x1e25_4000;
export const FRINTZ: Form = 0x1e25_c000;
export const FCMP: Form = 0x1e20_2000;
export const FCMP_ZERO: Form = 0x1e20_2008;
export const FMOV_IMMEDIATE: Form = 0x1e20_1000;
export const FCVT_TO_DOUBLE: Form = 0x1e22_c000;
export const FCVT_TO_SINGLE: Form = 0x1e62_4000;
// These are both `sized` and `scalar`.
export const SCVTF: Form = 0x1e22_0000;
export const UCVTF: Form = 0x1e23_0000;
export const FCVTZS: Form = 0x1e38_0000;
export const FCVTZU: Form = 0x1e39_0000;
export const FMOV_TO_GENERAL: Form = 0x1e26_0000;
export const FMOV_FROM_GENERAL: Form = 0x1e27_0000;

export const ORR_16B: Form = 0x4ea0_1c00;
export const MOVI_ZERO: Form = 0x6f00_e400;
const MOVI_16B: Form = 0x4f00_e400;
export const DUP_16B: Form = 0x4e01_0c00;
export const CNT_8B: Form = 0x0e20_5800;
export const ADDV_8B: Form = 0x0e31_b800;
/** `ushr` and `sli` by one less than the width: they take out and put in a float's sign. */
export const USHR_31: Form = 0x2f21_0400;
export const USHR_63: Form = 0x7f41_0400;
export const SLI_31: Form = 0x2f3f_5400;
export const SLI_63: Form = 0x7f7f_5400;

// With an unsigned, scaled offset. The top two bits are the logarithm of the size.
export const STRB: Form = 0x3900_0000;
export const STRH: Form = 0x7900_0000;
export const STR_W: Form = 0xb900_0000;
export const STR_X: Form = 0xf900_0000;
export const STR_S: Form = 0xbd00_0000;
export const STR_D: Form = 0xfd00_0000;
/** The exception: its size is 16 bytes. */
export const STR_Q: Form = 0x3d80_0000;
export const LDRSB_W: Form = 0x39c0_0000;
export const LDRSB_X: Form = 0x3980_0000;
export const LDRSH_W: Form = 0x79c0_0000;
export const LDRSH_X: Form = 0x7980_0000;
export const LDRSW: Form = 0xb980_0000;
export const STP_X: Form = 0xa900_0000;
export const STP_D: Form = 0x6d00_0000;
export const STP_Q: Form = 0xad00_0000;
/** Turns a store, single or paired, into the load that extends with zeros. */
export const LOAD: Form = 1 << 22;

// Of a byte, until `ofSize` says otherwise. They take no offset. `STLXR` gives its status in the right register.
export const LDAR: Form = 0x08df_fc00;
export const STLR: Form = 0x089f_fc00;
export const LDAXR: Form = 0x085f_fc00;
export const STLXR: Form = 0x0800_fc00;
export const DMB_ISH: Form = 0xd503_3bbf;

// These hold a distance.
export const B: Form = 0x1400_0000;
export const BL: Form = 0x9400_0000;
export const B_CONDITION: Form = 0x5400_0000;
export const CBNZ: Form = 0x3500_0000;
export const TBNZ: Form = 0x3700_0000;
export const LDR_D_LITERAL: Form = 0x5c00_0000;
export const LDR_Q_LITERAL: Form = 0x9c00_0000;
export const ADR: Form = 0x1000_0000;
export const ADRP: Form = 0x9000_0000;

export const BR: Form = 0xd61f_0000;
export const BLR: Form = 0xd63f_0000;
export const RET: Form = 0xd65f_03c0;
export const SVC: Form = 0xd400_0001;
export const NOP: Form = 0xd503_201f;
/** Takes a number in its low half. */
export const UDF: Form = 0;

/** Flipping the lowest bit negates a condition. */
export const enum ConditionCode {
  Equal,
  NotEqual,
  AboveOrEqual,
  Below,
  Minus,
  Plus,
  Overflow,
  NoOverflow,
  Above,
  BelowOrEqual,
  GreaterOrEqual,
  Less,
  Greater,
  LessOrEqual,
}

export const enum Shift {
  Left,
  RightUnsigned,
  RightSigned,
  /** For logical instructions only. */
  RotateRight,
}

export const enum Extension {
  Unsigned8,
  Unsigned16,
  Unsigned32,
  None,
  Signed8,
  Signed16,
  Signed32,
}

/** When a paired access adds its offset to the base register. */
export const enum Writeback {
  After = 1,
  Never,
  Before,
}

/** @inline */
export function withRegisters(form: Form, result: i32, left: i32, right: i32 = 0): Form {
  return form | result | (left << Field.Left) | (right << Field.Right);
}

/** @inline */
export function sized(form: Form, type: Type): Form {
  return isWideWord(type) ? form | WIDE : form;
}

/** @inline */
export function scalar(form: Form, type: Type): Form {
  return type === Type.F64 ? form | DOUBLE : form;
}

/** @inline */
export function shifted(form: Form, shift: Shift, count: i32): Form {
  return form | (shift << 22) | (count << 10);
}

/** @inline The left register cannot be zero: that number means the stack pointer. `count` is at most 4. */
export function extended(form: Form, extension: Extension, count: i32): Form {
  return form | (1 << 21) | (extension << 13) | (count << 10);
}

/** @inline */
export function conditional(form: Form, condition: i32): Form {
  return form | (condition << 12);
}

/** Rotates right by `rotation`, and keeps what were the bits up to `topBit`. For `EXTR`, `topBit` is the rotation. */
export function bitField(form: Form, type: Type, rotation: i32, topBit: i32): Form {
  return form | (type === Type.I64 ? WIDE | (1 << 22) : 0) | ((rotation & (bitWidth(type) - 1)) << 16) | (topBit << 10);
}

export function ofSize(access: Form, bytes: i32): Form {
  return access | (ctz(bytes) << 30);
}

/** `movi` of one byte into all 16. */
export function fillingWith(byte: u32): Form {
  return MOVI_16B | ((byte >> 5) << 16) | ((byte & 31) << 5);
}

export function testingBit(bit: i32): Form {
  return TBNZ | ((bit >> 5) << 31) | ((bit & 31) << 19);
}

/** The conditional branch that is taken exactly when this one is not. */
export function inverted(branch: Form): Form {
  return branch ^ (branch >> 24 === B_CONDITION >> 24 ? 1 : 1 << 24);
}

/** @inline */
export function sizeLogarithm(access: Form): i32 {
  return (access & 0xc480_0000) === (STR_Q & 0xc480_0000) ? 4 : ((access >> 30) as i32);
}
