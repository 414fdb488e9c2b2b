// Every form means what LLVM's assembler makes of its text. Many instructions have several encodings, so the two
// results are compared after disassembly.

import { beforeAll, describe, expect, test } from "vitest";
import { assemble, disassemble, requireLlvm } from "../../support";
import { combinations } from "../../support/combinations";
import { loadEncoder } from "../../support/encoder";

/** Assembly, and what has Gyre write the same. */
type Case = [string, () => void];

const TRIPLE = "x86_64";
const [I32, I64, F32, F64] = [1, 2, 3, 4];
const RSP = 4;
const ALL = [...Array(16).keys()];
const CONDITIONS = "o no b ae e ne be a s ns p np l ge le g".split(" ");
const [EQUAL_AND_ORDERED, NOT_EQUAL_OR_UNORDERED, ALWAYS] = [16, 17, 18];
const POINTERS = { 8: "byte", 16: "word", 32: "dword", 64: "qword", 128: "xmmword" };
/** What forms are made of. */
const FIELDS = /_SHIFT$|^(VEX|DIGIT|P66)$|^(BYTE|IMMEDIATE)_/;

function general(number: number, bits: number): string {
  if (number >= 8) return `r${number}${{ 8: "b", 16: "w", 32: "d", 64: "" }[bits]}`;
  const word = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"][number];
  return { 8: `${word.replace("x", "")}l`, 16: word, 32: `e${word}`, 64: `r${word}` }[bits];
}

