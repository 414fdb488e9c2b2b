// Branches, calls, literal loads and jump tables reach across large functions and modules.

import { chmodSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { expectToPass } from "../../codegen/configurations";
import { range } from "../../codegen/numeric";
import { type Invocation, scriptFor } from "../../codegen/v8";
import { loadTestModule, requireTool, run, runOn, TARGETS, temporaryFile, watToWasm } from "../../support";

const canRun = TARGETS.includes("arm64");

/** Each step takes four instructions for its constant and two more. */
const steps = (count: number) =>
  range(count)
    .map((i) => `local.get 1 i64.const ${0x1234_5678_9abc_0001n + BigInt(i)} i64.mul local.get 1 i64.xor local.set 1`)
    .join("\n");

describe.skipIf(!canRun)("in a function of more than 1 MiB", () => {
  test.for(["-O0", "-O2"])("every kind of branch, a trap, a literal and a table reach at %s", async (level) => {
    const is = (value) => `(i32.eq (local.get 0) (i32.const ${value}))`;
    const module = `(module (func (export "far") (param i32 i64) (result i64)
      (local.set 1 (i64.reinterpret_f64 (f64.mul (f64.convert_i64_s (local.get 1)) (f64.const 0.123456789))))
      (local.set 1 (i64.div_u (local.get 1) (i64.extend_i32_u (i32.sub (local.get 0) (i32.const 9)))))
      (block $out (loop $again
        (br_if $out (i32.eqz (local.get 0)))
        (br_if $out (i32.and (local.get 0) (i32.const 64)))
        (br_if $out ${is(7)})
        (block $long (block $short (br_table $long $long $short $out $long (local.get 0)))
          (local.set 1 (i64.add (local.get 1) (i64.const 5))))
        ${steps(50_000)}
        (br_if $again (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
      (local.get 1)))`;
    const invocations = [0, 1, 2, 3, 5, 7, 8, 9, 64].map((choice): Invocation => ["far", choice, 77n]);
    await expectToPass(await scriptFor(module, invocations), `--target arm64 ${level}`);
  });
});

describe.skipIf(!canRun || !requireTool("llvm-objdump"))("veneers", () => {
  const COUNT = 200;
  const REACH = 16 << 10;
  // Calls leap back and forth through all functions. The last one exits with their number, or traps.
  const link = (i) => `(func $f${i} (param i32 i64) (result i64)
    ${steps(20)}
    (if (i32.eq (local.get 0) (i32.const ${COUNT})) (then (call $finish (local.get 0))))
    (i64.add (local.get 1) (call $f${(i + 77) % COUNT} (i32.add (local.get 0) (i32.const 1)) (local.get 1))))`;
  const MODULE = `(module
    (import "wasi_snapshot_preview1" "args_sizes_get" (func $count (param i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (memory (export "memory") 1)
    (func $finish (param i32)
      (drop (call $count (i32.const 0) (i32.const 4)))
      (if (i32.gt_u (i32.load (i32.const 0)) (i32.const 1)) (then unreachable))
      (call $exit (local.get 0)))
    ${range(COUNT).map(link).join("\n")}
    (func (export "_start") (drop (call $f0 (i32.const 1) (i64.const 3)))))`;

  let linker: Awaited<ReturnType<typeof loadTestModule>>;
  beforeAll(async () => {
    linker = await loadTestModule(new URL("linking.entry.ts", import.meta.url));
  });

  async function build(module: string, reach: number) {
    const path = temporaryFile("program", linker.callForBytes("build", await watToWasm(module), reach));
    chmodSync(path, 0o755);
    const listing = run("llvm-objdump", ["--disassemble", "--no-show-raw-insn", path]).stdout;
    const calls = [...listing.matchAll(/^ *(\w+):\s+bl\s+0x(\w+)/gm)];
    const longestCall = Math.max(...calls.map(([, from, to]) => Math.abs(parseInt(from, 16) - parseInt(to, 16))));
    return { path, listing, longestCall };
  }

  test("there are none while every call reaches", async () => {
    const { listing, longestCall } = await build(MODULE, 0);
    expect(longestCall).toBeGreaterThan(4 * REACH);
    expect(listing).not.toContain("veneer");
  });

  test("they carry the calls that do not, and stay out of backtraces", async () => {
    const { path, listing, longestCall } = await build(MODULE, REACH);
    expect(listing).toMatch(/bl\s+0x\w+ <veneer_/);
    expect(longestCall).toBeLessThan(REACH);
    expect(runOn("arm64", path)).toMatchObject({ status: COUNT, stderr: "" });
    expect(runOn("arm64", path, ["x"]).stderr.match(/<\w+>/g)?.slice(0, 3)).toEqual(["<finish>", "<f123>", "<f46>"]);
  });

  test("a single function that no call can cross is refused", async () => {
    const module = `(module (func (param i32 i64) (result i64) ${steps(1000)} local.get 1) (func (export "_start")))`;
    await expect(build(module, REACH)).rejects.toThrow("function 0 has more code than this target's branches span");
  });
});
