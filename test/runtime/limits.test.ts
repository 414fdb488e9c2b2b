// An executable's --timeout and --max-memory.

import { describe, expect, test } from "vitest";
import { buildAndRun, TARGETS } from "../support";

const EXIT = '(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))';
const GROWING = `(module ${EXIT} (memory 2)
  (func (export "_start") (loop (br_if 0 (i32.ge_s (memory.grow (i32.const 1)) (i32.const 0)))) (call $exit (memory.size))))`;

describe.each(TARGETS)("on %s", (target) => {
  const runWith = (module: string, ...flags: string[]) =>
    buildAndRun(module, { flags: ["--target", target, ...flags] });

  test("a timeout ends an endless loop with a backtrace", async () => {
    expect(await runWith('(module (func $spin (export "_start") (loop (br 0))))', "--timeout", "0.5s")).toMatchObject({
      status: 134,
      stderr: "wasm trap: interrupted\nwasm backtrace:\n   0: function 0 <spin>\n",
    });
  });

  test("a memory grows up to the limit, and in time", async () => {
    expect(await runWith(GROWING, "--max-memory", "1MiB", "--timeout", "1h")).toMatchObject({ status: 16, stderr: "" });
  });

  test("a program that starts past the limit does not run", async () => {
    const stderr = expect.stringContaining("past the limit on memory");
    expect(await runWith(GROWING, "--max-memory", "64K")).toMatchObject({ status: 71, stderr });
  });
});
