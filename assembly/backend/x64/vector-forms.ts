// The encodings of the AVX2 and FMA instructions that recipes use, on 128 bits, after volume 2 of Intel's manual. A
// name may end in `.` and a word that tells two forms of one instruction apart.

import { Type } from "../../ir/graph/type";
import { Mnemonic, parseNumber } from "../machine/recipes";
import { DIGIT, Form, IMMEDIATE_8, MAP_SHIFT, MOVSX_8, MOVSX_16, PREFIX_SHIFT, VEX, WIDE } from "./forms";

/** A mnemonic's `detail` is how many bytes it reads if its r/m is memory, or 0 if that must be a register. */
export const enum Layout {
  /** result, rm */
  Unary,
  /** result, register, rm */
  Binary,
  Commutative,
  /** result, register: the result is VEX's extra register. */
  Shift,
  /** result, register: the result is the r/m. */
  Extract,
  /** result, the value that it starts with, register, rm */
  Accumulate,
  /** register, rm: sets the flags. */
  Test,
}

const VEX_0F: Form = VEX | (1 << MAP_SHIFT);
const VEX_66_0F: Form = VEX_0F | (1 << PREFIX_SHIFT);
const VEX_F3_0F: Form = VEX_0F | (2 << PREFIX_SHIFT);
const VEX_F2_0F: Form = VEX_0F | (3 << PREFIX_SHIFT);
const VEX_66_0F38: Form = VEX | (1 << PREFIX_SHIFT) | (2 << MAP_SHIFT);
/** Everything in this map has an immediate. */
const VEX_66_0F3A: Form = VEX | (1 << PREFIX_SHIFT) | (3 << MAP_SHIFT) | IMMEDIATE_8;

export const VMOVDDUP: Form = VEX_F2_0F | 0x12;
export const VPCMPEQD: Form = VEX_66_0F | 0x76;
/** By the logarithm of a lane's size. Their r/m may be memory. */
export const LANE_STORES: StaticArray<Form> = [
  VEX_66_0F3A | 0x14,
  VEX_66_0F3A | 0x15,
  VEX_66_0F3A | 0x16,
  VEX_66_0F3A | WIDE | 0x16,
];

const MNEMONICS = new Map<string, Mnemonic>();

/** Filled on first use. */
export function vectorMnemonics(): Map<string, Mnemonic> {
  if (MNEMONICS.size === 0) {
    defineIntegerArithmetic();
    defineFloatArithmetic();
    defineMovements();
  }
  return MNEMONICS;
}

/** `entries` pairs each name with its opcode byte. */
function define(layout: Layout, form: Form, bytes: i32, entries: string, result: Type = Type.V128): void {
  const list = entries.split(" ");
  for (let i = 0; i < list.length; i++) {
    const parts = list[i].split(":");
    MNEMONICS.set(parts[0], new Mnemonic(form | (parseNumber(parts[1], 16) as Form), layout, bytes, result));
  }
}

function defineIntegerArithmetic(): void {
  define(Layout.Commutative, VEX_66_0F, 16, "vpand:db vpor:eb vpxor:ef vpaddb:fc vpaddw:fd vpaddd:fe vpaddq:d4");
  define(Layout.Commutative, VEX_66_0F, 16, "vpaddsb:ec vpaddsw:ed vpaddusb:dc vpaddusw:dd vpavgb:e0 vpavgw:e3");
  define(Layout.Commutative, VEX_66_0F, 16, "vpmullw:d5 vpmulhw:e5 vpmulhuw:e4 vpmuludq:f4 vpmaddwd:f5");
  define(Layout.Commutative, VEX_66_0F, 16, "vpminub:da vpmaxub:de vpminsw:ea vpmaxsw:ee");
  define(Layout.Commutative, VEX_66_0F, 16, "vpcmpeqb:74 vpcmpeqw:75 vpcmpeqd:76");
  define(Layout.Commutative, VEX_66_0F38, 16, "vpcmpeqq:29 vpmulhrsw:0b vpmuldq:28 vpmulld:40");
  define(Layout.Commutative, VEX_66_0F38, 16, "vpminsb:38 vpminsd:39 vpminuw:3a vpminud:3b");
  define(Layout.Commutative, VEX_66_0F38, 16, "vpmaxsb:3c vpmaxsd:3d vpmaxuw:3e vpmaxud:3f");
  define(Layout.Binary, VEX_66_0F, 16, "vpandn:df vpsubb:f8 vpsubw:f9 vpsubd:fa vpsubq:fb");
  define(Layout.Binary, VEX_66_0F, 16, "vpsubsb:e8 vpsubsw:e9 vpsubusb:d8 vpsubusw:d9");
  define(Layout.Binary, VEX_66_0F, 16, "vpcmpgtb:64 vpcmpgtw:65 vpcmpgtd:66");
  define(Layout.Binary, VEX_66_0F, 16, "vpsllw:f1 vpslld:f2 vpsllq:f3 vpsrlw:d1 vpsrld:d2 vpsrlq:d3");
  define(Layout.Binary, VEX_66_0F, 16, "vpsraw:e1 vpsrad:e2");
  define(Layout.Binary, VEX_66_0F38, 16, "vpcmpgtq:37 vpmaddubsw:04");
  define(Layout.Shift, VEX_66_0F | IMMEDIATE_8 | (2 * DIGIT), 0, "vpsrlw.by:71 vpsrld.by:72 vpsrlq.by:73");
  define(Layout.Shift, VEX_66_0F | IMMEDIATE_8 | (4 * DIGIT), 0, "vpsraw.by:71 vpsrad.by:72");
  define(Layout.Shift, VEX_66_0F | IMMEDIATE_8 | (6 * DIGIT), 0, "vpsllw.by:71 vpslld.by:72 vpsllq.by:73");
  define(Layout.Unary, VEX_66_0F38, 16, "vpabsb:1c vpabsw:1d vpabsd:1e");
  define(Layout.Test, VEX_66_0F38, 16, "vptest:17", Type.None);
}

