// How the instructions that Gyre emits are written. The first syntax whose fixed bits match is taken, so an alias comes
// before the instruction that it stands for. In a template, `%` and two letters stand for a part of the word:
//
//   a register's kind, and then its field: d, n, m, or a for the addend and the second of a pair
//     r  general, sized by the top bit      p  likewise, or the stack pointer    x, w  general      B  a base
//     f  float, sized by bit 22             v, q, d, s  as they say              e  a scalar of the lanes' size
//   # and a letter: an immediate or a modifier, which arm64/disassembler.ts lists
//   . and a letter: an arrangement, likewise

import { Mnemonic, parseNumber } from "../machine/recipes";
import { Form } from "./forms";
import { IN_PLACE, Layout, vectorFamilies } from "./vector-forms";

export class Syntax {
  constructor(
    readonly mask: u32,
    readonly form: Form,
    readonly template: string,
  ) {}
}

/** Each line is a mask and the operands, and then each name with its form. */
const GENERAL: string[] = [
  "ffffffff : nop=d503201f ret=d65f03c0 isb=d5033fdf",
  "ffffffff ish: dsb=d5033b9f dmb=d5033bbf",
  "ffffffff #0: svc=d4000001",
  "ffffffe0 cvau, %xd: dc=d50b7b20",
  "ffffffe0 ivau, %xd: ic=d50b7520",
  "ffffffe0 %xd, fpcr: mrs=d53b4400",
  "ffffffe0 fpcr, %xd: msr=d51b4400",
  "ffff0000 %#z: udf=0",
  "fffffc1f %xn: br=d61f0000 blr=d63f0000",
  "fc000000 %#J: b=14000000 bl=94000000",
  "ff000010 %#j: b.%#k=54000000",
  "7f000000 %rd, %#j: cbz=34000000 cbnz=35000000",
  "7f000000 %rd, %#t: tbz=36000000 tbnz=37000000",
  "9f000000 %xd, %#A: adr=10000000 adrp=90000000",
  "ff000000 %dd, %#j: ldr=5c000000",
  "ff000000 %qd, %#j: ldr=9c000000",

  "7f80001f %pn, %#a: cmn=3100001f cmp=7100001f",
  "7f800000 %pd, %pn, %#a: add=11000000 sub=51000000",
  "7f800000 %rd, %pn, %#a: adds=31000000 subs=71000000",
  "7f80001f %rn, %#l: tst=7200001f",
  "7f800000 %pd, %rn, %#l: and=12000000 orr=32000000 eor=52000000",
  "7f800000 %rd, %rn, %#l: ands=72000000",
  "7fe00000 %rd, %#h: mov=52800000",
  "7f800000 %rd, %#h: movn=12800000 movz=52800000 movk=72800000",
  "7fbffc00 %rd, %wn: sxtb=13001c00 sxth=13003c00",
  "fffffc00 %rd, %wn: sxtw=93407c00 uxtb=53001c00 uxth=53003c00",
  "ffc0fc00 %rd, %rn, %#r: asr=13007c00 lsr=53007c00 asr=9340fc00 lsr=d340fc00",
  "7f800000 %rd, %rn, %#f: s%#F=13000000 u%#F=53000000",
  "7fa00000 %rd, %rn, %rm, %#s: extr=13800000",

  "7fe0ffe0 %rd, %rm: mov=2a0003e0",
  "7f20001f %rn, %rm%#S: cmn=2b00001f cmp=6b00001f tst=6a00001f",
  "7f2003e0 %rd, %rm%#S: neg=4b0003e0 mvn=2a2003e0",
  "7f200000 %rd, %rn, %rm%#S: add=0b000000 adds=2b000000 sub=4b000000 subs=6b000000 and=0a000000 orr=2a000000",
  "7f200000 %rd, %rn, %rm%#S: eor=4a000000 ands=6a000000 bic=0a200000 orn=2a200000 eon=4a200000 bics=6a200000",
  "7fe0001f %pn, %#e: cmn=2b20001f cmp=6b20001f",
  "7fe00000 %pd, %pn, %#e: add=0b200000 sub=4b200000",
  "7fe00000 %rd, %pn, %#e: adds=2b200000 subs=6b200000",
  "7fe0ffe0 %rd, %rm: ngc=5a0003e0",
  "7fe0fc00 %rd, %rn, %rm: udiv=1ac00800 sdiv=1ac00c00 lsl=1ac02000 lsr=1ac02400 asr=1ac02800 ror=1ac02c00",
  "7fe0fc00 %rd, %rn, %rm: adc=1a000000 sbc=5a000000 mul=1b007c00 smulh=1b407c00 umulh=1bc07c00",
  "7fe08000 %rd, %rn, %rm, %ra: madd=1b000000 msub=1b008000",
  "ffe08000 %xd, %wn, %wm, %xa: smaddl=9b200000 umaddl=9ba00000",
  "7ffffc00 %rd, %rn: rbit=5ac00000 clz=5ac01000",
  "fffffc00 %rd, %rn: rev=5ac00800 rev=dac00c00",
  "7fff0fe0 %rd, %#C: cset=1a9f07e0",
  "7fe00c00 %rd, %rn, %rm, %#c: csel=1a800000 csinc=1a800400 csinv=5a800000 csneg=5a800400",

  "ffa0fc00 %fd, %fn, %fm: fmul=1e200800 fdiv=1e201800 fadd=1e202800 fsub=1e203800 fmax=1e204800 fmin=1e205800",
  "ffbffc00 %fd, %fn: fmov=1e204000 fabs=1e20c000 fneg=1e214000 fsqrt=1e21c000",
  "ffbffc00 %fd, %fn: frintn=1e244000 frintp=1e24c000 frintm=1e254000 frintz=1e25c000",
  "ffa00c00 %fd, %fn, %fm, %#c: fcsel=1e200c00",
  "ffa0fc1f %fn, %fm: fcmp=1e202000",
  "ffbffc1f %fn, #0.0: fcmp=1e202008",
  "ffa01fe0 %fd, %#d: fmov=1e201000",
  "fffffc00 %dd, %sn: fcvt=1e22c000",
  "fffffc00 %sd, %dn: fcvt=1e624000",
  "7fbffc00 %fd, %rn: scvtf=1e220000 ucvtf=1e230000 fmov=1e270000",
  "7fbffc00 %rd, %fn: fcvtzs=1e380000 fcvtzu=1e390000 fmov=1e260000",

  "fffffc00 %wd, [%Bn]: ldarb=08dffc00 ldarh=48dffc00 ldar=88dffc00 stlrb=089ffc00 stlrh=489ffc00 stlr=889ffc00",
  "fffffc00 %wd, [%Bn]: ldaxrb=085ffc00 ldaxrh=485ffc00 ldaxr=885ffc00",
  "fffffc00 %xd, [%Bn]: ldar=c8dffc00 stlr=c89ffc00 ldaxr=c85ffc00",
  "ffe0fc00 %wm, %wd, [%Bn]: stlxrb=0800fc00 stlxrh=4800fc00 stlxr=8800fc00",
  "ffe0fc00 %wm, %xd, [%Bn]: stlxr=c800fc00",

  "fe000000 %xd, %xa, %#p: %#P=a8000000",
  "fe000000 %dd, %da, %#p: %#P=6c000000",
  "fe000000 %qd, %qa, %#p: %#P=ac000000",
];

