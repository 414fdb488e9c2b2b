// An executable's --timeout and --max-memory.

import { describe, expect, test } from "vitest";
import { ALL_TARGETS, buildAndRun, buildExecutable, launcherFor, run } from "../support";

const EXIT = '(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))';
const GROWING = `(module ${EXIT} (memory 2)
  (func (export "_start") (loop (br_if 0 (i32.ge_s (memory.grow (i32.const 1)) (i32.const 0)))) (call $exit (memory.size))))`;

const CHATTERING = `(module (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1) (data (i32.const 4) "\\00\\10")
  (func (export "_start") (loop (drop (call $write (i32.const 2) (i32.const 0) (i32.const 1) (i32.const 8))) (br 0))))`;
/** Uses a little of all that has room to grow, and exits with the size of a table. */
const ROOMY = `(module ${EXIT} (memory 1) (table $a 0 externref) (table $b 1 funcref) (tag $t)
  (func (export "_start")
    (block (try_table (catch_all 0) (throw $t)))
    (drop (table.grow $a (ref.null extern) (i32.const 20000)))
    (table.set $a (i32.const 19999) (ref.null extern))
    (drop (table.grow $b (ref.null func) (i32.const 9000000)))
    (call $exit (table.size $b))))`;

test("room to grow does not count against ulimit -d, and growth past that fails", async () => {
  expect(run("sh", ["-c", 'ulimit -d 4000 && exec "$0"', await buildExecutable(ROOMY)])).toMatchObject({
    status: 1,
    stderr: "",
  });
});

describe("with --max-memory, under a ulimit -v of 72 MiB more,", () => {
  const runLimited = async (module: string) =>
    run("sh", [
      "-c",
      `ulimit -v ${(64 + 72) << 10} && exec "$0"`,
      await buildExecutable(module, ["--max-memory", "64MiB"]),
    ]);

  test("memories and tables grow to the limit, and an access past the end still traps", async () => {
    const module = `(module ${EXIT} (memory $a 1) (memory $b i64 1) (table $t 0 externref)
      (func (export "_start")
        (drop (table.grow $t (ref.null extern) (i32.const 131072)))
        (drop (memory.grow $b (i64.const 499)))
        (i32.store8 $b (i64.const 32767999) (i32.const 1))
        (loop (br_if 0 (i32.ge_s (memory.grow $a (i32.const 1)) (i32.const 0))))
        (if (i32.ne (memory.size $a) (i32.const 508)) (then (call $exit (memory.size $a))))
        (i32.store8 $a (i32.const 33292287) (i32.const 1))
        (call $beyond))
      (func $beyond (i32.store8 $a (i32.const 33292288) (i32.const 1))))`;
    const stderr = expect.stringMatching(/out of bounds memory access.*<beyond>/s);
    expect(await runLimited(module)).toMatchObject({ status: 134, stderr });
  });

  test("objects of all sizes are made and collected", async () => {
    const module = `(module (type $bytes (array (mut i8))) (type $list (array (mut anyref)))
      (func (export "_start") (local $kept (ref $list)) (local $i i32)
        (local.set $kept (array.new_default $list (i32.const 500)))
        (loop
          (array.set $list (local.get $kept) (i32.rem_u (local.get $i) (i32.const 500))
            (array.new_default $bytes (i32.rem_u (i32.mul (local.get $i) (i32.const 7919)) (i32.const 100000))))
          (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 5000))))))`;
    expect(await runLimited(module)).toMatchObject({ status: 0, stderr: "" });
  });
});

describe.each(ALL_TARGETS)("on %s", (target) => {
  const runWith = (module: string, ...flags: string[]) =>
    buildAndRun(module, { flags: ["--target", target, ...flags] });

  test("a timeout ends an endless loop with a backtrace", async () => {
    expect(await runWith('(module (func $spin (export "_start") (loop (br 0))))', "--timeout", "0.5s")).toMatchObject({
      status: 134,
      stderr: expect.stringMatching(
        /^wasm trap: interrupted\nwasm backtrace:\n +0: function 0 <spin> \(offset 0x\w+\)\n$/,
      ),
    });
  });

  test("a timeout ends the process although standard error is a full pipe", async () => {
    const program = await buildExecutable(CHATTERING, ["--target", target, "--timeout", "50ms"]);
    // The reader never reads, and lasts as long as the writer.
    const script = 'exec 3> >(exec tail --pid=$$ -s 0.05 -f /dev/null); exec "$@" 2>&3';
    expect(run("bash", ["-c", script, "bash", ...launcherFor(target), program], { stdio: "ignore" }).status).toBe(134);
  });

  test("a memory grows up to the limit, and in time", async () => {
    expect(await runWith(GROWING, "--max-memory", "1MiB", "--timeout", "1h")).toMatchObject({ status: 16, stderr: "" });
  });

  test("a program that starts past the limit does not run", async () => {
    const stderr = expect.stringContaining("past the limit on memory");
    expect(await runWith(GROWING, "--max-memory", "64K")).toMatchObject({ status: 71, stderr });
  });
});
