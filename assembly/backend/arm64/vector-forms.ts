// The encodings of the Advanced SIMD instructions that recipes use, after section C4.1 of Arm's architecture reference
// manual. A name is an instruction, perhaps `_` and a word that tells its forms apart, then `.` and the arrangement of
// its result: `add.4s`, `smull2.8h`, `dup_lane.2d`.

import { Type } from "../../ir/graph/type";
import { Mnemonic, parseNumber } from "../machine/recipes";
import { ConditionCode, CSINC, conditional, Form, SUBS, WIDE, withRegisters } from "./forms";
import { ZERO } from "./registers";

/** How an instruction holds the size of its lanes and its immediate. A mnemonic's `detail` is that size's logarithm. */
export const enum Layout {
  Integer,
  Float,
  /** The lanes of the operands are half as wide as those of the result. */
  Pairwise,
  /** Likewise, and the name says which half of the operands it reads. */
  Long,
  ShiftLong,
  ShiftLeft,
  ShiftRight,
  /** The immediate is a lane. */
  Lane,
  /** The immediate is a byte's position. */
  Slide,
  /** The form is complete. */
  Fixed,
}

/** Added to a layout: the first operand is what the result starts with. */
export const IN_PLACE: i32 = 0x10;

const FULL_WIDTH: Form = 1 << 30;
const SIZE_SHIFT: i32 = 22;
const LANE_SHIFT: i32 = 16;
const SLIDE_SHIFT: i32 = 11;
const SIZE_LETTERS = "bhsd";

const FAMILIES = new Map<string, Mnemonic>();

/** Without their arrangements. Filled on first use. */
export function vectorFamilies(): Map<string, Mnemonic> {
  if (FAMILIES.size === 0) defineFamilies();
  return FAMILIES;
}

export function vectorMnemonic(name: string): Mnemonic {
  const parts = name.split(".");
  const family = vectorFamilies().get(parts[0]);
  const layout = family.layout & ~IN_PLACE;
  if (layout === Layout.Fixed) return family;
  const arrangement = parts[1];
  const size = SIZE_LETTERS.indexOf(arrangement.slice(-1));
  const hasHalves = layout === Layout.Long || layout === Layout.ShiftLong;
  const isFull = (parseNumber(arrangement.slice(0, -1), 10) as i32) << size === 16 && !hasHalves;
  const isWide = family.result === Type.I32 && size === 3;
  const form = family.form | (isFull || isWide ? FULL_WIDTH : 0);
  return new Mnemonic(form, family.layout, size, isWide ? Type.I64 : family.result);
}

/** The instruction, but for its registers. */
export function vectorForm(mnemonic: Mnemonic, immediate: i32): Form {
  return mnemonic.form | variableFields(mnemonic.layout & ~IN_PLACE, mnemonic.detail, immediate);
}

function variableFields(layout: Layout, size: i32, immediate: i32): Form {
  switch (layout) {
    case Layout.Integer:
      return size << SIZE_SHIFT;
    case Layout.Float:
      return (size & 1) << SIZE_SHIFT;
    case Layout.Pairwise:
    case Layout.Long:
      return (size - 1) << SIZE_SHIFT;
    case Layout.ShiftLong:
      return ((4 << size) + immediate) << LANE_SHIFT;
    case Layout.ShiftLeft:
      return ((8 << size) + immediate) << LANE_SHIFT;
    case Layout.ShiftRight:
      return ((16 << size) - immediate) << LANE_SHIFT;
    case Layout.Lane:
      return (2 * immediate + 1) << (LANE_SHIFT + size);
    case Layout.Slide:
      return immediate << SLIDE_SHIFT;
    default:
      return 0;
  }
}

/** `entries` pairs each name with its form. */
function define(layout: i32, entries: string, result: Type = Type.V128): void {
  const list = entries.split(" ");
  for (let i = 0; i < list.length; i++) {
    const parts = list[i].split(":");
    FAMILIES.set(parts[0], new Mnemonic(parseNumber(parts[1], 16) as Form, layout, 0, result));
  }
}

