import { expect, test } from "vitest";
import { moduleAfter } from "../passes/stages";
import { ALL_TARGETS, buildAndRun, buildExecutable, runOn } from "../support";

/** The number of arguments chooses the trap. */
const MODULE = `(module
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $count (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (func $load (param i32) (result i32) (i32.load (local.get 0)))
  (func $divide (param i32) (result i32) (i32.div_u (i32.const 1) (local.get 0)))
  (func $stop (result i32) unreachable)
  (func $middle (result i32) (call $stop))
  (func $outer (result i32) (call $middle))
  (func $apart (param i32) (result i32) ${"nop ".repeat(700)} (call $load (local.get 0)))
  (func $around (param i32) (result i32) (call $apart (local.get 0)))
  (func $mix (param i32 i32) (result i32) (i32.xor (local.get 0) (call $load (local.get 1))))
  (func $main (export "_start") (local $case i32) (local $far i32)
    (drop (call $count (i32.const 0) (i32.const 4)))
    (local.set $far (i32.shl (local.tee $case (i32.load (i32.const 0))) (i32.const 20)))
    (i32.store (i32.const 0) (block $result (result i32)
      (block (block (block (block (block (br_table 0 0 1 2 3 4 (local.get $case)))
        (return (i32.store (i32.const 8) (call $mix (local.get $case) (local.get $far)))))
        (br $result (call $divide (i32.sub (local.get $case) (i32.const 2)))))
        (br $result (call $outer)))
        (br $result (call $around (local.get $far))))
      (i32.load (i32.add (local.get $far) (call $load (i32.const 0))))))))`;

const TRAPS = [
  ["a load that its caller's operation takes in", "out of bounds memory access", ["load", "mix", "main"]],
  ["a check", "integer divide by zero", ["divide", "main"]],
  ["nested inlining", "unreachable", ["stop", "middle", "outer", "main"]],
  ["a call from inlined code", "out of bounds memory access", ["load", "apart", "around", "main"]],
  ["the caller's own code, behind inlined code", "out of bounds memory access", ["main"]],
] as const;

test("the module's small functions are inlined, and on x64 the load is fused", async () => {
  const main = (await moduleAfter("select", MODULE, { level: 2 })).split(";; function").at(-1);
  expect(main.match(/\bcall\b/g)).toHaveLength(2);
  expect(main).toMatch(/= xor\.i32 .*\[/);
});

test("a name in a backtrace cannot drive the terminal", async () => {
  const { stderr } = await buildAndRun(String.raw`(module
    (func $"\1b[2J\00\n\u{9b}\u{202e}é😀" unreachable) (func $"a\7f" (export "_start") (call 0)))`);
  expect(stderr.match(/<.*>/g)).toEqual([String.raw`<\1b[2J\00\0a\9b\u{202e}é😀>`, String.raw`<a\7f>`]);
});

test.each(ALL_TARGETS)("on %s, a backtrace names inlined functions", async (target) => {
  const executable = await buildExecutable(MODULE, ["--target", target]);
  for (const [index, [place, kind, functions]] of TRAPS.entries()) {
    const { stderr } = runOn(target, executable, Array(index).fill("x"));
    expect(stderr, place).toContain(`wasm trap: ${kind}\n`);
    expect(stderr.match(/(?<=<)\w+/g), place).toEqual(functions);
  }
});
