import { describe, expect, it } from "vitest";
import { range } from "../codegen/numeric";
import { ALL_TARGETS, buildAndRun, buildExecutable, HOST, runOn, runWast } from "../support";

/** A function that keeps `count` integers and floats alive around `middle`, and returns their sum. */
function keeping(name: string, count: number, middle: string) {
  const each = (line: (i: number) => string) => range(count).map(line).join("\n");
  return `(func $${name} (export "${name}") (param $seed i64) (result i64)
    ${each((i) => `(local $i${i} i64) (local $f${i} f64)`)}
    ${each((i) => `(local.set $i${i} (i64.mul (local.get $seed) (i64.const ${i + 11})))`)}
    ${each((i) => `(local.set $f${i} (f64.convert_i64_s (i64.add (local.get $seed) (i64.const ${i}))))`)}
    (loop $again ${middle} (br_if $again (i32.eqz (global.get $done))))
    (i64.const 0)
    ${each((i) => `(i64.add (local.get $i${i})) (i64.add (i64.trunc_f64_s (local.get $f${i})))`)})`;
}

const sumKept = (count: number, seed: number) => range(count).reduce((sum, i) => sum + seed * (i + 12) + i, 0);

describe.each(ALL_TARGETS)("exceptions on %s", (target) => {
  it.each(["-O0", "-O2"])("leave a handler its values, whatever the frames in between saved, at %s", async (level) => {
    const counts = [1, 2, 3, 5, 12];
    const manyArguments = range(11).map((i) => `(i64.const ${i})`);
    const script = `(module (tag $tag (param i64)) (global $done (mut i32) (i32.const 1))
      (func $thrower (param ${"i64 ".repeat(11)}) (throw $tag (local.get 10)))
      ${keeping("inner", 2, `(call $thrower ${manyArguments.join(" ")})`)}
      ${keeping("outer", 9, "(drop (call $inner (i64.const 77)))")}
      (func $viaStack (param ${"i64 ".repeat(11)}) (result i64) (call $outer (local.get 9)))
      ${counts
        .map((count) =>
          keeping(
            `catch${count}`,
            count,
            `(block $caught (result i64)
               (try_table (result i64) (catch $tag $caught) (call $viaStack ${manyArguments.join(" ")})) unreachable)
             (if (i64.ne (i64.const 10)) (then unreachable))`,
          ),
        )
        .join("\n")})
      ${counts.map((n) => `(assert_return (invoke "catch${n}" (i64.const 5)) (i64.const ${sumKept(n, 5)}))`).join("\n")}`;
    expect(await runWast(script, ["--target", target, level])).toMatchObject({ passed: counts.length, failed: 0 });
  });

  it("print their tag and a backtrace when nothing catches them", async () => {
    const module = `(module (tag) (tag $second (param i32))
      (func $thrower (throw $second (i32.const 1)))
      (func $main (export "_start") (call $thrower)))`;
    const { status, stderr } = await buildAndRun(module, { flags: ["--target", target] });
    expect(status).toBe(134);
    expect(stderr).toMatch(
      /^wasm trap: uncaught exception with tag 1\n.*\n +0: function 0 <thrower> \(offset 0x\w+\)\n +1: function 1 <main> \(offset 0x\w+\)\n$/,
    );
  });

  it("do not include traps", async () => {
    const module = `(module (func $fail unreachable)
      (func (export "_start") (block $caught (try_table (catch_all $caught) (call $fail)))))`;
    expect((await buildAndRun(module, { flags: ["--target", target] })).stderr).toContain("wasm trap: unreachable");
  });
});