/** As those, for the forms with a scaled offset; the other ways to address follow from them. */
const ACCESSES: string[] = [
  "%wd: strb=39000000 ldrb=39400000 ldrsb=39c00000 strh=79000000 ldrh=79400000 ldrsh=79c00000 str=b9000000 ldr=b9400000",
  "%xd: ldrsb=39800000 ldrsh=79800000 ldrsw=b9800000 str=f9000000 ldr=f9400000",
  "%sd: str=bd000000 ldr=bd400000",
  "%dd: str=fd000000 ldr=fd400000",
  "%qd: str=3d800000 ldr=3dc00000",
];

/** Those that are in no family of arm64/vector-forms.ts, or do not follow its layout's pattern. */
const VECTOR: string[] = [
  "ffffffe0 %vd.2d, #0: movi=6f00e400",
  "fff8fc00 %vd.16b, %#b: movi=4f00e400",
  "ffc0fc00 %dd, %dn, %#>: ushr=7f400400",
  "ffc0fc00 %dd, %dn, %#<: sli=7f405400",
  "bf80fc00 %vd%.s, %vn%.s, %#<: sli=2f005400",
  "bfe0fc00 %vd%.b, %vn%.b, %vm%.b: and=0e201c00 bic=0e601c00 orr=0ea01c00 eor=2e201c00 bsl=2e601c00",
  "bfe0fc00 %vd%.b, {%vn.16b}, %vm%.b: tbl=0e000000 tbx=0e001000",
  "bf3ffc00 %ed, %vn%.i: addv=0e31b800 uminv=2e31a800",
  "bf3ffc00 %vd%.i, %vn%.w: xtn%.2=0e212800 sqxtn%.2=0e214800 uqxtn%.2=2e214800 sqxtun%.2=2e212800",
  "fffffc00 %vd.2s, %vn.2d: fcvtn=0e616800",
  "fffffc00 %vd.2d, %vn.2s: fcvtl=0e617800",
  "bfeffc00 %vd%.l, %xn: dup=0e080c00",
  "bfe0fc00 %vd%.l, %wn: dup=0e000c00",
  "bfe0fc00 %vd%.l, %vn%.e: dup=0e000400",
  "ffe0fc00 %.E, %vn%.e: dup=5e000400",
  "ffe0fc00 %wd, %vn%.e: umov=0e003c00 smov=0e002c00",
  "ffe0fc00 %xd, %vn%.e: umov=4e003c00 smov=4e002c00",
  "ffeffc00 %vd%.e, %xn: ins=4e081c00",
  "ffe0fc00 %vd%.e, %wn: ins=4e001c00",
  "ffe08400 %vd%.e, %vn%.o: ins=6e000400",
];

