import { statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { buildAndRun, buildExecutable, requireTool, run, TARGETS } from "../support";

const EXIT = '(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))';
const ONE_LINE = `(module
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\\08\\00\\00\\00\\06\\00\\00\\00hello\\n")
  (func (export "_start") (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 16)))))`;

describe("an executable", () => {
  it("that prints one line is under 30 KB", async () => {
    const path = await buildExecutable(ONE_LINE);
    expect(run(path)).toMatchObject({ status: 0, stdout: "hello\n", stderr: "" });
    expect(statSync(path).size).toBeLessThan(30_000);
  });

  it.for([0, 7, 255])("exits with the guest's status of %i", async (status) => {
    const module = `(module ${EXIT} (func (export "_start") (call $exit (i32.const ${status})) unreachable))`;
    expect(await buildAndRun(module)).toMatchObject({ status, stderr: "" });
  });

  it("recurses deeply whatever the limit on its own stack", async () => {
    const path = await buildExecutable(`(module ${EXIT}
      (func $depth (param i32) (result i32)
        (if (result i32) (local.get 0)
          (then (i32.rotl (call $depth (i32.sub (local.get 0) (i32.const 1))) (i32.const 1)))
          (else (i32.const 21))))
      (func (export "_start") (call $exit (call $depth (i32.const 320001)))))`);
    expect(run("sh", ["-c", 'ulimit -s 256 && exec "$0"', path]).status).toBe(42);
  });

  it.for(TARGETS)("on %s takes WASI's pointers in the exported memory, whatever its index", async (target) => {
    const module = ONE_LINE.replace("(memory (", "(memory 1) (memory $io (").replace("(data", "(data (memory $io)");
    expect(await buildAndRun(module, { flags: ["--target", target] })).toMatchObject({ status: 0, stdout: "hello\n" });
  });

  it.skipIf(process.arch !== "x64" || !requireTool("qemu-x86_64"))("exits with 71 on an old processor", async () => {
    expect(run("qemu-x86_64", ["-cpu", "qemu64", await buildExecutable(ONE_LINE)])).toMatchObject({
      status: 71,
      stderr: expect.stringContaining("needs an x86-64-v3 processor"),
    });
  });

  it.skipIf(!requireTool("strace"))("reads a clock with no system call", async () => {
    const path = await buildExecutable(`(module ${EXIT}
      (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32))) (memory 1)
      (func (export "_start") (call $exit (call $clock (i32.const 1) (i64.const 0) (i32.const 0)))))`);
    const callsOf = (...command: string[]) => run("strace", ["-e", "trace=clock_gettime", ...command]).stderr;
    // With some clock sources the vDSO makes the call itself, for every program.
    expect(callsOf(path).includes("clock_gettime(")).toBe(callsOf("date").includes("clock_gettime("));
  });

  it("says so when it cannot reserve its memory", async () => {
    const { status, stderr } = run("sh", ["-c", 'ulimit -v 1000000 && exec "$0"', await buildExecutable(ONE_LINE)]);
    expect(status).toBe(71);
    expect(stderr).toContain("ulimit -v");
  });
});
