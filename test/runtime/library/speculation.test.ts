// A processor that runs past a check must compute no address from the index that failed it. The specification's tests
// show that confined code is still right; these, that it is confined.

import { describe, expect, test } from "vitest";
import { importBuilt, runWast, TARGETS, watToWasm } from "../../support";

const load = (offset: number) => `(drop (i32.load offset=${offset} (local.get 0)))`;
const CASES = "(block (block (block (block (block (block (br_table 0 1 2 3 4 5 (local.get 0)))";
const SWITCH = CASES + [1, 2, 3, 4, 5].map((n) => `(global.set 0 (i32.const ${n})) (return))`).join("");

async function conditionalMoves(target: string, declarations: string, parameter: string, body: string, options = {}) {
  const { compile } = await importBuilt();
  const module = await watToWasm(`(module ${declarations} (func $subject (export "f") (param ${parameter}) ${body}))`);
  const listing = Buffer.from(await compile(module, { target, emit: "asm", ...options })).toString();
  const [code] = /^subject\.\d+:\n.*?\n\n/ms.exec(listing);
  return code.match(/^ +(cmov\w+|csel) /gm)?.length ?? 0;
}

describe.each(["x64", "arm64"])("on %s", (target) => {
  test.for([
    ["an index that the reservation covers", 0, "(memory 1)", "i32", load(1 << 20), {}],
    ["an offset past the guard", 1, "(memory 1)", "i32", load(32 << 20), {}],
    ["two fields in a compact memory", 1, "(memory 1)", "i32", load(0) + load(8), { compactMemories: true }],
    ["a 64-bit index", 1, "(memory i64 1)", "i64", load(0), {}],
    ["a 64-bit index with guard regions", 1, "(memory i64 1)", "i64", load(0), { guardRegions: true }],
    ["call_indirect", 1, '(table (export "t") 4 funcref)', "i32", "(call_indirect (local.get 0))", {}],
    ["table.set", 1, '(table (export "t") 4 4 funcref)', "i32", "(table.set (local.get 0) (ref.null func))", {}],
    ["br_table", 1, '(global (export "g") (mut i32) (i32.const 0))', "i32", SWITCH, { guardRegions: true }],
  ] as const)("%s takes %i conditional moves", async ([, count, declarations, parameter, body, options]) => {
    expect(await conditionalMoves(target, declarations, parameter, body, options)).toBe(count);
  });
});

const FAR = `(module (memory 600) (memory $wide i64 1)
    (func (export "put") (param i32 i32) (i32.store offset=${33 << 20} (local.get 0) (local.get 1)))
    (func (export "get") (param i32) (result i32) (i32.load (local.get 0)))
    (func (export "wide") (param i64) (result i32)
      (i32.store $wide offset=40000 (local.get 0) (i32.const 5)) (i32.load $wide offset=39996 (i64.add (local.get 0) (i64.const 4)))))
  (invoke "put" (i32.const ${600 * 65536 - (33 << 20) - 4}) (i32.const 7))
  (assert_return (invoke "get" (i32.const ${600 * 65536 - 4})) (i32.const 7))
  (assert_trap (invoke "put" (i32.const ${600 * 65536 - (33 << 20) - 3}) (i32.const 7)) "out of bounds memory access")
  (assert_return (invoke "wide" (i64.const 25532)) (i32.const 5))
  (assert_trap (invoke "wide" (i64.const 25533)) "out of bounds memory access")`;

describe.each(TARGETS)("on %s", (target) => {
  test.for(["--interruptible", "--compact-memories"])(
    "confined accesses reach a memory's last bytes with %s",
    async (flag) => {
      expect(await runWast(FAR, ["--library", flag, "--target", target])).toMatchObject({ passed: 4, failed: 0 });
    },
  );
});
