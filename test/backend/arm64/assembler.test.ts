// Every form, immediate and addressing mode gives the bytes that LLVM's assembler gives.

import { beforeAll, describe, expect, test } from "vitest";
import { assemble, disassemble, requireLlvm } from "../../support";
import { combinations } from "../../support/combinations";
import { loadEncoder } from "../../support/encoder";

/** Assembly, and what has Gyre write the same. */
type Case = [string, () => void];

const TRIPLE = "aarch64";
/** By the letter of their registers: the graph's types. */
const TYPES = { w: 1, x: 2, s: 3, d: 4 };
const WIDTHS = { w: 32, x: 64 };
const GENERAL = ["w", "x"];
const FLOAT = ["s", "d"];
const REGISTERS = [
  [0, 1, 2],
  [30, 15, 16],
  [21, 30, 10],
  [10, 16, 29],
];
const CONDITIONS = "eq ne hs lo mi pl vs vc hi ls ge lt gt le".split(" ");
const EXTENSIONS = "uxtb uxth uxtw uxtx sxtb sxth sxtw".split(" ");
const ARITHMETIC = ["add", "adds", "sub", "subs"];
const LOGICAL = { and: "bic", orr: "orn", eor: "eon", ands: "bics" };
/** The form, the instruction up to its register's number, and the size. */
const STORES = [
  ["STRB", "strb w", 1],
  ["STRH", "strh w", 2],
  ["STR_W", "str w", 4],
  ["STR_X", "str x", 8],
  ["STR_S", "str s", 4],
  ["STR_D", "str d", 8],
  ["STR_Q", "str q", 16],
] as const;
const SIGNED_LOADS = [
  ["LDRSB_W", "ldrsb w", 1],
  ["LDRSB_X", "ldrsb x", 1],
  ["LDRSH_W", "ldrsh w", 2],
  ["LDRSH_X", "ldrsh x", 2],
  ["LDRSW", "ldrsw x", 4],
] as const;