function defineFamilies(): void {
  define(Layout.Integer, "and:0e201c00 bic:0e601c00 orr:0ea01c00 eor:2e201c00 mvn:2e205800 cnt:0e205800");
  define(Layout.Integer, "add:0e208400 sub:2e208400 mul:0e209c00 abs:0e20b800 neg:2e20b800 urhadd:2e201400");
  define(Layout.Integer, "sqadd:0e200c00 uqadd:2e200c00 sqsub:0e202c00 uqsub:2e202c00 sqrdmulh:2e20b400");
  define(Layout.Integer, "smax:0e206400 umax:2e206400 smin:0e206c00 umin:2e206c00 sshl:0e204400 ushl:2e204400");
  define(Layout.Integer, "cmeq:2e208c00 cmtst:0e208c00 cmgt:0e203400 cmge:0e203c00 cmhi:2e203400 cmhs:2e203c00");
  define(Layout.Integer, "addp:0e20bc00 umaxp:2e20a400 addv:0e31b800 uminv:2e31a800");
  define(Layout.Integer, "xtn:0e212800 sqxtn:0e214800 uqxtn:2e214800 sqxtun:2e212800");
  define(Layout.Integer, "uzp1:0e001800 trn1:0e002800 zip1:0e003800 uzp2:0e005800 trn2:0e006800 zip2:0e007800");
  define(Layout.Integer, "rev16:0e201800 rev32:2e200800 rev64:0e200800 tbl:0e000000");
  define(Layout.Integer | IN_PLACE, "bsl:2e601c00 tbx:0e001000 sqxtn2:0e214800 sqxtun2:2e212800");
  define(Layout.Float, "fadd:0e20d400 fsub:0ea0d400 fmul:2e20dc00 fdiv:2e20fc00 fmax:0e20f400 fmin:0ea0f400");
  define(Layout.Float, "fcmeq:0e20e400 fcmge:2e20e400 fcmgt:2ea0e400 fabs:0ea0f800 fneg:2ea0f800 fsqrt:2ea1f800");
  define(Layout.Float, "frintn:0e218800 frintm:0e219800 frintp:0ea18800 frintz:0ea19800");
  define(Layout.Float, "fcvtzs:0ea1b800 fcvtzu:2ea1b800 scvtf:0e21d800 ucvtf:2e21d800");
  define(Layout.Float | IN_PLACE, "fmla:0e20cc00 fmls:0ea0cc00");
  define(Layout.Pairwise, "saddlp:0e202800 uaddlp:2e202800");
  define(Layout.Pairwise | IN_PLACE, "sadalp:0e206800");
  define(Layout.Long, "smull:0e20c000 smull2:4e20c000 umull:2e20c000 umull2:6e20c000");
  define(Layout.Long | IN_PLACE, "umlal:2e208000");
  define(Layout.ShiftLong, "sshll:0f00a400 sshll2:4f00a400 ushll:2f00a400 ushll2:6f00a400");
  define(Layout.ShiftLeft, "shl:0f005400");
  define(Layout.ShiftRight, "sshr:0f000400 ushr:2f000400");
  define(Layout.Slide, "ext:2e000000");
  // The arrangement of these is that of the vector which has the lane; `umov` and `smov` name only a lane's size.
  define(Layout.Lane, "dup:0e000c00 dup_lane:0e000400 dup_scalar:5e000400");
  define(Layout.Lane, "umov:0e003c00 smov:0e002c00", Type.I32);
  define(Layout.Lane | IN_PLACE, "ins:4e001c00 ins_lane:6e000400");
  define(Layout.Fixed, "fcvtn:0e616800 fcvtl:0e617800 fmov_single:1e204000 fmov_double:1e604000");
  const isNonzero = conditional(withRegisters(CSINC, 0, ZERO, ZERO), ConditionCode.Equal);
  FAMILIES.set("cmp_zero", new Mnemonic(withRegisters(SUBS | WIDE, ZERO, 0, ZERO), Layout.Fixed, 0, Type.None));
  FAMILIES.set("cset_ne", new Mnemonic(isNonzero, Layout.Fixed, 0, Type.I32));
}
