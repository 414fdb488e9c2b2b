// What a `Vector` node can compute. The operations have the numbers and the meanings of WebAssembly's instructions;
// where one of those reads memory, its number stands for what it does with the scalar that it has read.
//
// A typing lists the inputs, a colon, and the result: v V128, i I32, l I64, s F32, d F64.

import { Node } from "./node";
import { Op } from "./operator";
import { Type } from "./type";

export const enum Lanes {
  I8,
  I16,
  I32,
  I64,
  F32,
  F64,
  /** All 128 bits as one. */
  Whole,
}

export const LANES_WORDS: StaticArray<string> = ["i8x16", "i16x8", "i32x4", "i64x2", "f32x4", "f64x2", "v128"];
const LANE_BYTES: StaticArray<u8> = [1, 2, 4, 8, 4, 8, 16];
/** By `Type`. */
const TYPE_LETTERS = "-ilsdv";
export const VECTOR_BYTES: i32 = 16;

/** The operations that the compiler knows by more than their row. */
export const enum VectorOp {
  /** A constant whose halves differ, from two I64 constants. A V128 `Constant` has its bits in both halves. */
  Pair = 0x0c,
  /** The third input is a constant, with an index below 32 in each byte. */
  Shuffle = 0x0d,
  FirstSplat = 0x0f,
  LastSplat = 0x14,
  FirstWithLane = 0x15,
  ExtractI64 = 0x1d,
  LastWithLane = 0x22,
  AnyTrue = 0x53,
  /** Not an operation: one more than the last. */
  Limit = 0x114,
}

export class VectorOperation {
  constructor(
    readonly number: i32,
    readonly lanes: Lanes,
    readonly name: string,
    private readonly typing: string,
  ) {}

  get inputCount(): i32 {
    return this.typing.length - 2;
  }

  inputType(index: i32): Type {
    let type = Type.I32;
    while (TYPE_LETTERS.charCodeAt(type) !== this.typing.charCodeAt(index)) type++;
    return type;
  }

  get resultType(): Type {
    return this.inputType(this.typing.length - 1);
  }

  get laneBytes(): i32 {
    return laneBytes(this.lanes);
  }

  /** Whether the node's `variant` names a lane. */
  get hasLane(): bool {
    return this.number >= VectorOp.FirstWithLane && this.number <= VectorOp.LastWithLane;
  }

  get isSplat(): bool {
    return this.number >= VectorOp.FirstSplat && this.number <= VectorOp.LastSplat;
  }

  /** The count must be less than the width of a lane. */
  get isShift(): bool {
    return this.typing === "vi:v" && !this.hasLane;
  }

  get fullName(): string {
    return `${LANES_WORDS[this.lanes]}.${this.name}`;
  }
}

/** Filled on first use: most modules have no vectors. */
const OPERATIONS: (VectorOperation | null)[] = [];

/** Null if the number stands for none. */
export function vectorOperation(number: u32): VectorOperation | null {
  if (OPERATIONS.length === 0) defineOperations();
  return number < (VectorOp.Limit as u32) ? OPERATIONS[number] : null;
}

export function vectorOperationOf(node: Node): VectorOperation {
  return vectorOperation(node.index)!;
}

export function laneBytes(lanes: Lanes): i32 {
  return LANE_BYTES[lanes];
}

export function isVectorConstant(node: Node): bool {
  return node.isConstant ? node.type === Type.V128 : node.op === Op.Vector && node.index === VectorOp.Pair;
}

/** The lower half of a vector constant if `half` is 0, and the upper if it is 1. */
export function halfOf(constant: Node, half: i32): i64 {
  return constant.isConstant ? constant.immediate : constant.input(half).immediate;
}

/** The low bytes of `bits`, repeated to fill 64 bits. */
export function repeated(bits: i64, bytes: i32): i64 {
  const ones = u64.MAX_VALUE >> ((64 - 8 * bytes) as u64);
  return (((bits as u64) & ones) * (u64.MAX_VALUE / ones)) as i64;
}

/** Defines consecutive numbers, one for each name. */
function define(first: i32, lanes: Lanes, typing: string, names: string): void {
  const list = names.split(" ");
  for (let i = 0; i < list.length; i++) OPERATIONS[first + i] = new VectorOperation(first + i, lanes, list[i], typing);
}

function defineOperations(): void {
  OPERATIONS.length = VectorOp.Limit;
  defineMovements();
  defineIntegerArithmetic();
  defineFloatArithmetic();
  defineRelaxed();
}

function defineMovements(): void {
  define(0x01, Lanes.I16, "d:v", "widen_s widen_u");
  define(0x03, Lanes.I32, "d:v", "widen_s widen_u");
  define(0x05, Lanes.I64, "d:v", "widen_s widen_u");
  define(0x0c, Lanes.Whole, "ll:v", "pair");
  define(0x0d, Lanes.I8, "vvv:v", "shuffle");
  define(0x0e, Lanes.I8, "vv:v", "swizzle");
  define(0x0f, Lanes.I8, "i:v", "splat");
  define(0x10, Lanes.I16, "i:v", "splat");
  define(0x11, Lanes.I32, "i:v", "splat");
  define(0x12, Lanes.I64, "l:v", "splat");
  define(0x13, Lanes.F32, "s:v", "splat");
  define(0x14, Lanes.F64, "d:v", "splat");
  define(0x15, Lanes.I8, "v:i", "extract_lane_s extract_lane");
  define(0x17, Lanes.I8, "vi:v", "replace_lane");
  define(0x18, Lanes.I16, "v:i", "extract_lane_s extract_lane");
  define(0x1a, Lanes.I16, "vi:v", "replace_lane");
  define(0x1b, Lanes.I32, "v:i", "extract_lane");
  define(0x1c, Lanes.I32, "vi:v", "replace_lane");
  define(0x1d, Lanes.I64, "v:l", "extract_lane");
  define(0x1e, Lanes.I64, "vl:v", "replace_lane");
  define(0x1f, Lanes.F32, "v:s", "extract_lane");
  define(0x20, Lanes.F32, "vs:v", "replace_lane");
  define(0x21, Lanes.F64, "v:d", "extract_lane");
  define(0x22, Lanes.F64, "vd:v", "replace_lane");
  define(0x5c, Lanes.F32, "s:v", "pad_with_zeros");
  define(0x5d, Lanes.F64, "d:v", "pad_with_zeros");
}

