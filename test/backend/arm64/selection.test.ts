// What selection makes of common patterns. The tests of test/codegen check that the results are right.

import { describe, expect, test } from "vitest";
import { buildExecutable, requireTool, run } from "../../support";

const [A, B, C] = [0, 1, 2].map((index) => `(local.get ${index})`);
const unless = (condition) => `(if ${condition} (then (i32.store ${B} ${C}))) ${B}`;

/** A name, a body that takes three i32 and gives one, and its instructions. */
const PATTERNS: [string, string, RegExp][] = [
  ["shifted", `(i32.add ${A} (i32.shl ${B} (i32.const 3)))`, /^add w0, w0, w1, lsl #3;ret/],
  ["extended", `(i32.sub ${A} (i32.extend8_s ${B}))`, /^sub w0, w0, w1, sxtb;ret/],
  ["mask", `(i32.and ${A} (i32.const 0xff00ff00))`, /^and w0, w0, #0xff00ff00;ret/],
  ["bic", `(i32.and ${A} (i32.xor ${B} (i32.const -1)))`, /^bic w0, w0, w1;ret/],
  ["madd", `(i32.add ${C} (i32.mul ${A} ${B}))`, /^madd w0, w[01], w[01], w2;ret/],
  ["msub", `(i32.sub ${C} (i32.mul ${A} ${B}))`, /^msub w0, w[01], w[01], w2;ret/],
  ["ubfx", `(i32.and (i32.shr_u ${A} (i32.const 5)) (i32.const 7))`, /^ubfx w0, w0, #5, #3;ret/],
  ["csel", `(select ${A} (i32.const 0) (i32.lt_s ${B} ${C}))`, /^cmp w1, w2;csel w0, w0, wzr, lt;ret/],
  ["cbz", unless(A), /\bcbn?z w\d, /],
  ["tbz", unless(`(i32.and ${A} (i32.const 16))`), /\btbn?z w\d, #4, /],
  ["indexed", `(i32.load ${A})`, /^ldr w0, \[x28, x0\];ret/],
  ["fields", `(i32.xor (i32.load offset=4 ${A}) (i32.load offset=8 ${A}))`, /^add x17, x28, x0;ldr [^;]*#4\];ldr /],
  ["global", `(global.set 0 ${A}) ${A}`, /^str w0, \[x27, #\d+\];ret/],
  [
    "hoisted",
    `(loop (br_if 0 (i32.gt_u (local.tee 0 (i32.mul ${A} (i32.const 0x12345679))) ${B}))) ${A}`,
    /movk (w\d+), #4660, lsl #16;(nop;)*mul w0, w0, \1;cmp w0, w1;b\./,
  ],
];

describe.skipIf(!requireTool("llvm-objdump"))("arm64's selection", () => {
  test("folds operands, tests and addresses", async () => {
    const module = `(module (memory 1) (global (mut i32) (i32.const 0))
      ${PATTERNS.map(([name, body]) => `(func $${name} (export "${name}") (param i32 i32 i32) (result i32) ${body})`).join("")}
      (table funcref (elem ${PATTERNS.map(([name]) => `$${name}`).join(" ")}))
      (func (export "_start") (drop (call_indirect (param i32 i32 i32) (result i32) ${"(global.get 0)".repeat(4)}))))`;
    const path = await buildExecutable(module, ["--target", "arm64", "-O1"]);
    for (const [name, , expected] of PATTERNS) {
      const listing = run("llvm-objdump", [`--disassemble-symbols=${name}`, "--no-show-raw-insn", path]).stdout;
      const instructions = [...listing.matchAll(/^ +\w+:\s+(.*)$/gm)].map(([, text]) => text.replace(/\s+/g, " "));
      expect.soft(instructions.join(";"), name).toMatch(expected);
    }
  });
});
