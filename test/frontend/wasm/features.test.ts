// What the specification's tests leave out of the features of WebAssembly 3.0: closed worlds, loops, and far addresses.

import { describe, expect, test } from "vitest";
import { CONFIGURATIONS, expectToPass } from "../../codegen/configurations";
import { buildAndRun, importBuilt } from "../../support";

const { check } = await importBuilt();
const OUT_OF_BOUNDS = '"out of bounds memory access"';

const WIDE_MEMORY = `(module
  (memory i64 1)
  (func (export "grow") (param i64) (result i64) (memory.grow (local.get 0)))
  (func (export "load") (param i64) (result i32) (i32.load (local.get 0)))
  (func (export "store") (param i64 i32) (i32.store (local.get 0) (local.get 1)))
  (func (export "above") (param i64) (result i32) (i32.load offset=0x100000004 (local.get 0)))
  (func (export "wrapping") (param i64) (result i32) (i32.load offset=0xfffffffffffffff0 (local.get 0)))
  (func (export "unused") (param i64) (drop (i32.load (local.get 0))))
  (func (export "fill") (param i64 i64) (memory.fill (local.get 0) (i32.const 1) (local.get 1))))
(assert_trap (invoke "load" (i64.const 0x100000000)) ${OUT_OF_BOUNDS})
(assert_trap (invoke "load" (i64.const 0x3ffffffff)) ${OUT_OF_BOUNDS})
(assert_trap (invoke "load" (i64.const -1)) ${OUT_OF_BOUNDS})
(assert_trap (invoke "above" (i64.const -0x100000004)) ${OUT_OF_BOUNDS})
(assert_trap (invoke "wrapping" (i64.const 16)) ${OUT_OF_BOUNDS})
(assert_trap (invoke "unused" (i64.const 65533)) ${OUT_OF_BOUNDS})
(assert_trap (invoke "fill" (i64.const 8) (i64.const -4)) ${OUT_OF_BOUNDS})
(assert_return (invoke "load" (i64.const 8)) (i32.const 0))
(assert_return (invoke "grow" (i64.const -1)) (i64.const -1))
(assert_return (invoke "grow" (i64.const 0x1000000000000)) (i64.const -1))
(assert_return (invoke "grow" (i64.const 0x40000)) (i64.const -1))
(assert_return (invoke "grow" (i64.const 0x10000)) (i64.const 1))
(assert_return (invoke "store" (i64.const 0x100000008) (i32.const 7)))
(assert_return (invoke "above" (i64.const 4)) (i32.const 7))
(assert_return (invoke "load" (i64.const 8)) (i32.const 0))`;

// An exception from a tail call passes the handlers of the function that made it, and no others.
const TAIL_CALL_IN_TRY = `(module
  (tag $tag) (type $plain (func)) (table funcref (elem $throw $throw))
  (func $throw (throw $tag))
  (func $direct (block $own (try_table (catch_all $own) (return_call $throw))))
  (func $indirect (param i32) (return_call_indirect (type $plain) (local.get 0)))
  (func (export "direct") (result i32)
    (block $caught (try_table (catch $tag $caught) (call $direct)) (return (i32.const 0))) (i32.const 1))
  (func (export "indirect") (param i32) (result i32)
    (block $caught (try_table (catch $tag $caught) (call $indirect (local.get 0))) (return (i32.const 0))) (i32.const 1)))
(assert_return (invoke "direct") (i32.const 1))
(assert_return (invoke "indirect" (i32.const 1)) (i32.const 1))`;

// Immediates of 11 look like `end` to a scan that misses them.
const LOOP = `(module
  ${Array.from({ length: 12 }, (_, i) => `(type (func (param ${"f32 ".repeat(i)})))`).join(" ")}
  (memory 0) (memory 1)
  (func (export "count") (result i32) (local $n i32)
    (loop $again
      (drop (block (result (ref null 11)) (ref.null 11)))
      (drop (select (result (ref null 11)) (ref.null 11) (ref.null 11) (local.get $n)))
      (drop (i32.load8_u 1 offset=11 (i32.const 0)))
      (br_if $again (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 5))))
    (local.get $n)))
(assert_return (invoke "count") (i32.const 5))`;