describe.skipIf(!requireLlvm())("arm64's assembler", () => {
  let encoder: Awaited<ReturnType<typeof loadEncoder>>;
  beforeAll(async () => {
    encoder = await loadEncoder(new URL("assembler.entry.ts", import.meta.url));
  });
  const call = (name, ...args) => encoder.call(name, ...args);
  const form = (name) => encoder.constant(name.toUpperCase());
  const sized = (name, size) => call("sized", form(name), TYPES[size]);
  const scalar = (bits, size) => call("scalar", bits, TYPES[size]);
  const one = (text, bits, d = 0, n = 0, m = 0): Case => [text, () => call("encode", bits, d, n, m)];
  const calling = (text, name, ...args): Case => [text, () => call(name, ...args)];

  function check(cases: Case[]) {
    const code = encoder.encoded(() => {
      for (const [, write] of cases) write();
    });
    const expected = assemble(
      TRIPLE,
      cases.map(([text]) => text),
    );
    if (!code.equals(expected)) expect(disassemble(TRIPLE, code)).toEqual(disassemble(TRIPLE, expected));
    expect(code.length > 0 && code.equals(expected)).toBe(true);
  }

  test("integer instructions on registers", () => {
    const cases: Case[] = [];
    for (const [r, [d, n, m]] of combinations(GENERAL, REGISTERS)) {
      const add = (name, suffix, bits) =>
        cases.push(one(`${name} ${r}${d}, ${r}${n}, ${r}${m}${suffix}`, bits, d, n, m));
      for (const name of ["adc", "sbc", "udiv", "sdiv", "lslv", "lsrv", "asrv", "rorv"]) add(name, "", sized(name, r));
      for (const name of ["madd", "msub"]) add(name, `, ${r}${n}`, sized(name, r) | (n << 10));
      for (const name of r === "x" ? ["smulh", "umulh"] : []) add(name, "", form(name));
      if (r === "x") cases.push(one(`smaddl x${d}, w${n}, w${m}, x${n}`, form("smaddl") | (n << 10), d, n, m));
      cases.push(one(`rev ${r}${d}, ${r}${n}`, form(r === "x" ? "rev_64" : "rev_32"), d, n));
      for (const name of ["rbit", "clz"]) cases.push(one(`${name} ${r}${d}, ${r}${n}`, sized(name, r), d, n));
      for (const [name, [code, condition]] of combinations(["csel", "csinc"], [...CONDITIONS.entries()])) {
        add(name, `, ${condition}`, call("conditional", sized(name, r), code));
      }
      for (const [[shift, word], count] of combinations(
        [...["lsl", "lsr", "asr", "ror"].entries()],
        [0, 1, WIDTHS[r] - 1],
      )) {
        const shifted = (name, bits) => add(name, `, ${word} #${count}`, call("shifted", bits, shift, count));
        for (const name of word === "ror" ? [] : ARITHMETIC) shifted(name, sized(name, r));
        for (const [name, complemented] of Object.entries(LOGICAL)) {
          shifted(name, sized(name, r));
          shifted(complemented, sized(name, r) | form("COMPLEMENTED"));
        }
      }
      for (const [name, [code, word], count] of combinations(ARITHMETIC, [...EXTENSIONS.entries()], [0, 4])) {
        const text = `${name} ${r}${d}, ${r}${n}, ${word === "uxtx" ? r : "w"}${m}, ${word} #${count}`;
        cases.push(one(text, call("extended", sized(name, r), code, count), d, n, m));
      }
      for (const [name, rotation, top] of combinations(
        ["sbfm", "ubfm"],
        [0, 5, WIDTHS[r] - 1],
        [0, 7, WIDTHS[r] - 1],
      )) {
        const bits = call("bitField", form(name), TYPES[r], rotation, top);
        cases.push(one(`${name} ${r}${d}, ${r}${n}, #${rotation}, #${top}`, bits, d, n));
      }
      add("extr", `, #${WIDTHS[r] - 3}`, call("bitField", form("extr"), TYPES[r], 0, WIDTHS[r] - 3));
      add("sub", "", sized("add", r) ^ form("OPPOSITE"));
    }
    check(cases);
  });

  test("float and vector instructions", () => {
    const cases: Case[] = [];
    for (const [f, [d, n, m]] of combinations(FLOAT, [...REGISTERS, [31, 31, 31]])) {
      const of = (name) => scalar(form(name), f);
      for (const name of ["fmul", "fdiv", "fadd", "fsub", "fmax", "fmin"]) {
        cases.push(one(`${name} ${f}${d}, ${f}${n}, ${f}${m}`, of(name), d, n, m));
      }
      for (const name of ["fabs", "fneg", "fsqrt", "frintn", "frintp", "frintm", "frintz"]) {
        cases.push(one(`${name} ${f}${d}, ${f}${n}`, of(name), d, n));
      }
      for (const [r, signed] of combinations(GENERAL, ["s", "u"])) {
        cases.push(one(`${signed}cvtf ${f}${d}, ${r}7`, scalar(sized(`${signed}cvtf`, r), f), d, 7));
        cases.push(one(`fcvtz${signed} ${r}7, ${f}${n}`, scalar(sized(`fcvtz${signed}`, r), f), 7, n));
      }
      const r = f === "s" ? "w" : "x";
      cases.push(
        one(`fmov ${r}9, ${f}${n}`, scalar(sized("FMOV_TO_GENERAL", r), f), 9, n),
        one(`fmov ${f}${d}, ${r}9`, scalar(sized("FMOV_FROM_GENERAL", r), f), d, 9),
        one(`fcmp ${f}${n}, ${f}${m}`, of("fcmp"), 0, n, m),
        one(`fcmp ${f}${n}, #0.0`, of("FCMP_ZERO"), 0, n),
        one(`fcsel ${f}${d}, ${f}${n}, ${f}${m}, ls`, call("conditional", of("fcsel"), 9), d, n, m),
        one(`fcvt d${d}, s${n}`, form("FCVT_TO_DOUBLE"), d, n),
        one(`fcvt s${d}, d${n}`, form("FCVT_TO_SINGLE"), d, n),
        one(`fmov ${f}${d}, #2.0`, of("FMOV_IMMEDIATE"), d),
        one(`orr v${d}.16b, v${n}.16b, v${m}.16b`, form("ORR_16B"), d, n, m),
        one(`movi v${d}.2d, #0`, form("MOVI_ZERO"), d),
        one(`movi v${d}.16b, #0xa7`, call("fillingWith", 0xa7), d),
        one(`dup v${d}.16b, w3`, form("DUP_16B"), d, 3),
        one(`cnt v${d}.8b, v${n}.8b`, form("CNT_8B"), d, n),
        one(`addv b${d}, v${n}.8b`, form("ADDV_8B"), d, n),
      );
      for (const name of ["ushr", "sli"]) {
        cases.push(one(`${name} v${d}.2s, v${n}.2s, #31`, form(`${name}_31`), d, n));
        cases.push(one(`${name} d${d}, d${n}, #63`, form(`${name}_63`), d, n));
      }
    }
    check(cases);
  });

  test("every logical immediate, and no neighbour that is none", () => {
    const cases: Case[] = [];
    for (const r of GENERAL) {
      const values = new Set<bigint>();
      for (let size = 2; size <= WIDTHS[r]; size *= 2) {
        for (let ones = 1; ones < size; ones++) {
          const element = "1".repeat(ones).padStart(size, "0");
          for (let i = 0; i < size; i++) {
            values.add(BigInt(`0b${(element.slice(i) + element.slice(0, i)).repeat(WIDTHS[r] / size)}`));
          }
        }
      }
      const immediate = (name, value) => call("withLogicalImmediate", sized(name, r), value);
      for (const [i, value] of [...values].entries()) {
        const name = Object.keys(LOGICAL)[i % 4];
        cases.push(one(`${name} ${r}3, ${r}4, #${value}`, immediate(name, value), 3, 4));
      }
      const neighbours = [...values].flatMap((value) => [0n, 9n, 31n].map((bit) => value ^ (1n << bit)));
      expect(neighbours.filter((value) => values.has(value) !== (immediate("and", value) !== 0))).toEqual([]);
    }
    check(cases);
  });

  test("every float immediate, and no neighbour that is none", () => {
    const cases: Case[] = [];
    const sixteen = [...Array(16).keys()];
    for (const [f, sign, exponent, fraction] of combinations(FLOAT, [1, -1], sixteen, sixteen)) {
      const value = sign * (1 + fraction / 16) * 2 ** (exponent - 7);
      const bits =
        f === "s"
          ? BigInt(new Int32Array(Float32Array.of(value).buffer)[0])
          : new BigInt64Array(Float64Array.of(value).buffer)[0];
      const immediate = call("floatImmediate", TYPES[f], bits);
      expect(call("floatImmediate", TYPES[f], bits | (f === "s" ? 1n << 18n : 1n << 47n))).toBe(0);
      if (exponent >= 4 && exponent < 12) cases.push(one(`fmov ${f}5, #${value.toFixed(8)}`, immediate, 5));
      else expect(immediate).toBe(0);
    }
    check(cases);
  });

  test("constants and additions take the fewest instructions", () => {
    const move = (bits, text) => calling(text, "moveImmediate", 3, bits);
    const add = (value, text) => calling(text, "addImmediate", form("add") | form("WIDE"), 31, 31, value);
    check([
      ...["movn", "movz", "movk"].map((name) => one(`${name} w30, #0`, form(name), 30)),
      move(0n, "movz w3, #0"),
      move(0x7000_0000n, "movz w3, #0x7000, lsl #16"),
      move(0xffff_ffffn, "movn w3, #0"),
      move(0x1234_ffffn, "movn w3, #0xedcb, lsl #16"),
      move(0x1234_5678n, "movz w3, #0x5678; movk w3, #0x1234, lsl #16"),
      move(0x00ff_00ffn, "orr w3, wzr, #0x00ff00ff"),
      move(-1n, "movn x3, #0"),
      move(-0x1234_5679n, "movn x3, #0x5678; movk x3, #0xedcb, lsl #16"),
      move(0x5555_5555_5555_5555n, "orr x3, xzr, #0x5555555555555555"),
      move(0x8001_0000_0002_0000n, "movz x3, #2, lsl #16; movk x3, #0x8001, lsl #48"),
      move(0x4_0003_0002_0001n, "movz x3, #1; movk x3, #2, lsl #16; movk x3, #3, lsl #32; movk x3, #4, lsl #48"),
      add(4095n, "add sp, sp, #4095"),
      add(-4096n, "sub sp, sp, #1, lsl #12"),
      add(0xff_ffffn, "add sp, sp, #4095, lsl #12; add sp, sp, #4095"),
      add(-4097n, "sub sp, sp, #1, lsl #12; sub sp, sp, #1"),
      add(-0x100_0000n, "orr x16, xzr, #-0x1000000; add sp, sp, x16"),
      calling("cmp w4, #4095", "compareImmediate", 4, 4095),
      calling("cmn w4, #7", "compareImmediate", 4, -7),
      calling("movz w16, #4097; cmp w4, w16", "compareImmediate", 4, 4097),
    ]);
  });

  test("loads and stores in every addressing mode", () => {
    const accesses = [
      ...[...STORES, ...SIGNED_LOADS].map(([name, text, size]) => [form(name), text, size]),
      ...STORES.map(([name, text, size]) => [form(name) | form("LOAD"), text.replace("st", "ld"), size]),
    ];
    const cases: Case[] = [];
    for (const [[bits, text, size], [t, n]] of combinations(accesses, [
      [0, 31],
      [30, 28],
    ])) {
      const base = n === 31 ? "sp" : `x${n}`;
      const at = (offset, assembly) => cases.push(calling(assembly, "access", bits, t, n, BigInt(offset), 16));
      for (const offset of [0, 1, 255, -1, -256, 4095 * size]) at(offset, `${text}${t}, [${base}, #${offset}]`);
      at(0x12_3010, `add x16, ${base}, #0x123, lsl #12; ${text}${t}, [x16, #16]`);
      at(0xffff_fffe, `movn w16, #1; ${text}${t}, [${base}, x16]`);
      at(-257, `movn x16, #256; ${text}${t}, [${base}, x16]`);
      for (const [extension, isScaled] of combinations([2, 3], [false, true])) {
        const scale = isScaled ? ` #${Math.log2(size)}` : "";
        const index = extension === 2 ? `w21, uxtw${scale}` : `x21${scale && `, lsl${scale}`}`;
        cases.push(calling(`${text}${t}, [${base}, ${index}]`, "accessIndexed", bits, t, n, 21, extension, isScaled));
      }
    }
    for (const [r, name, units] of combinations(["x", "d", "q"], ["stp", "ldp"], [-64, 1, 63])) {
      const offset = units * (r === "q" ? 16 : 8);
      const bits = form(`stp_${r}`) | (name === "ldp" ? form("LOAD") : 0);
      for (const [i, address] of [`[sp], #${offset}`, `[sp, #${offset}]`, `[sp, #${offset}]!`].entries()) {
        cases.push(calling(`${name} ${r}19, ${r}30, ${address}`, "accessPair", bits, 19, 30, 31, offset, i + 1));
      }
    }
    check(cases);
  });

  test("atomic accesses of every size", () => {
    const cases = [one("dmb ish", form("DMB_ISH"))];
    const sizes = [
      ["b w", 1],
      ["h w", 2],
      [" w", 4],
      [" x", 8],
    ];
    for (const [[suffix, bytes], [d, n, m]] of combinations(sizes, REGISTERS)) {
      const of = (name) => call("ofSize", form(name), bytes);
      for (const name of ["ldar", "stlr", "ldaxr"]) cases.push(one(`${name}${suffix}${d}, [x${n}]`, of(name), d, n));
      cases.push(one(`stlxr${suffix.replace(" ", ` w${m}, `)}${d}, [x${n}]`, of("stlxr"), d, n, m));
    }
    check(cases);
  });

  test("calls, returns, traps and padding", () => {
    check([
      one("br x17", form("br"), 0, 17),
      one("blr x8", form("blr"), 0, 8),
      one("ret", form("ret")),
      one("svc #0", form("svc")),
      one("udf #9", form("udf") | 9),
      calling("nop; nop; nop", "align", 16),
      calling("", "align", 16),
      one("bl .", form("bl")),
      calling("bl .", "call", 0),
      one("adrp x0, #0", form("adrp")),
      calling("adrp x5, #0; add x5, x5, #0", "loadAddress", 5, 0),
    ]);
  });

  /** An instruction that refers to a label `gap` bytes behind its own end, or before its start. */
  function spanning(bits: number, gap: number, text: string): Case {
    const fill = `.fill ${Math.abs(gap) / 4}, 4, 0xd503201f`;
    const nop = form("nop");
    const write = () => {
      const label = call("newLabel");
      if (gap < 0) call("bind", label);
      else call("reach", bits, label);
      for (let i = 0; i < Math.abs(gap); i += 4) encoder.call("plain", nop);
      if (gap < 0) call("reach", bits, label);
      else call("bind", label);
    };
    return [gap < 0 ? `1: ${fill}; ${text.replace("@", "1b")}` : `${text.replace("@", "1f")}; ${fill}; 1:`, write];
  }

  test("a branch is one instruction as far as that reaches, and two beyond", () => {
    const branches = [
      [form("B_CONDITION") | 11, "b.lt", "b.ge", 1 << 20],
      [sized("cbnz", "x") | 5, "cbnz x5,", "cbz x5,", 1 << 20],
      [call("inverted", form("cbnz") | 5), "cbz w5,", "cbnz w5,", 1 << 20],
      [form("tbnz") | 5, "tbnz w5, #0,", "tbz w5, #0,", 1 << 15],
      [call("inverted", call("testingBit", 45) | 5), "tbz x5, #45,", "tbnz x5, #45,", 1 << 15],
    ] as const;
    check([
      ...CONDITIONS.map((name, code) => spanning(form("B_CONDITION") | code, 8, `b.${name} @`)),
      ...[0, -4, 1 << 21, -(1 << 21)].map((gap) => spanning(form("b"), gap, "b @")),
      ...branches.flatMap(([bits, near, opposite, reach]) => [
        ...[reach - 8, -reach].map((gap) => spanning(bits, gap, `${near} @`)),
        ...[reach - 4, -reach - 4].map((gap) => spanning(bits, gap, `${opposite} .+8; b @`)),
      ]),
    ]);
  });

  test("addresses and literals are reached at any distance", () => {
    const far = (low, r) => `adr x17, .; movz w16, #${low}; movk w16, #0x10, lsl #16; add ${r}, x17, w16, sxtw`;
    check([
      spanning(form("adr") | 5, (1 << 20) - 8, "adr x5, @"),
      spanning(form("adr") | 5, -8, "adr x5, @"),
      spanning(form("adr") | 5, 1 << 20, far(16, "x5")),
      spanning(form("LDR_D_LITERAL") | 9, (1 << 20) - 8, "ldr d9, @"),
      spanning(form("LDR_D_LITERAL") | 9, 1 << 20, `${far(20, "x17")}; ldr d9, [x17]`),
      spanning(form("LDR_Q_LITERAL") | 9, (1 << 20) - 8, "ldr q9, @"),
      spanning(form("LDR_Q_LITERAL") | 9, 1 << 20, `${far(20, "x17")}; ldr q9, [x17]`),
    ]);
  });

  test("the tests above leave out no form", () => expect([...encoder.unusedConstants]).toEqual([]));
});