function defineFloatArithmetic(): void {
  define(Layout.Commutative, VEX_0F, 16, "vandps:54 vorps:56 vxorps:57 vaddps:58 vmulps:59");
  define(Layout.Commutative, VEX_66_0F, 16, "vaddpd:58 vmulpd:59");
  define(Layout.Binary, VEX_0F, 16, "vandnps:55 vsubps:5c vminps:5d vdivps:5e vmaxps:5f");
  define(Layout.Binary, VEX_66_0F, 16, "vsubpd:5c vminpd:5d vdivpd:5e vmaxpd:5f");
  define(Layout.Binary, VEX_0F | IMMEDIATE_8, 16, "vcmpps:c2");
  define(Layout.Binary, VEX_66_0F | IMMEDIATE_8, 16, "vcmppd:c2");
  define(Layout.Accumulate, VEX_66_0F38, 16, "vfmadd231ps:b8 vfnmadd231ps:bc");
  define(Layout.Accumulate, VEX_66_0F38 | WIDE, 16, "vfmadd231pd:b8 vfnmadd231pd:bc");
  define(Layout.Unary, VEX_0F, 16, "vsqrtps:51 vcvtdq2ps:5b");
  define(Layout.Unary, VEX_66_0F, 16, "vsqrtpd:51 vcvtpd2ps:5a vcvttpd2dq:e6");
  define(Layout.Unary, VEX_F3_0F, 16, "vcvttps2dq:5b");
  define(Layout.Unary, VEX_0F, 8, "vcvtps2pd:5a");
  define(Layout.Unary, VEX_F3_0F, 8, "vcvtdq2pd:e6");
  define(Layout.Unary, VEX_66_0F3A, 16, "vroundps:08 vroundpd:09");
}

function defineMovements(): void {
  define(Layout.Binary, VEX_66_0F, 16, "vpunpcklbw:60 vpunpcklwd:61 vpunpckldq:62 vpunpcklqdq:6c");
  define(Layout.Binary, VEX_66_0F, 16, "vpunpckhbw:68 vpunpckhwd:69 vpunpckhdq:6a vpunpckhqdq:6d");
  define(Layout.Binary, VEX_66_0F, 16, "vpacksswb:63 vpackuswb:67 vpackssdw:6b");
  define(Layout.Binary, VEX_66_0F38, 16, "vpackusdw:2b vpshufb:00");
  define(Layout.Binary, VEX_66_0F3A, 16, "vpblendd:02 vpblendw:0e vpalignr:0f");
  define(Layout.Binary, VEX_0F | IMMEDIATE_8, 16, "vshufps:c6");
  define(Layout.Unary, VEX_66_0F | IMMEDIATE_8, 16, "vpshufd:70");
  define(Layout.Unary, VEX_66_0F3A, 16, "vpermilps:04 vpermilpd:05");
  define(Layout.Unary, VEX_66_0F38, 8, "vpmovsxbw:20 vpmovsxwd:23 vpmovsxdq:25 vpmovzxbw:30 vpmovzxwd:33 vpmovzxdq:35");
  define(Layout.Unary, VEX_66_0F38, 1, "vpbroadcastb:78");
  define(Layout.Unary, VEX_66_0F38, 2, "vpbroadcastw:79");
  define(Layout.Unary, VEX_66_0F38, 4, "vpbroadcastd:58 vbroadcastss:18");
  define(Layout.Unary, VEX_66_0F38, 8, "vpbroadcastq:59");
  define(Layout.Unary, VMOVDDUP, 8, "vmovddup:12");
  define(Layout.Unary, VEX_66_0F, 4, "vmovd:6e");
  define(Layout.Unary, VEX_66_0F | WIDE, 8, "vmovq:6e");
  define(Layout.Unary, VEX_F3_0F, 8, "vmovq.low:7e");
  define(Layout.Binary, VEX_66_0F3A, 1, "vpinsrb:20");
  define(Layout.Binary, VEX_66_0F | IMMEDIATE_8, 2, "vpinsrw:c4");
  define(Layout.Binary, VEX_66_0F3A, 4, "vinsertps:21 vpinsrd:22");
  define(Layout.Binary, VEX_66_0F3A | WIDE, 8, "vpinsrq:22");
  define(Layout.Binary, VEX_F2_0F, 0, "vmovsd:10");
  // With memory this is `vmovhps`, which does the same.
  define(Layout.Binary, VEX_0F, 8, "vmovlhps:16");
  define(Layout.Extract, VEX_66_0F3A, 0, "vpextrb:14 vpextrw:15 vpextrd:16", Type.I32);
  define(Layout.Extract, VEX_66_0F3A | WIDE, 0, "vpextrq:16", Type.I64);
  define(Layout.Extract, VEX_66_0F, 0, "vmovd.out:7e", Type.I32);
  define(Layout.Extract, VEX_66_0F | WIDE, 0, "vmovq.out:7e", Type.I64);
  define(Layout.Unary, VEX_66_0F, 0, "vpmovmskb:d7 vmovmskpd:50", Type.I32);
  define(Layout.Unary, VEX_0F, 0, "vmovmskps:50", Type.I32);
  define(Layout.Unary, MOVSX_8, 0, "movsbl:be", Type.I32);
  define(Layout.Unary, MOVSX_16, 0, "movswl:bf", Type.I32);
}