const SCALED_OFFSET: Form = 1 << 24;
const SYNTAXES: Syntax[] = [];

export function findSyntax(word: u32): Syntax | null {
  if (SYNTAXES.length === 0) defineAll();
  for (let i = 0; i < SYNTAXES.length; i++) if ((word & SYNTAXES[i].mask) === SYNTAXES[i].form) return SYNTAXES[i];
  return null;
}

function defineAll(): void {
  for (let i = 0; i < GENERAL.length; i++) define(GENERAL[i]);
  for (let i = 0; i < ACCESSES.length; i++) {
    const line = ACCESSES[i];
    define(`ffc00000 ${line.replace(":", ", [%Bn%#o]:")}`);
    define(`ffe00c00 ${line.replace(":", ", [%Bn, %#x]:")}`, SCALED_OFFSET | 0x20_0800);
    define(
      `ffe00c00 ${line.replace(":", ", [%Bn, %#u]:").replaceAll("str", "stur").replaceAll("ldr", "ldur")}`,
      SCALED_OFFSET,
    );
  }
  for (let i = 0; i < VECTOR.length; i++) define(VECTOR[i]);
  const names = vectorFamilies().keys();
  for (let i = 0; i < names.length; i++) defineFamily(names[i], vectorFamilies().get(names[i]));
}

function define(line: string, flipped: Form = 0): void {
  const colon = line.indexOf(":");
  const mask = parseNumber(line.slice(0, 8), 16) as u32;
  const entries = line.slice(colon + 2).split(" ");
  for (let i = 0; i < entries.length; i++) {
    const parts = entries[i].split("=");
    add(mask, (parseNumber(parts[1], 16) as Form) ^ flipped, `${parts[0]} ${line.slice(9, colon)}`.trimEnd());
  }
}

function add(mask: u32, form: Form, template: string): void {
  SYNTAXES.push(new Syntax(mask, form, template));
}

function defineFamily(name: string, family: Mnemonic): void {
  const form = family.form;
  const isUnary = (form & 0x20_0c00) === 0x20_0800;
  const right: u32 = isUnary ? 0x1f_0000 : 0;
  switch (family.layout & ~IN_PLACE) {
    case Layout.Integer:
      add(0xbf20_fc00 | right, form, `${name} %vd%.i, %vn%.i${isUnary ? "" : ", %vm%.i"}`);
      break;
    case Layout.Float:
      add(0xbfa0_fc00 | right, form, `${name} %vd%.f, %vn%.f${isUnary ? "" : ", %vm%.f"}`);
      break;
    case Layout.Pairwise:
      add(0xbf3f_fc00, form, `${name} %vd%.p, %vn%.i`);
      break;
    case Layout.Long:
      add(0xff20_fc00, form, `${name} %vd%.w, %vn%.i, %vm%.i`);
      break;
    case Layout.ShiftLong:
      add(0xff80_fc00, form, `${name} %vd%.S, %vn%.s, %#<`);
      break;
    case Layout.ShiftLeft:
      add(0xbf80_fc00, form, `${name} %vd%.s, %vn%.s, %#<`);
      break;
    case Layout.ShiftRight:
      add(0xbf80_fc00, form, `${name} %vd%.s, %vn%.s, %#>`);
      break;
    case Layout.Slide:
      add(0xbfe0_8400, form, `${name} %vd%.b, %vn%.b, %vm%.b, %#E`);
  }
}
