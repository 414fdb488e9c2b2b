// How the instructions that Gyre emits are written, in Intel's order. Each operand is a letter:
//
//   r  the register             m  the r/m                   v  VEX's extra register    o  the opcode's register
//   x  the vector register      z  the vector r/m            y  the extra one, a vector; Y only if the r/m is no memory
//   l  the register's low byte  b, w, d  an r/m of that size e  a general r/m whose memory has the syntax's size
//   a  an address               q  an r/m of 64 bits         p  the opcode's register, of 64 bits
//   i, u  a signed or unsigned byte                          I  an immediate of up to 32 bits, L of up to 64, k of 16
//   j, J  a distance of 8 or 32 bits

import { Type } from "../../ir/graph/type";
import { Mnemonic, parseNumber } from "../machine/recipes";
import { DIGIT, Form, IMMEDIATE_8, MAP_SHIFT, PREFIX_SHIFT, VEX, WIDE } from "./forms";
import { Layout, vectorMnemonics } from "./vector-forms";

export class Syntax {
  constructor(
    readonly name: string,
    readonly operands: string,
    /** What `z` and `e` take in memory. */
    readonly bytes: i32,
  ) {}
}

/** The parts of a form that tell instructions apart, besides the digit. */
const IDENTITY: Form = VEX | (VEX - 1);
const HAS_DIGIT: Form = 8 * DIGIT;
const CONDITIONS = "o no b ae e ne be a s ns p np l ge le g";
const ARITHMETIC = "add or adc sbb and sub xor cmp";

const SYNTAXES = new Map<Form, Syntax>();

/** `digit`: what the next byte would give as a ModRM. */
export function findSyntax(form: Form, digit: u32): Syntax | null {
  if (SYNTAXES.size === 0) defineAll();
  for (let key = form, tries = 0; tries < 2; key &= ~WIDE, tries++) {
    if (SYNTAXES.has(key)) return SYNTAXES.get(key);
    if (SYNTAXES.has(withDigit(key, digit))) return SYNTAXES.get(withDigit(key, digit));
  }
  return null;
}

function withDigit(form: Form, digit: u32): Form {
  return form | HAS_DIGIT | (digit * DIGIT);
}

/** `prefix`: 1 for 66, 2 for f3, 3 for f2. */
function inMap(map: u32, prefix: u32 = 0): Form {
  return (map << MAP_SHIFT) | (prefix << PREFIX_SHIFT);
}

/** An entry is `opcode:name:operands`, and an opcode may end in `/digit`. */
function define(form: Form, entries: string, bytes: i32 = 16): void {
  const list = entries.split(" ");
  for (let i = 0; i < list.length; i++) {
    const parts = list[i].split(":");
    const code = parts[0].split("/");
    const key = form | (parseNumber(code[0], 16) as Form);
    const syntax = new Syntax(parts[1].replace("_", " "), parts.length > 2 ? parts[2] : "", bytes);
    SYNTAXES.set(code.length > 1 ? withDigit(key, parseNumber(code[1], 10) as u32) : key, syntax);
  }
}

function defineAll(): void {
  const names = vectorMnemonics().keys();
  for (let i = 0; i < names.length; i++) defineVector(names[i].split(".")[0], vectorMnemonics().get(names[i]));
  defineFamilies();
  defineIntegers();
  defineFloats(2, "ss", 4);
  defineFloats(3, "sd", 8);
  define(VEX | inMap(1), "28:vmovaps:xz 10:vmovups:xz 11:vmovups:zx");
  define(VEX | inMap(1), "2e:vucomiss:xz", 4);
  define(VEX | inMap(1, 1), "2e:vucomisd:xz", 8);
  define(VEX | inMap(1, 2), "5a:vcvtss2sd:xyz", 4);
  define(VEX | inMap(1, 3), "5a:vcvtsd2ss:xyz", 8);
  define(VEX | inMap(3, 1), "0a:vroundss:xyzu", 4);
  define(VEX | inMap(3, 1), "0b:vroundsd:xyzu", 8);
}