const COMPUTED = `(module
  (global $base (import "spectest" "global_i32") i32)
  (global $twice i32 (i32.mul (global.get $base) (i32.const 2)))
  (global (export "wrapped") i32 (i32.sub (global.get $base) (global.get $twice)))
  (memory 1)
  (data (i32.add (i32.sub (global.get $base) (global.get $twice)) (i32.const 670)) "a")
  (func (export "byte") (result i32) (i32.load8_u (i32.const 4))))
(assert_return (get "wrapped") (i32.const -666))
(assert_return (invoke "byte") (i32.const 97))`;

describe.each([
  ["a 64-bit memory grows past 4 GiB, and no address or size wraps", WIDE_MEMORY],
  ["a tail call that is inlined into a try throws to that try", TAIL_CALL_IN_TRY],
  ["a loop finds its assignments behind reference types and memory indices", LOOP],
  ["constant expressions compute with imported globals", COMPUTED],
])("%s", (_name, script) => {
  test.each(CONFIGURATIONS)("with %s", (configuration) => expectToPass(script, configuration));
});

describe.each(["-O0", "-O2"])("an executable built with %s", (level) => {
  const runBody = (fields, body) =>
    buildAndRun(
      `(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32))) ${fields}
        (func (export "_start") (call $exit ${body})))`,
      { flags: [level] },
    );
  const FUNCTIONS = `
    (type $base (sub (func (result i32)))) (type $other (sub (func (result i64))))
    (type $derived (sub $base (func (result i32))))
    (func $seven (type $derived) (i32.const 7)) (func $eight (type $base) (i32.const 8))
    (table $t i64 2 (ref $base) (ref.func $seven)) (elem (table $t) (i64.const 1) (ref $base) (ref.func $eight))
    (global $none (mut (ref null $base)) (ref.null $base))`;
  const MEMORIES = `(memory $a 1) (memory $b i64 1) (data (memory $b) (i64.const 3) "\\05")`;

  test.each([
    ["calls a subtype through a table", FUNCTIONS, "(call_indirect (type $base) (i64.const 0))", 7],
    ["calls a reference", FUNCTIONS, "(call_ref $base (table.get (i64.const 1)))", 8],
    ["keeps memories apart", MEMORIES, "(i32.add (i32.load $a (i32.const 3)) (i32.load $b (i64.const 3)))", 5],
    [
      "copies between memories",
      MEMORIES,
      "(memory.copy $a $b (i32.const 9) (i64.const 3) (i32.const 1)) (i32.load $a (i32.const 9))",
      5,
    ],
  ])("%s", async (_name, fields, body, status) => {
    expect(await runBody(fields, body)).toMatchObject({ status, stderr: "" });
  });

  test.each([
    ["indirect call type mismatch", FUNCTIONS, "(call_indirect (type $derived) (i64.const 1))"],
    ["undefined element", FUNCTIONS, "(call_indirect (type $base) (i64.const 0x100000000))"],
    ["null function reference", FUNCTIONS, "(call_ref $base (global.get $none))"],
    ["out of bounds memory access", MEMORIES, "(i32.load $b (i64.const 0x300000000))"],
  ])("reports the trap %s", async (trap, fields, body) => {
    expect(await runBody(fields, body)).toMatchObject({ status: 134, stderr: expect.stringContaining(trap) });
  });
});

test.each([
  ["(drop (i64.atomic.rmw16.cmpxchg_u (i32.const 0) (i64.const 0) (i64.const 0)))", undefined],
  ["(drop (memory.atomic.wait64 (i32.const 0) (i64.const 0) (i64.const 0))) (atomic.fence)", undefined],
  ["(i32.atomic.store8 (i32.const 0) (i64.const 0))", "invalid"],
  ["(drop (i32.atomic.load align=2 (i32.const 0)))", "invalid"],
  ["(drop (i32.atomic.load 1 (i32.const 0)))", "invalid"],
  ["(drop (memory.atomic.notify (i64.const 0) (i32.const 0)))", "invalid"],
])("check judges %s", async (body, kind) => {
  const failure = await check(`(module (memory 1 1 shared) (func ${body}))`).catch((error) => error);
  expect(failure?.kind).toBe(kind);
});
