import { expect, test } from "vitest";
import { loadEncoder } from "../../support/encoder";
import { assemble, disassemble, requireLlvm } from "../../support/llvm";

const TRIPLE = "aarch64";
const ALL = "16b 8h 4s 2d";
const WIDE = "8h 4s 2d";

/**
 * Families, their arrangements, their operands in Apple's syntax, and an immediate. In the text `@` is the family with
 * its arrangement, `%` a lane's letter, and `$` the letter of a general register that holds a lane.
 */
const CASES: [families: string, arrangements: string, text: string, immediate?: number][] = [
  ["and bic orr eor bsl", "16b", "@ v1, v22, v13"],
  ["add sub sqadd uqadd sqsub uqsub sshl ushl cmeq cmtst cmgt cmge cmhi cmhs addp", ALL, "@ v1, v22, v13"],
  ["uzp1 uzp2 trn1 trn2 zip1 zip2", ALL, "@ v1, v22, v13"],
  ["mul urhadd smax umax smin umin umaxp", "16b 8h 4s", "@ v1, v22, v13"],
  ["sqrdmulh", "8h", "@ v1, v22, v13"],
  ["smull smull2 umull umull2 umlal", WIDE, "@ v1, v22, v13"],
  ["fadd fsub fmul fdiv fmax fmin fcmeq fcmge fcmgt fmla fmls", "4s 2d", "@ v1, v22, v13"],
  ["fabs fneg fsqrt frintn frintm frintp frintz fcvtzs fcvtzu scvtf ucvtf", "4s 2d", "@ v1, v22"],
  ["mvn cnt rev16", "16b", "@ v1, v22"],
  ["rev32 rev64 sqxtn2 sqxtun2", "16b 8h", "@ v1, v22"],
  ["abs neg", ALL, "@ v1, v22"],
  ["xtn sqxtn uqxtn sqxtun", "8b 4h 2s", "@ v1, v22"],
  ["saddlp uaddlp sadalp", WIDE, "@ v1, v22"],
  ["addv uminv", "16b 8h 4s", "@ %1, v22"],
  ["tbl tbx", "16b", "@ v1, {v22}, v13"],
  ["ext", "16b", "@ v1, v22, v13, #11", 11],
  ["shl sshr ushr", ALL, "@ v1, v22, #5", 5],
  ["sshll sshll2 ushll ushll2", WIDE, "@ v1, v22, #0"],
  ["dup", ALL, "@ v1, $22"],
  ["dup_lane", ALL, "@ v1, v22[1]", 1],
  ["dup_scalar", "4s 2d", "dup %1, v22.%[1]", 1],
  ["umov", "b h s d", "@ $1, v22[1]", 1],
  ["smov", "b h", "@ w1, v22[7]", 7],
  ["ins", ALL, "ins v1.%[1], $22", 1],
  ["ins_lane", "4s 2d", "ins v1.%[1], v22.%[0]", 1],
  ["fcvtn", "2s", "fcvtn v1.2s, v22.2d"],
  ["fcvtl", "2d", "fcvtl v1.2d, v22.2s"],
  ["fmov_single", "s", "fmov s1, s22"],
  ["fmov_double", "d", "fmov d1, d22"],
  ["cmp_zero", "d", "cmp x22, xzr"],
  ["cset_ne", "s", "cset w1, ne"],
];

test.skipIf(!requireLlvm())("every vector form is what LLVM assembles", async () => {
  const { call, callForString, encoded } = await loadEncoder(new URL("assembler.entry.ts", import.meta.url));
  const untested = new Set(callForString("listVectorFamilies").split(" "));
  const lines: string[] = [];
  const code = encoded(() => {
    for (const [families, arrangements, text, immediate = 0] of CASES) {
      for (const family of families.split(" ")) {
        untested.delete(family);
        for (const arrangement of arrangements.split(" ")) {
          const lane = arrangement.slice(-1);
          const line = text.replace("@", `${family.split("_")[0]}.${arrangement}`).replaceAll("%", lane);
          lines.push(line.replace("$", lane === "d" ? "x" : "w"));
          const form = call("formOfVector", `${family}.${arrangement}`, immediate);
          call("encode", form, 1, 22, text.includes("v13") ? 13 : 0);
        }
      }
    }
  });
  expect([...untested]).toEqual([]);
  expect(disassemble(TRIPLE, code)).toEqual(disassemble(TRIPLE, assemble(TRIPLE, lines)));
});