function defineFamilies(): void {
  const arithmetic = ARITHMETIC.split(" ");
  const conditions = CONDITIONS.split(" ");
  for (let i: u32 = 0; i < 8; i++) {
    const name = arithmetic[i];
    define(8 * i, `0:${name}:bl 1:${name}:mr 2:${name}:lb 3:${name}:rm`);
    define(0, `80/${i}:${name}:bi 81/${i}:${name}:mI 83/${i}:${name}:mi`);
    define(i, "50:push:p 58:pop:p b8:mov:oL");
    define(WIDE | i, "b8:movabs:oL");
    define(inMap(1) | i, "c8:bswap:o");
  }
  for (let i: u32 = 0; i < 16; i++) {
    const condition = conditions[i];
    define(i, `70:j${condition}:j`);
    define(inMap(1) | i, `80:j${condition}:J 40:cmov${condition}:rm 90:set${condition}:b`);
  }
}

function defineIntegers(): void {
  define(0, "88:mov:bl 89:mov:mr 8b:mov:rm c6:mov:bi c7:mov:mI 63:movsxd:rd 8d:lea:ra 69:imul:rmI 6b:imul:rmi");
  define(0, "84:test:bl 85:test:mr f6/0:test:bu f7/0:test:mI f7/2:not:m f7/3:neg:m f7/4:mul:m f7/5:imul:m");
  define(0, "f7/6:div:m f7/7:idiv:m c1/4:shl:mu c1/5:shr:mu c1/7:sar:mu 99:cdq 90:nop cc:int3");
  define(0, "e8:call:J e9:jmp:J eb:jmp:j ff/2:call:q ff/4:jmp:q ff/6:push:q c3:ret c2:ret:k");
  define(WIDE, "99:cqo");
  define(inMap(0, 2), "a4:rep_movsb aa:rep_stosb");
  define(inMap(1), "b6:movzx:rb b7:movzx:rw be:movsx:rb bf:movsx:rw af:imul:rm ab:bts:mr 1f:nop:m");
  define(inMap(1), "05:syscall 0b:ud2 a2:cpuid 01/2:xgetbv:_ ae/2:ldmxcsr:d ae/3:stmxcsr:d");
  define(0, "86:xchg:bl 87:xchg:mr");
  define(inMap(1), "b0:cmpxchg:bl b1:cmpxchg:mr c0:xadd:bl c1:xadd:mr ae/6:mfence:_");
  define(inMap(1, 2), "b8:popcnt:rm bc:tzcnt:rm bd:lzcnt:rm");
  define(VEX | inMap(2), "f2:andn:rvm");
  define(VEX | inMap(2, 1), "f7:shlx:rmv");
  define(VEX | inMap(2, 2), "f7:sarx:rmv");
  define(VEX | inMap(2, 3), "f7:shrx:rmv");
  define(VEX | inMap(3, 3), "f0:rorx:rmu");
}

function defineFloats(prefix: u32, suffix: string, bytes: i32): void {
  const moves = "10:vmov*:xYz 11:vmov*:zYx 2a:vcvtsi2*:xym 2c:vcvtt*2si:rz c2:vcmp*:xyzu";
  const arithmetic = "51:vsqrt*:xyz 58:vadd*:xyz 59:vmul*:xyz 5c:vsub*:xyz 5d:vmin*:xyz 5e:vdiv*:xyz 5f:vmax*:xyz";
  define(VEX | inMap(1, prefix), `${moves} ${arithmetic}`.replaceAll("*", suffix), bytes);
}

function defineVector(name: string, mnemonic: Mnemonic): void {
  const form = mnemonic.form;
  const immediate = form & IMMEDIATE_8 ? "u" : "";
  const isFromGeneral = name.startsWith("vpinsr") || (name.startsWith("vmov") && (form & 0xff) === 0x6e);
  const source = isFromGeneral ? "e" : "z";
  let syntax = new Syntax(name, `xy${source}${immediate}`, mnemonic.detail);
  if (mnemonic.layout === Layout.Shift) {
    syntax = new Syntax(name, "yzu", 0);
  } else if (mnemonic.layout === Layout.Extract) {
    syntax = new Syntax(name, `ex${immediate}`, 1 << "bwdq".indexOf(name.slice(-1)));
  } else if (mnemonic.layout === Layout.Unary || mnemonic.layout === Layout.Test) {
    syntax = new Syntax(name, `${mnemonic.result === Type.I32 ? "r" : "x"}${source}${immediate}`, mnemonic.detail);
  }
  SYNTAXES.set(
    mnemonic.layout === Layout.Shift ? withDigit(form & IDENTITY, (form / DIGIT) & 7) : form & IDENTITY,
    syntax,
  );
}
