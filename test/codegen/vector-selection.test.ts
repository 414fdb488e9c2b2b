// What selection makes of common vector patterns. vectors.test.ts checks that the results are right.

import { describe, expect, test } from "vitest";
import { buildExecutable, requireTool, run } from "../support";

const [A, B, ADDRESS] = [0, 1, 2].map((index) => `(local.get ${index})`);
const LOAD = `(v128.load ${ADDRESS})`;

function shuffle(lanes: number[], second = B): string {
  const size = 16 / lanes.length;
  const bytes = lanes.flatMap((lane) => Array.from({ length: size }, (_, byte) => lane * size + byte));
  return `(i8x16.shuffle ${bytes.join(" ")} ${A} ${second})`;
}

/** A name, a body, and its instructions for x64 and for arm64. */
const PATTERNS = [
  ["zip", shuffle([0, 8, 1, 9, 2, 10, 3, 11]), "vpunpcklwd", "zip1"],
  ["zip_swapped", shuffle([6, 2, 7, 3]), "vpunpckhdq", "zip2"],
  ["unzip", shuffle([1, 3, 5, 7]), "vshufps", "uzp2"],
  ["slide", shuffle([3, 4, 5, 6, 7, 8, 9, 10]), "vpalignr", "ext"],
  ["broadcast", shuffle([6, 6, 6, 6]), "vpshufd", "dup"],
  ["reverse", shuffle([1, 0, 3, 2]), "vpshufd", "rev64"],
  ["blend", shuffle([0, 5, 6, 3]), "vpblendd", "ldr tbl ldr tbx"],
  ["with_zeros", shuffle([2, 4, 0, 4], "(v128.const i64x2 0 0)"), "vpshufb", "ldr tbl"],
  ["shift", `(i32x4.shl ${A} (i32.const 35))`, "vpslld", "shl"],
  ["whole_load", `(i32x4.add ${LOAD} ${A})`, "vpaddd", "ldr add"],
  ["wider_load", `(i16x8.extend_low_i8x16_u ${LOAD})`, "vmovups vpmovzxbw", "ldr ushll"],
  ["narrower_load", `(i32x4.add ${A} (v128.load64_zero ${ADDRESS}))`, "vmovq vpaddd", "ldr fmov add"],
  ["load_splat", `(v128.load8_splat ${ADDRESS})`, "vpbroadcastb", "ldrb dup"],
  ["load_extend", `(v128.load16x4_s ${ADDRESS})`, "vpmovsxwd", "ldr sshll"],
  ["load_lane", `(v128.load32_lane 2 ${ADDRESS} ${A})`, "vinsertps", "ldr mov"],
  ["store_lane", `(v128.store16_lane 5 ${ADDRESS} ${A}) ${A}`, "vpextrw", "umov strh"],
];

describe.skipIf(!requireTool("llvm-objdump"))("vector selection", () => {
  test.each(["x64", "arm64"])("on %s matches shuffles, and fuses only loads of the right size", async (target) => {
    const signature = "(param v128 v128 i32) (result v128)";
    const module = `(module (memory 1) (global (mut i32) (i32.const 0))
      ${PATTERNS.map(([name, body]) => `(func $${name} (export "${name}") ${signature} ${body})`).join("")}
      (table funcref (elem ${PATTERNS.map(([name]) => `$${name}`).join(" ")}))
      (func (export "_start") (local v128)
        (drop (call_indirect ${signature} ${A} ${A} (global.get 0) (global.get 0)))))`;
    const path = await buildExecutable(module, ["--target", target, "-O1"]);
    for (const [name, , x64, arm64] of PATTERNS) {
      const listing = run("llvm-objdump", [`--disassemble-symbols=${name}`, "--no-show-raw-insn", path]).stdout;
      const mnemonics = [...listing.matchAll(/^ +\w+:\s+(\w+)/gm)].map(([, mnemonic]) => mnemonic);
      expect.soft(mnemonics.join(" ").split(/ retq?\b/)[0], name).toBe(target === "x64" ? x64 : arm64);
    }
  });
});
