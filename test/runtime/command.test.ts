import { statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { buildAndRun, buildExecutable, run } from "../support";

const EXIT = '(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))';
const ONE_LINE = `(module
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\\08\\00\\00\\00\\06\\00\\00\\00hello\\n")
  (func (export "_start") (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 16)))))`;

describe("an executable", () => {
  it("that prints one line is under 26 KB", async () => {
    const path = await buildExecutable(ONE_LINE);
    expect(run(path)).toMatchObject({ status: 0, stdout: "hello\n", stderr: "" });
    expect(statSync(path).size).toBeLessThan(26_000);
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

  it("says so when it cannot reserve its memory", async () => {
    const { status, stderr } = run("sh", ["-c", 'ulimit -v 1000000 && exec "$0"', await buildExecutable(ONE_LINE)]);
    expect(status).toBe(71);
    expect(stderr).toContain("ulimit -v");
  });
});
