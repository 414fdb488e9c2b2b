import { describe, expect, it } from "vitest";
import { buildExecutable, demand, findOnPath, run } from "../support";

// Grows its memory and uses the last byte. With one argument it then reads past that, and with two it recurses.
const MODULE = `(module
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $count (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (data (i32.const 65535) "\\2a")
  (func $recurse (call $recurse) (call $recurse))
  (func (export "_start")
    (drop (call $count (i32.const 0) (i32.const 4)))
    (drop (memory.grow (i32.const 2)))
    (i32.store8 (i32.const 196607) (i32.load8_u (i32.const 65535)))
    (if (i32.eq (i32.load (i32.const 0)) (i32.const 3)) (then (call $recurse)))
    (call $exit (i32.load8_u offset=196606 (i32.load (i32.const 0))))))`;

// qemu 7.2 can set the size of a page; 10.2 cannot.
const [emulator] = findOnPath("qemu-aarch64").filter((path) =>
  /^-p pagesize +\S+ +set/m.test(run(path, ["-h"]).stdout),
);

describe.skipIf(!demand(emulator !== undefined, "A qemu-aarch64 that takes -p"))("an arm64 executable", () => {
  it.for([4, 16, 64])("runs, grows its memory and traps with pages of %i KiB", async (kibibytes) => {
    const executable = await buildExecutable(MODULE, ["--target", "arm64"]);
    const outcomes = [[], ["x"], ["x", "x"]].map((args) => {
      const { status, stderr } = run(emulator, ["-p", `${kibibytes << 10}`, executable, ...args]);
      return [status, stderr.split("\n")[0]];
    });
    expect(outcomes).toEqual([
      [42, ""],
      [134, "wasm trap: out of bounds memory access"],
      [134, "wasm trap: call stack exhausted"],
    ]);
  });
});
