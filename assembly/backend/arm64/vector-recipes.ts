// How arm64 computes each vector operation, in the notation of machine/recipes.ts.

import { Mnemonic, RecipeBook } from "../machine/recipes";
import { vectorMnemonic } from "./vector-forms";

const SUFFIXES: StaticArray<string> = [".16b", ".8h", ".4s", ".2d", ".4s", ".2d", ".16b"];

const LINES: StaticArray<string> = [
  // Into and out of vectors.
  "i*.splat: dup* a",
  "f*.splat: dup_lane* a 0",
  "f32x4.pad_with_zeros: fmov_single a",
  "f64x2.pad_with_zeros: fmov_double a",
  "i*.widen_s: sshll* a 0",
  "i*.widen_u: ushll* a 0",
  "i8x16.extract_lane: umov.b a n",
  "i16x8.extract_lane: umov.h a n",
  "i32x4.extract_lane: umov.s a n",
  "i64x2.extract_lane: umov.d a n",
  "i8x16.extract_lane_s: smov.b a n",
  "i16x8.extract_lane_s: smov.h a n",
  "f*.extract_lane: dup_scalar* a n",
  "i*.replace_lane: ins* a b n",
  "f*.replace_lane: ins_lane* a b n",
  "v128.any_true: t = umaxp.4s a a; x = umov.d t 0; cmp_zero x; cset_ne",
  "i*.all_true: t = uminv* a; x = umov.d t 0; cmp_zero x; cset_ne",
  "i64x2.all_true: t = cmtst.2d a a; t = uminv.4s t; t = ushr.4s t 31; umov.s t 0",
  // Each negative lane keeps the bit of its own number, and the lanes are summed.
  "i8x16.bitmask: t = sshr.16b a 7; t = and.16b t 0x8040201008040201; h = ext.16b t t 8; t = zip1.16b t h; t = addv.8h t; umov.h t 0",
  "i16x8.bitmask: t = sshr.8h a 15; t = and.16b t 0x00800040002000100008000400020001; t = addv.8h t; umov.h t 0",
  "i32x4.bitmask: t = sshr.4s a 31; t = and.16b t 0x00000008000000040000000200000001; t = addv.4s t; umov.s t 0",
  "i64x2.bitmask: t = sshr.2d a 63; t = and.16b t 0x00000000000000020000000000000001; t = addp.2d t t; umov.s t 0",

  // Shuffles.
  "i8x16.swizzle: tbl.16b a b",
  "i*.broadcast: dup_lane* a n",
  "i8x16.reverse16: rev16.16b a",
  "i8x16.reverse32: rev32.16b a",
  "i16x8.reverse32: rev32.8h a",
  "i8x16.reverse64: rev64.16b a",
  "i16x8.reverse64: rev64.8h a",
  "i32x4.reverse64: rev64.4s a",
  "i*.zip_low: zip1* a b",
  "i*.zip_high: zip2* a b",
  "i*.unzip_even: uzp1* a b",
  "i*.unzip_odd: uzp2* a b",
  "i*.transpose_even: trn1* a b",
  "i*.transpose_odd: trn2* a b",
  "i8x16.slide: ext.16b a b n",
  "i8x16.one_table: tbl.16b a p",
  // One `tbl` would need its two tables in neighbouring registers.
  "i8x16.two_tables: t = tbl.16b a p; tbx.16b t b q",

  // Bits.
  "v128.not: mvn* a",
  "v128.and: and* a b",
  "v128.andnot: bic* a b",
  "v128.or: orr* a b",
  "v128.xor: eor* a b",
  "v128.bitselect: bsl.16b c a b",
  "v128.select: m = dup.4s a; m = cmtst.4s m m; bsl* m b c",
  "i8x16.popcnt: cnt* a",

  // Shifts. A count in a register is the low byte of each lane, and goes to the right if it is negative.
  "i*.shl: s = dup.16b b; ushl* a s",
  "i*.shr_s: s = dup.16b b; s = neg.16b s; sshl* a s",
  "i*.shr_u: s = dup.16b b; s = neg.16b s; ushl* a s",
  "i*.shl/constant: shl* a n",
  "i*.shr_s/constant: sshr* a n",
  "i*.shr_u/constant: ushr* a n",

  // Integer comparisons.
  "i*.eq: cmeq* a b",
  "i*.ne: t = cmeq* a b; mvn.16b t",
  "i*.lt_s: cmgt* b a",
  "i*.gt_s: cmgt* a b",
  "i*.le_s: cmge* b a",
  "i*.ge_s: cmge* a b",
  "i*.lt_u: cmhi* b a",
  "i*.gt_u: cmhi* a b",
  "i*.le_u: cmhs* b a",
  "i*.ge_u: cmhs* a b",

  // Integer arithmetic.
  "i*.abs: abs* a",
  "i*.neg: neg* a",
  "i*.add: add* a b",
  "i*.sub: sub* a b",
  "i*.add_sat_s: sqadd* a b",
  "i*.add_sat_u: uqadd* a b",
  "i*.sub_sat_s: sqsub* a b",
  "i*.sub_sat_u: uqsub* a b",
  "i*.min_s: smin* a b",
  "i*.min_u: umin* a b",
  "i*.max_s: smax* a b",
  "i*.max_u: umax* a b",
  "i*.avgr_u: urhadd* a b",
  "i*.mul: mul* a b",
  "i64x2.mul: h = rev64.4s b; h = mul.4s h a; h = uaddlp.2d h; h = shl.2d h 32; x = xtn.2s a; y = xtn.2s b; umlal.2d h x y",
  "i16x8.q15mulr_sat_s: sqrdmulh* a b",
  "i32x4.dot_s: l = smull* a b; h = smull2* a b; addp* l h",

  // Between widths.
  "i8x16.narrow_s: t = sqxtn.8b a; sqxtn2* t b",
  "i8x16.narrow_u: t = sqxtun.8b a; sqxtun2* t b",
  "i16x8.narrow_s: t = sqxtn.4h a; sqxtn2* t b",
  "i16x8.narrow_u: t = sqxtun.4h a; sqxtun2* t b",
  "i*.extend_low_s: sshll* a 0",
  "i*.extend_low_u: ushll* a 0",
  "i*.extend_high_s: sshll2* a 0",
  "i*.extend_high_u: ushll2* a 0",
  "i*.extadd_pairwise_s: saddlp* a",
  "i*.extadd_pairwise_u: uaddlp* a",
  "i*.extmul_low_s: smull* a b",
  "i*.extmul_low_u: umull* a b",
  "i*.extmul_high_s: smull2* a b",
  "i*.extmul_high_u: umull2* a b",

  // Floats.
  "f*.eq: fcmeq* a b",
  "f*.ne: t = fcmeq* a b; mvn.16b t",
  "f*.lt: fcmgt* b a",
  "f*.gt: fcmgt* a b",
  "f*.le: fcmge* b a",
  "f*.ge: fcmge* a b",
  "f*.abs: fabs* a",
  "f*.neg: fneg* a",
  "f*.sqrt: fsqrt* a",
  "f*.nearest: frintn* a",
  "f*.floor: frintm* a",
  "f*.ceil: frintp* a",
  "f*.trunc: frintz* a",
  "f*.add: fadd* a b",
  "f*.sub: fsub* a b",
  "f*.mul: fmul* a b",
  "f*.div: fdiv* a b",
  "f*.min: fmin* a b",
  "f*.max: fmax* a b",
  "f*.pmin: m = fcmgt* a b; bsl.16b m b a",
  "f*.pmax: m = fcmgt* b a; bsl.16b m b a",

  // Conversions.
  "f32x4.demote_zero: fcvtn a",
  "f64x2.promote_low: fcvtl a",
  "f32x4.convert_s: scvtf* a",
  "f32x4.convert_u: ucvtf* a",
  "f64x2.convert_low_s: t = sshll* a 0; scvtf* t",
  "f64x2.convert_low_u: t = ushll* a 0; ucvtf* t",
  "i32x4.trunc_sat_s: fcvtzs* a",
  "i32x4.trunc_sat_u: fcvtzu* a",
  "i32x4.trunc_sat_s_zero: t = fcvtzs.2d a; sqxtn.2s t",
  "i32x4.trunc_sat_u_zero: t = fcvtzu.2d a; uqxtn.2s t",

  // Relaxed SIMD. The manual lists these choices.
  "i8x16.relaxed_swizzle: see i8x16.swizzle",
  "i32x4.relaxed_trunc_s: see i32x4.trunc_sat_s",
  "i32x4.relaxed_trunc_u: see i32x4.trunc_sat_u",
  "i32x4.relaxed_trunc_s_zero: see i32x4.trunc_sat_s_zero",
  "i32x4.relaxed_trunc_u_zero: see i32x4.trunc_sat_u_zero",
  "f*.relaxed_madd: fmla* c a b",
  "f*.relaxed_nmadd: fmls* c a b",
  "i*.relaxed_laneselect: see v128.bitselect",
  "f*.relaxed_min: see f*.min",
  "f*.relaxed_max: see f*.max",
  "i16x8.relaxed_q15mulr_s: see i16x8.q15mulr_sat_s",
  "i16x8.relaxed_dot_s: see i32x4.dot_s",
  "i32x4.relaxed_dot_add_s: l = smull.8h a b; h = smull2.8h a b; t = addp.8h l h; sadalp* c t",
];

export class Arm64Recipes extends RecipeBook {
  constructor() {
    super(LINES, SUFFIXES);
  }

  protected mnemonic(name: string): Mnemonic {
    return vectorMnemonic(name);
  }
}
