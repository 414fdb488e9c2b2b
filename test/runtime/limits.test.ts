// An executable's --timeout and --max-memory.

import { describe, expect, test } from "vitest";
import { buildAndRun, buildExecutable, launcherFor, run, TARGETS } from "../support";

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

describe.each(TARGETS)("on %s", (target) => {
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
