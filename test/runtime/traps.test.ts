import { describe, expect, it } from "vitest";
import { ALL_TARGETS, buildAndRun, buildExecutable, runOn } from "../support";

const TRAP_STATUS = 134;
const LEVELS = ["-O0", "-O2"];

// The globals keep the operands from being folded. A bad access also has its first address outside the memory.
const TRAPS = [
  ["unreachable", "unreachable"],
  ["out of bounds memory access", "(drop (i32.load offset=65533 (global.get $zero)))", "0x10000"],
  ["out of bounds memory access", "(i64.store offset=0xffffffff (global.get $minusOne) (i64.const 1))", "0x1fffffffe"],
  ["out of bounds memory access", "(memory.fill (i32.const 65536) (i32.const 0) (global.get $minusOne))", "0x10000"],
  ["out of bounds memory access", "(memory.copy (i32.const 0) (global.get $minusOne) (i32.const 2))", "0xffffffff"],
  ["out of bounds table access", "(drop (table.get (global.get $minusOne)))"],
  ["undefined element", "(call_indirect (global.get $minusOne))"],
  ["uninitialized element", "(call_indirect (global.get $zero))"],
  ["indirect call type mismatch", "(call_indirect (i32.sub (global.get $zero) (global.get $minusOne)))"],
  ["null reference", "(drop (ref.as_non_null (table.get (global.get $zero))))"],
  ["integer divide by zero", "(drop (i32.rem_u (i32.const 1) (global.get $zero)))"],
  ["integer overflow", "(drop (i32.div_s (i32.const 0x80000000) (global.get $minusOne)))"],
  ["integer overflow", "(drop (i32.trunc_f32_u (f32.convert_i32_s (global.get $minusOne))))"],
  ["invalid conversion to integer", "(drop (i64.trunc_f32_s (f32.reinterpret_i32 (global.get $minusOne))))"],
];

/** Runs the body that the number of its arguments chooses, through `$middle`, in a function named after its number. */
function choosingModule(bodies: string[]) {
  const choices = bodies.map((_, i) => `(if (i32.eq (local.get 0) (i32.const ${i + 1})) (then (call $case${i})))`);
  return `(module
    (import "wasi_snapshot_preview1" "args_sizes_get" (func $count (param i32 i32) (result i32)))
    (memory (export "memory") 1)
    (table 2 funcref) (elem (i32.const 1) $middle)
    (global $zero (mut i32) (i32.const 5))
    (global $minusOne (mut i32) (i32.const 5))
    (func $main (export "_start")
      (global.set $zero (call $count (i32.const 0) (i32.const 4)))
      (global.set $minusOne (i32.sub (global.get $zero) (i32.const 1)))
      (call $middle (i32.load (i32.const 0))))
    (func $middle (param i32) ${choices.join("\n")})
    ${bodies.map((body, i) => `(func $case${i} ${body})`).join("\n")})`;
}

describe.for(ALL_TARGETS.flatMap((target) => LEVELS.map((level) => [target, level])))(
  "on %s at %s",
  ([target, level]) => {
    const flags = ["--target", target, level];

    it("a trap prints its kind and the functions that led to it, and exits with 134", async () => {
      const executable = await buildExecutable(choosingModule(TRAPS.map(([, body]) => body)), flags);
      for (const [i, [kind, body, address]] of TRAPS.entries()) {
        const frames = [`0: function ${i + 3} <case${i}>`, "1: function 2 <middle>", "2: function 1 <main>"];
        const access = address ? `  at address ${address}, in a memory of 0x10000 bytes\n` : "";
        const lines = frames.map((frame) => `   ${frame} \\(offset 0x\\w+\\)\n`).join("");
        const stderr = expect.stringMatching(`^wasm trap: ${kind}\n${access}wasm backtrace:\n${lines}$`);
        expect(runOn(target, executable, Array(i).fill("x")), body).toMatchObject({
          status: TRAP_STATUS,
          stdout: "",
          stderr,
        });
      }
    });

    it("runaway recursion is a trap, with a short backtrace", async () => {
      const module = `(module (func $recurse (export "_start") (call $recurse) (call $recurse)))`;
      const { status, stderr } = await buildAndRun(module, { flags });
      expect(status).toBe(TRAP_STATUS);
      expect(stderr).toMatch(
        /^wasm trap: call stack exhausted\nwasm backtrace:\n( +\d+: function 0 <recurse> \(offset 0x\w+\)\n){32} {2}\.\.\.\n$/,
      );
    });

    it("a backtrace passes through frames with stack arguments and large frames", async () => {
      const many = Array.from({ length: 700 }, (_, i) => i);
      const module = `(module (memory 1)
      (func $inner (param ${"i64 ".repeat(many.length)}) (drop (i32.load (i32.wrap_i64 (local.get 699)))))
      (func $outer (param ${"i64 ".repeat(many.length)})
        (call $inner ${many.map((i) => `(local.get ${699 - i})`).join("")}))
      (func $main (export "_start") (call $outer ${many.map((i) => `(i64.const ${-1 - i})`).join("")})))`;
      const { stderr } = await buildAndRun(module, { flags });
      expect(stderr.match(/<\w+>/g)).toEqual(["<inner>", "<outer>", "<main>"]);
    });

    it("a frame larger than the stack's guard does not step over it", async () => {
      const slots = Array.from({ length: 10_000 }, (_, i) => i);
      const module = `(module (memory 2)
      (func $recurse (export "_start") (local ${"i64 ".repeat(slots.length)})
        ${slots.map((i) => `(local.set ${i} (i64.load (i32.const ${8 * i})))`).join("")}
        (call $recurse)
        ${slots.map((i) => `(i64.store (i32.const ${8 * i}) (local.get ${i}))`).join("")}))`;
      const { status, stderr } = await buildAndRun(module, { flags });
      expect([status, stderr.split("\n")[0]]).toEqual([TRAP_STATUS, "wasm trap: call stack exhausted"]);
    });
  },
);

describe("traps", () => {
  it("functions without names appear by index, with their offsets in the module", async () => {
    const { stderr } = await buildAndRun(`(module (func unreachable) (func (export "_start") (call 0)))`);
    expect(stderr).toBe(
      "wasm trap: unreachable\nwasm backtrace:\n   0: function 0 (offset 0x24)\n   1: function 1 (offset 0x28)\n",
    );
  });

  it.for([
    ["a start function", "(func $first unreachable) (start $first)", "unreachable"],
    ["a data segment", '(memory 1) (data (i32.const 65535) "ab")', "out of bounds memory access"],
    ["an element segment", "(table 1 funcref) (elem (i32.const 1) $main)", "out of bounds table access"],
  ])("%s can trap before _start", async ([, fields, kind]) => {
    const { status, stderr } = await buildAndRun(`(module ${fields} (func $main (export "_start")))`);
    expect([status, stderr.split("\n")[0]]).toEqual([TRAP_STATUS, `wasm trap: ${kind}`]);
  });

  it("a trap is reported after the guest has closed its standard error", async () => {
    const { stderr } = await buildAndRun(`(module
      (import "wasi_snapshot_preview1" "fd_close" (func $close (param i32) (result i32)))
      (func (export "_start") (if (i32.eqz (call $close (i32.const 2))) (then unreachable))))`);
    expect(stderr).toContain("wasm trap: unreachable");
  });
});
