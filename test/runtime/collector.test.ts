// The collector in executables.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ALL_TARGETS, buildAndRun, buildExecutable, HELLO } from "../support";

const program = (body: string) => `(module
  (type $cell (struct (field i32) (field (mut (ref null $cell)))))
  (type $cells (array (mut (ref null $cell))))
  (type $doubles (array (mut f64)))
  (global $kept (mut anyref) (ref.null none))
  (func $list (param $count i32) (result (ref null $cell)) (local $list (ref null $cell))
    (loop $again
      (local.set $list (struct.new $cell (local.get $count) (local.get $list)))
      (br_if $again (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
    (local.get $list))
  (func $sum (param $list (ref null $cell)) (result i32) (local $sum i32)
    (block $end (loop $again
      (local.set $sum (i32.add (struct.get $cell 0 (br_on_null $end (local.get $list))) (local.get $sum)))
      (local.set $list (struct.get $cell 1 (local.get $list)))
      (br $again)))
    (local.get $sum))
  (func $expect (param i32 i32) (if (i32.ne (local.get 0) (local.get 1)) (then unreachable)))
  (func (export "_start") (local $i i32) (local $cells (ref null $cells)) ${body}))`;
const repeat = (count: number, body: string) => `(local.set $i (i32.const ${count}))
  (loop $again (local.set $i (i32.sub (local.get $i) (i32.const 1))) ${body} (br_if $again (local.get $i)))`;
const sumUpTo = (count: number) => Number(BigInt.asIntN(32, (BigInt(count) * BigInt(count + 1)) / 2n));

test("only a module with objects links the collector", async () => {
  const hasCollector = async (module) => readFileSync(await buildExecutable(module)).includes("collectGarbage");
  expect(await hasCollector(HELLO)).toBe(false);
  expect(
    await hasCollector('(module (tag) (func (export "_start") (block (try_table (catch_all 0) (throw 0)))))'),
  ).toBe(false);
  expect(await hasCollector(program("(global.set $kept (call $list (i32.const 1)))"))).toBe(true);
});

describe.each(ALL_TARGETS)("on %s", (target) => {
  const runWith = (body: string, ...flags: string[]) =>
    buildAndRun(program(body), { flags: ["--target", target, ...flags] });
  const SUCCESS = { status: 0, stderr: "" };
  const OUT_OF_MEMORY = { status: 134, stderr: expect.stringMatching(/^wasm trap: out of memory for objects\n/) };

  test("a list of millions survives", async () => {
    const body = `(call $expect (call $sum (call $list (i32.const 5000000))) (i32.const ${sumUpTo(5e6)}))`;
    expect(await runWith(body)).toMatchObject(SUCCESS);
  });

  test("garbage, small or large, does not count towards --max-memory", async () => {
    const small = repeat(200, "(global.set $kept (call $list (i32.const 50000)))");
    const large = repeat(300, "(global.set $kept (array.new_default $doubles (i32.const 200000)))");
    expect(await runWith(small + large, "--max-memory", "8MiB")).toMatchObject(SUCCESS);
  });

  test("live objects do", async () => {
    expect(await runWith("(drop (call $sum (call $list (i32.const 1000000))))", "--max-memory", "8MiB")).toMatchObject(
      OUT_OF_MEMORY,
    );
  });

  test.each([0x1000_0000, 0x2000_0001, -1])("an array of %i doubles is a trap that says why", async (length) => {
    const body = `(global.set $kept (array.new_default $doubles (i32.const ${length})))`;
    expect(await runWith(body)).toMatchObject(OUT_OF_MEMORY);
  });

  test.each([
    [100_000, []],
    [50, ["--gc-stress"]],
  ])("an array of %i keeps the young objects that are stored in it", async (length, flags) => {
    const element = "(local.get $cells) (local.get $i)";
    const body = `(local.set $cells (array.new_default $cells (i32.const ${length})))
      ${repeat(length, `(array.set $cells ${element} (call $list (i32.const 9)))`)}
      ${repeat(length, `(call $expect (call $sum (array.get $cells ${element})) (i32.const 45))`)}`;
    expect(await runWith(body, ...flags)).toMatchObject(SUCCESS);
  });

  test("an array is filled with a float's bits", async () => {
    const filled = "(array.new $doubles (f64.const 2.5) (i32.const 100))";
    const body = `(call $expect (f64.eq (array.get $doubles ${filled} (i32.const 99)) (f64.const 2.5)) (i32.const 1))`;
    expect(await runWith(body)).toMatchObject(SUCCESS);
  });

  test("an access through null is a trap that says so", async () => {
    const body = "(drop (struct.get $cell 0 (struct.get $cell 1 (call $list (i32.const 1)))))";
    expect(await runWith(body)).toMatchObject({
      status: 134,
      stderr: expect.stringMatching(/^wasm trap: null reference\n/),
    });
  });
});

test("a struct of many defaults takes no code for each field", async () => {
  const make = "(global.set $kept (struct.new_default $wide))";
  const module = `(module
    (type $wide (struct ${"(field (mut i64)) (field (mut anyref))".repeat(5000)}))
    (global $kept (mut (ref null $wide)) (ref.null none))
    (func $use
      (if (i64.ne (struct.get $wide 9998 (global.get $kept)) (i64.const 0)) (then unreachable))
      (if (i32.eqz (ref.is_null (struct.get $wide 9999 (global.get $kept)))) (then unreachable))
      (struct.set $wide 9998 (global.get $kept) (i64.const -1))
      (struct.set $wide 9999 (global.get $kept) (global.get $kept)))
    (func (export "_start") ${`${make} (call $use)`.repeat(200)}))`;
  expect(readFileSync(await buildExecutable(module)).length).toBeLessThan(200_000);
  expect(await buildAndRun(module)).toMatchObject({ status: 0, stderr: "" });
});