function defineIntegerArithmetic(): void {
  define(0x4d, Lanes.Whole, "v:v", "not");
  define(0x4e, Lanes.Whole, "vv:v", "and andnot or xor");
  define(0x52, Lanes.Whole, "vvv:v", "bitselect");
  define(0x53, Lanes.Whole, "v:i", "any_true");
  // The four widths have a block of 32 numbers each, mostly in the same order.
  for (let lanes = Lanes.I8; lanes <= Lanes.I64; lanes++) {
    const block = 0x60 + 0x20 * lanes;
    define(block, lanes, "v:v", "abs neg");
    define(block + 0x03, lanes, "v:i", "all_true bitmask");
    define(block + 0x0b, lanes, "vi:v", "shl shr_s shr_u");
    define(block + 0x0e, lanes, "vv:v", "add");
    define(block + 0x11, lanes, "vv:v", "sub");
    if (lanes <= Lanes.I16) {
      define(block + 0x05, lanes, "vv:v", "narrow_s narrow_u");
      define(block + 0x0f, lanes, "vv:v", "add_sat_s add_sat_u");
      define(block + 0x12, lanes, "vv:v", "sub_sat_s sub_sat_u");
      define(block + 0x1b, lanes, "vv:v", "avgr_u");
    }
    if (lanes <= Lanes.I32) {
      define(0x23 + 10 * lanes, lanes, "vv:v", "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u");
      define(block + 0x16, lanes, "vv:v", "min_s min_u max_s max_u");
    }
    if (lanes >= Lanes.I16) {
      define(block + 0x07, lanes, "v:v", "extend_low_s extend_high_s extend_low_u extend_high_u");
      define(block + 0x15, lanes, "vv:v", "mul");
      define(block + 0x1c, lanes, "vv:v", "extmul_low_s extmul_high_s extmul_low_u extmul_high_u");
    }
  }
  define(0x62, Lanes.I8, "v:v", "popcnt");
  define(0x7c, Lanes.I16, "v:v", "extadd_pairwise_s extadd_pairwise_u");
  define(0x7e, Lanes.I32, "v:v", "extadd_pairwise_s extadd_pairwise_u");
  define(0x82, Lanes.I16, "vv:v", "q15mulr_sat_s");
  define(0xba, Lanes.I32, "vv:v", "dot_s");
  define(0xd6, Lanes.I64, "vv:v", "eq ne lt_s gt_s le_s ge_s");
}

function defineFloatArithmetic(): void {
  define(0x41, Lanes.F32, "vv:v", "eq ne lt gt le ge");
  define(0x47, Lanes.F64, "vv:v", "eq ne lt gt le ge");
  define(0x5e, Lanes.F32, "v:v", "demote_zero");
  define(0x5f, Lanes.F64, "v:v", "promote_low");
  define(0x67, Lanes.F32, "v:v", "ceil floor trunc nearest");
  define(0x74, Lanes.F64, "v:v", "ceil floor");
  define(0x7a, Lanes.F64, "v:v", "trunc");
  define(0x94, Lanes.F64, "v:v", "nearest");
  define(0xe0, Lanes.F32, "v:v", "abs neg");
  define(0xe3, Lanes.F32, "v:v", "sqrt");
  define(0xe4, Lanes.F32, "vv:v", "add sub mul div min max pmin pmax");
  define(0xec, Lanes.F64, "v:v", "abs neg");
  define(0xef, Lanes.F64, "v:v", "sqrt");
  define(0xf0, Lanes.F64, "vv:v", "add sub mul div min max pmin pmax");
  define(0xf8, Lanes.I32, "v:v", "trunc_sat_s trunc_sat_u");
  define(0xfa, Lanes.F32, "v:v", "convert_s convert_u");
  define(0xfc, Lanes.I32, "v:v", "trunc_sat_s_zero trunc_sat_u_zero");
  define(0xfe, Lanes.F64, "v:v", "convert_low_s convert_low_u");
}

/** Each target picks one of the results that these allow, and nothing folds them. */
function defineRelaxed(): void {
  define(0x100, Lanes.I8, "vv:v", "relaxed_swizzle");
  define(0x101, Lanes.I32, "v:v", "relaxed_trunc_s relaxed_trunc_u relaxed_trunc_s_zero relaxed_trunc_u_zero");
  define(0x105, Lanes.F32, "vvv:v", "relaxed_madd relaxed_nmadd");
  define(0x107, Lanes.F64, "vvv:v", "relaxed_madd relaxed_nmadd");
  for (let lanes = Lanes.I8; lanes <= Lanes.I64; lanes++) define(0x109 + lanes, lanes, "vvv:v", "relaxed_laneselect");
  define(0x10d, Lanes.F32, "vv:v", "relaxed_min relaxed_max");
  define(0x10f, Lanes.F64, "vv:v", "relaxed_min relaxed_max");
  define(0x111, Lanes.I16, "vv:v", "relaxed_q15mulr_s relaxed_dot_s");
  define(0x113, Lanes.I32, "vvv:v", "relaxed_dot_add_s");
}