/** Keeps one exception in each kind of place, throws `count` more, checks the kept ones, and prints its status file. */
function churning(count: number) {
  return `(module
    (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
    (memory (export "memory") 1) (data (i32.const 0) "status") (data (i32.const 16) "\\00\\01\\00\\00\\00\\10\\00\\00")
    (tag $number (param i32)) (tag $wrapper (param exnref))
    (global $kept (mut exnref) (ref.null exn)) (table $kept 2 exnref)
    (func $throw (param i32) (throw $number (local.get 0)))
    (func $make (param i32) (result exnref)
      (block $caught (result exnref) (try_table (catch_all_ref $caught) (call $throw (local.get 0))) unreachable))
    (func $wrap (param exnref) (result exnref)
      (block $caught (result exnref) (try_table (catch_all_ref $caught) (throw $wrapper (local.get 0))) unreachable))
    (func $unwrap (param exnref) (result exnref)
      (block $caught (result exnref) (try_table (catch $wrapper $caught) (throw_ref (local.get 0))) unreachable))
    (func $expect (param exnref i32)
      (block $caught (result i32) (try_table (catch $number $caught) (throw_ref (local.get 0))) unreachable)
      (if (i32.ne (local.get 1)) (then unreachable)))
    (func (export "_start") (local $i i32) (local $kept exnref) (local $wrapped exnref)
      (local.set $kept (call $make (i32.const -1)))
      (global.set $kept (call $make (i32.const -2)))
      (table.set $kept (i32.const 0) (call $make (i32.const -3)))
      (local.set $wrapped (call $wrap (call $make (i32.const -4))))
      (loop $again
        (drop (call $make (local.get $i)))
        (table.set $kept (i32.const 1) (call $make (local.get $i)))
        (call $expect (table.get $kept (i32.const 1)) (local.get $i))
        (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 3))) (i32.const ${count}))))
      (call $expect (local.get $kept) (i32.const -1))
      (call $expect (global.get $kept) (i32.const -2))
      (call $expect (table.get $kept (i32.const 0)) (i32.const -3))
      (call $expect (call $unwrap (local.get $wrapped)) (i32.const -4))
      (drop (call $open (i32.const 3) (i32.const 0) (i32.const 0) (i32.const 6) (i32.const 0) (i64.const 2) (i64.const 0)
        (i32.const 0) (i32.const 8)))
      (drop (call $read (i32.load (i32.const 8)) (i32.const 16) (i32.const 1) (i32.const 20)))
      (drop (call $write (i32.const 1) (i32.const 16) (i32.const 1) (i32.const 8)))))`;
}

async function peakKilobytes(target: string, count: number) {
  const executable = await buildExecutable(churning(count), ["--target", target, "--dir", "/proc/self"]);
  const { status, stdout, stderr } = await runOn(target, executable);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return Number(/VmHWM:\s*(\d+)/.exec(stdout)?.[1]);
}

it("a throw from the end of a large function does not search its rows each time", async () => {
  const guarded = "(block $caught (try_table (catch_all $caught) (call_indirect (i32.const 0))))";
  const module = `(module (tag $tag) (table (export "table") funcref (elem $return $throw))
    (func $return) (func $throw (throw $tag))
    (func (export "_start") (local $i i32)
      (table.set (i32.const 0) (ref.func $return))
      ${guarded.repeat(4000)}
      (loop $again
        (block $caught (try_table (catch_all $caught) (call_indirect (i32.const 1))) unreachable)
        (br_if $again (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 2000000))))))`;
  // A search for each throw would take most of a minute.
  const executable = await buildExecutable(module, ["-O0", "--timeout", "5s"]);
  expect(await runOn(HOST, executable)).toMatchObject({ status: 0, stderr: "" });
});

it("ten million throws take no more memory than the million that fill the nursery", async () => {
  expect(await peakKilobytes(HOST, 10_000_000)).toBeLessThan((await peakKilobytes(HOST, 1_000_000)) + 512);
});

it.each(ALL_TARGETS)("the collector keeps the exceptions that the guest still has, on %s", async (target) => {
  expect(await peakKilobytes(target, 100_000)).toBeGreaterThan(0);
});