describe.skipIf(!requireLlvm())("x64's assembler", () => {
  let encoder: Awaited<ReturnType<typeof loadEncoder>>;
  beforeAll(async () => {
    encoder = await loadEncoder(new URL("assembler.entry.ts", import.meta.url));
  });
  const call = (name, ...args) => encoder.call(name, ...args);
  const form = (name) => encoder.constant(name.toUpperCase());
  const calling = (text, name, ...args): Case => [text, () => call(name, ...args)];
  const inSegment = (place) => place | BigInt(form("IN_SEGMENT"));

  function encodeBoth(cases: Case[]): Buffer[] {
    const code = encoder.encoded(() => {
      for (const [, write] of cases) write();
    });
    expect(code.length).toBeGreaterThan(0);
    return [code, assemble(TRIPLE, [".intel_syntax noprefix", ...cases.map(([text]) => text)])];
  }

  function check(cases: Case[]) {
    const [actual, expected] = encodeBoth(cases).map((code) => disassemble(TRIPLE, code));
    const first = Math.max(
      0,
      expected.findIndex((line, i) => line !== actual[i]),
    );
    expect(actual.slice(first, first + 5)).toEqual(expected.slice(first, first + 5));
    expect(actual.length).toBe(expected.length);
  }

  /**
   * A form with many registers and addresses. In the template, `R32` is the register, `V32` VEX's extra one and `M32`
   * the r/m, each with its bits; an `X` behind the letter makes a vector register, and `A32` is an r/m in memory.
   */
  function variants(bits: number, template: string, immediate = 0): Case[] {
    const addresses = [
      [call("at", 0, 0), "[rax]"],
      [call("indexed", call("at", 13, -8), 9, 2), "[r13 + 4*r9 - 8]"],
      [inSegment(call("indexed", call("at", 6, 4096), 12, 0)), "gs:[esi + r12d + 4096]"],
    ];
    const places = [...(/\bA\d/.test(template) ? [] : ALL.map((number) => [BigInt(number), ""])), ...addresses];
    return combinations(/\bRX?\d/.test(template) ? [0, 3, 4, 7, 8, 15] : [0], places).map(
      ([register, [place, address]]) => {
        const extra = /\bVX?\d/.test(template) ? (register * 3 + 1) % 16 : 0;
        const text = template.replace(/\b([RVMA])(X?)(\d+)/g, (_, role, isVector, width) => {
          if (address && "MA".includes(role)) return `${POINTERS[width]} ptr ${address}`;
          const number = { R: register, V: extra, M: Number(place) }[role];
          return isVector ? `xmm${number}` : general(number, width);
        });
        return calling(text.replace("#", `${immediate}`), "encode", bits, register, place, extra, immediate);
      },
    );
  }

  /** Both widths of a form; `?` in the template is the width. */
  const bothWidths = (bits, template, immediate = 0) =>
    [I32, I64].flatMap((type) => variants(call("sized", bits, type), template.replaceAll("?", type * 32), immediate));

  test("moves and extensions", () => {
    check([
      ...bothWidths(form("mov"), "mov R?, M?"),
      ...bothWidths(form("mov_store"), "mov M?, R?"),
      ...bothWidths(form("mov_immediate"), "mov M?, #", 0x1234_5678),
      ...[8, 16].flatMap((bits) => [
        ...variants(form(`mov_store_${bits}`), `mov M${bits}, R${bits}`),
        ...variants(form(`mov_immediate_${bits}`), `mov M${bits}, #`, 100),
        ...bothWidths(form(`movzx_${bits}`), `movzx R?, M${bits}`),
        ...bothWidths(form(`movsx_${bits}`), `movsx R?, M${bits}`),
      ]),
      ...variants(form("movsxd"), "movsxd R64, M32"),
      ...bothWidths(form("lea"), "lea R?, A?"),
      ...CONDITIONS.flatMap((name, code) => [
        ...bothWidths(form("cmov") | code, `cmov${name} R?, M?`),
        ...variants(form("set") | code, `set${name} M8`),
      ]),
    ]);
  });

  test("integer arithmetic", () => {
    const unary = { not: "not", neg: "neg", mul_wide: "mul", imul_wide: "imul", div: "div", idiv: "idiv" };
    const immediates = [127, 128, -128, -129];
    check([
      ...["add", "or", "adc", "sbb", "and", "sub", "xor", "cmp"].flatMap((name) => [
        ...bothWidths(form(name), `${name} R?, M?`),
        ...bothWidths(call("toMemory", form(name)), `${name} M?, R?`),
        ...immediates.flatMap((value) => bothWidths(call("withImmediate", form(name)), `${name} M?, #`, value)),
        ...variants(call("onBytes", call("toMemory", form(name))), `${name} M8, R8`),
        ...variants(call("onBytes", call("withImmediate", form(name))), `${name} M8, #`, 100),
      ]),
      ...bothWidths(form("test"), "test M?, R?"),
      ...bothWidths(form("test_immediate"), "test M?, #", 5),
      ...variants(call("onBytes", form("test_immediate")), "test M8, #", 5),
      ...Object.entries(unary).flatMap(([name, text]) => bothWidths(form(name), `${text} M?`)),
      ...bothWidths(form("bts"), "bts M?, R?"),
      ...["imul", "lzcnt", "tzcnt", "popcnt"].flatMap((name) => bothWidths(form(name), `${name} R?, M?`)),
      ...immediates.flatMap((value) => bothWidths(form("imul_immediate"), "imul R?, M?, #", value)),
      ...["shl", "shr", "sar"].flatMap((name) => [
        ...bothWidths(form(name), `${name} M?, #`, 31),
        ...bothWidths(form(`${name}x`), `${name}x R?, M?, V?`),
      ]),
      ...bothWidths(form("rorx"), "rorx R?, M?, #", 7),
      ...bothWidths(form("andn"), "andn R?, V?, M?"),
      ...["call", "jmp"].flatMap((name) => variants(form(`${name}_indirect`), `${name} M64`)),
      ...["ldmxcsr", "stmxcsr"].flatMap((name) => variants(form(name), `${name} A32`)),
    ]);
  });

  test("atomic instructions, to the byte", () => {
    const forms = { xchg: form("xchg"), "lock xadd": form("xadd"), "lock cmpxchg": form("cmpxchg") };
    for (const name of ["add", "and", "or", "xor"]) forms[`lock ${name}`] = call("toMemory", form(name));
    const cases = combinations(Object.keys(forms), [8, 16, 32, 64], [0, 6, 11], [0, 13]).map(
      ([name, bits, register, base]) => {
        const text = `${name} ${POINTERS[bits]} ptr [${general(base, 64)} + 8], ${general(register, bits)}`;
        const operands = [call("ofWidth", forms[name], bits / 8), register, call("at", base, 8)];
        return name === "xchg"
          ? calling(text, "encode", ...operands, 0, 0)
          : calling(text, "encodeLocked", ...operands);
      },
    );
    const [code, expected] = encodeBoth(cases);
    expect(code.toString("hex")).toBe(expected.toString("hex"));
  });

  test("float instructions", () => {
    const scalars = ([type, letter, bits]) => {
      const scalar = (name) => call("scalar", form(name), type);
      return [
        ...["vsqrts", "vadds", "vmuls", "vsubs", "vmins", "vdivs", "vmaxs"].flatMap((name) =>
          variants(scalar(name), `${name}${letter} RX128, VX128, MX${bits}`),
        ),
        ...variants(scalar("vmovs"), `vmovs${letter} RX128, A${bits}`),
        ...variants(scalar("vmovs_store"), `vmovs${letter} A${bits}, RX128`),
        ...bothWidths(scalar("vcvtsi2s"), `vcvtsi2s${letter} RX128, VX128, M?`),
        ...bothWidths(scalar("vcvtts2si"), `vcvtts${letter}2si R?, MX${bits}`),
        ...variants(scalar("vcvts2s"), `vcvts${letter}2s${letter === "s" ? "d" : "s"} RX128, VX128, MX${bits}`),
        ...variants(scalar("vcmps"), `vcmps${letter} RX128, VX128, MX${bits}, #`, 4),
        ...variants(form(`vucomis${letter}`), `vucomis${letter} RX128, MX${bits}`),
        ...variants(form(`vrounds${letter}`), `vrounds${letter} RX128, VX128, MX${bits}, #`, 9),
      ];
    };
    check([
      ...scalars([F32, "s", 32]),
      ...scalars([F64, "d", 64]),
      ...["vmovaps", "vmovups"].flatMap((name) => variants(form(name), `${name} RX128, MX128`)),
      ...variants(form("vmovups_store"), "vmovups MX128, RX128"),
      ...["vandps", "vorps", "vxorps"].flatMap((name) => variants(form(name), `${name} RX128, VX128, MX128`)),
      ...variants(form("vmovd"), "vmovd RX128, M32"),
      ...variants(form("vmovd") | form("wide"), "vmovq RX128, M64"),
      ...variants(form("vmovd_store"), "vmovd M32, RX128"),
      ...variants(form("vmovd_store") | form("wide"), "vmovq M64, RX128"),
    ]);
  });

  test("every base, index, scale and size of displacement, in and out of the gs segment", () => {
    const indices = [
      null,
      ...combinations(
        ALL.filter((number) => number !== RSP),
        [0, 1, 2, 3],
      ),
    ];
    const cases: Case[] = [];
    for (const [bits, base, index, offset] of combinations([64, 32], [null, ...ALL], indices, [0, 127, -128, 128])) {
      // Without a register, text cannot ask for 32-bit addressing. With an unscaled index alone, it makes that the base.
      if (base === null && (index ? index[1] === 0 : bits === 32)) continue;
      let place = base === null ? call("absolute", offset) : call("at", base, offset);
      if (index) place = call("indexed", place, ...index);
      if (bits === 32) place = inSegment(place);
      const terms = [base !== null && general(base, bits), index && `${1 << index[1]}*${general(index[0], bits)}`];
      const address = `${bits === 32 ? "gs:" : ""}[${[...terms.filter(Boolean), offset].join(" + ")}]`;
      cases.push(calling(`mov ecx, dword ptr ${address}`, "encode", form("mov"), 1, place, 0, 0));
      cases.push(calling(`vmovups xmm1, xmmword ptr ${address}`, "encode", form("vmovups"), 1, place, 0, 0));
    }
    const [code, expected] = encodeBoth(cases);
    check(cases);
    expect(code.length).toBe(expected.length);
  });

  test("instructions without a ModRM byte", () => {
    check([
      ...ALL.flatMap((number) => [
        calling(`push ${general(number, 64)}`, "push", number),
        calling(`pop ${general(number, 64)}`, "pop", number),
        calling(`mov ${general(number, 32)}, 0xffffffff`, "moveImmediate", number, 0xffff_ffffn),
        calling(`mov ${general(number, 64)}, -1`, "moveImmediate", number, -1n),
        calling(`movabs ${general(number, 64)}, 0x100000000`, "moveImmediate", number, 1n << 32n),
        calling(`bswap ${general(number, 32)}`, "swapBytes", number, 0),
        calling(`bswap ${general(number, 64)}`, "swapBytes", number, 1),
        calling(`lea ${general(number, 64)}, [rip]`, "loadAddress", number, 0),
      ]),
      calling("ret", "returnPopping", 0),
      calling("ret 8000", "returnPopping", 8000),
      calling("call 1f; 1:", "call", 0),
      calling("ud2", "plain", 0x0b0f),
    ]);
  });

  /** What `refer` writes, with a label `gap` bytes behind its end, or before its start. */
  function spanning(gap: number, text: string, refer: (label: number) => void): Case {
    const fill = `.fill ${Math.abs(gap)}, 1, 0x90`;
    const write = () => {
      const label = call("newLabel");
      if (gap < 0) call("bind", label);
      else refer(label);
      for (let i = 0; i < Math.abs(gap); i++) call("plain", 0x90);
      if (gap < 0) refer(label);
      else call("bind", label);
    };
    const placed = text.replaceAll("@", gap < 0 ? "9b" : "9f");
    return [gap < 0 ? `9: ${fill}; ${placed}` : `${placed}; ${fill}; 9:`, write];
  }

  test("jumps are short exactly where they reach, and literals are found from the instruction's end", () => {
    const jumps = [
      ...CONDITIONS.map((name, code) => [code, `j${name} @`]),
      [EQUAL_AND_ORDERED, "jp 8f; je @; 8:"],
      [NOT_EQUAL_OR_UNORDERED, "jne @; jp @"],
      [ALWAYS, "jmp @"],
    ];
    const gaps = [0, 125, 126, 127, 128, 1000, -1, -124, -125, -126, -127, -1000];
    const load = (label) => call("encode", form("mov"), 9, call("atLabel", label), 0, 0);
    const [code, expected] = encodeBoth([
      ...combinations(jumps, gaps).map(([[code, text], gap]) =>
        spanning(gap, text, (label) => call("jump", code, label)),
      ),
      ...gaps.map((gap) => spanning(gap, "mov r9d, dword ptr [rip + @]", load)),
    ]);
    expect(code.toString("hex")).toBe(expected.toString("hex"));
  });

  test.for(ALL)("padding after %i bytes is at most two instructions that do nothing", (used) => {
    const code = encoder.encoded(() => {
      for (let i = 0; i < used; i++) call("push", 0);
      call("align", 16);
      call("returnPopping", 0);
    });
    expect(code.length).toBe(used === 0 ? 1 : 17);
    expect(disassemble(TRIPLE, code.subarray(used)).join(";")).toMatch(/^(nop[^;]*;){0,2}retq$/);
  });

  test("the tests above leave out no form", () => {
    expect([...encoder.unusedConstants].filter((name) => !FIELDS.test(name))).toEqual([]);
  });
});
