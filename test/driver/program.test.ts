// Executables of several modules, and the imports that an executable meets by itself.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { gyre, HOST, runOn, TARGETS, temporaryDirectory } from "../support";

const EXIT = '(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))';
const START = '(func (export "_start"))';
const exitsWith = (expression: string) => `(func (export "_start") (call $exit ${expression}))`;

/** Each module is given as its fields. */
async function build(main: string, preloads: Record<string, string> = {}, flags: string[] = []) {
  const names = Object.keys(preloads);
  const files = Object.fromEntries(names.map((name, i) => [`${i}.wat`, `(module ${preloads[name]})`]));
  const cwd = temporaryDirectory({ ...files, "main.wat": `(module ${main})` });
  const preloading = names.flatMap((name, i) => ["--preload", `${name}=${i}.wat`]);
  return { cwd, ...(await gyre(["build", "main.wat", "-q", "-o", "out", ...preloading, ...flags], { cwd })) };
}

async function buildAndRun(main: string, preloads: Record<string, string>, target = HOST) {
  const { cwd, status, stderr } = await build(main, preloads, ["--target", target]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return runOn(target, join(cwd, "out"));
}

/** Defines `$print(at, length)` on the module's own memory, which needs 8 free bytes at 0. */
const WRITE = '(import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))';
const PRINT = `(func $print (param i32 i32)
  (i32.store (i32.const 0) (local.get 0)) (i32.store (i32.const 4) (local.get 1))
  (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 0))))`;

describe.for(TARGETS)("on %s", (target) => {
  it("modules share functions, a memory, a table, globals and a tag", async () => {
    const engine = `(type $other (func (param i64))) (type $unary (func (param i32) (result i32)))
      (memory (export "memory") 1) (table (export "table") 4 funcref) (tag (export "failure") (param i32))
      (global (export "count") (mut i32) (i32.const 1)) (global (export "base") i32 (i32.const 2))
      (func (export "apply") (param i32) (result i32)
        (global.set 0 (i32.const 10))
        (call_indirect (type $unary) (i32.load8_u (i32.const 6)) (local.get 0)))
      (func (export "fail") (throw 0 (i32.const 50)))`;
    const main = `${EXIT} (import "engine" "memory" (memory 1)) (import "engine" "table" (table 1 funcref))
      (import "engine" "count" (global $count (mut i32))) (import "engine" "base" (global $base i32))
      (import "engine" "apply" (func $apply (param i32) (result i32))) (import "engine" "fail" (func $fail))
      (import "engine" "failure" (tag $failure (param i32)))
      (func $double (param i32) (result i32) (i32.add (local.get 0) (local.get 0)))
      (elem (global.get $base) $double) (data (i32.mul (global.get $base) (i32.const 3)) "\\07")
      ${exitsWith(`(i32.add (i32.add (call $apply (i32.const 2)) (global.get $count))
        (block $caught (result i32) (try_table (catch $failure $caught) (call $fail)) (i32.const 0)))`)}`;
    expect((await buildAndRun(main, { engine }, target)).status).toBe(14 + 10 + 50);
  });

  it("a shared memory with pages of a byte keeps its exact end, for WASI too", async () => {
    const engine = `(memory (export "memory") 20 40 shared (pagesize 1)) (data (i32.const 16) "byte")
      (func (export "carry") (param i64) (result i64 i64)
        (drop (i32.atomic.rmw8.sub_u (i32.const 16) (i32.const 32)))
        (i64.add128 (local.get 0) (i64.const 0) (i64.const 4) (i64.const 0)))`;
    const main = (last: string) => `${WRITE} (import "engine" "memory" (memory 1 40 shared (pagesize 1)))
      (import "engine" "carry" (func $carry (param i64) (result i64 i64))) (export "memory" (memory 0)) ${PRINT}
      (func (export "_start")
        (drop (memory.grow (i32.wrap_i64 (i64.add (call $carry (i64.const -1))))))
        (call $print (i32.const 16) (i32.const 8)) ${last})`;
    for (const last of ["(drop (i32.load (i32.const 21)))", "(call $print (i32.const 16) (i32.const 9))"]) {
      const stderr = expect.stringContaining("out of bounds memory access");
      expect(await buildAndRun(main(last), { engine }, target)).toMatchObject({ stdout: "Byte\0\0\0\0", stderr });
    }
  });

  it("WASI reads the memory of the module that calls it", async () => {
    const speaker = (text: string) => `(memory (export "memory") 1) (data (i32.const 8) "${text}") ${PRINT}
      (func $say (export "say") (call $print (i32.const 8) (i32.const ${text.length})))`;
    const main = `${WRITE} (import "other" "say" (func $other)) ${speaker("main ")}
      (func (export "_start") (call $say) (call $other) (call $say))`;
    const { stdout } = await buildAndRun(main, { other: `${WRITE} ${speaker("other ")}` }, target);
    expect(stdout).toBe("main other main ");
  });

  it("a command gets the memory, table and globals that it imports", async () => {
    const main = `${EXIT} (import "env" "memory" (memory 2 3)) (import "env" "table" (table 5 funcref))
      (import "env" "base" (global $base i32)) (import "env" "top" (global $top (mut i32)))
      (import "env" "top" (global $same (mut i32)))
      (import "env" "emscripten_notify_memory_growth" (func $notify (param i32)))
      (data (global.get $base) "\\40")
      ${exitsWith(`(global.set $top (i32.const 10)) (call $notify (i32.const 0))
        (i32.add (i32.add (i32.load8_u (i32.const 0)) (global.get $same))
          (i32.add (i32.add (memory.grow (i32.const 1)) (memory.grow (i32.const 1))) (table.size)))`)}`;
    expect((await buildAndRun(main, {}, target)).status).toBe(64 + 10 + 2 - 1 + 5);
  });
});

it("each module applies its segments and starts before the next does, whatever the order of the flags", async () => {
  const show = `${PRINT} (func $show (export "show") (call $print (i32.const 8) (i32.const 1)))`;
  const first = `${WRITE} (memory (export "memory") 1) (data (i32.const 8) "a") ${show} (start $show)
    (func (export "_initialize") (i32.store8 (i32.const 8) (i32.const 98)) (call $show))`;
  const imports = '(import "first" "memory" (memory 1)) (import "first" "show" (func $show))';
  const second = `${imports} (data (i32.const 8) "c") (start $show)`;
  const main = `${imports} (data (i32.const 8) "d") (start $show) (export "_start" (func $show))`;
  expect((await buildAndRun(main, { second, first })).stdout).toBe("abcdd");
});

it("a segment that does not fit traps after the earlier modules have started", async () => {
  const first = `${WRITE} (memory 1) (data (i32.const 8) "a") ${PRINT}
    (func $start (call $print (i32.const 8) (i32.const 1))) (start $start)`;
  const result = await buildAndRun(`(memory 1) (data (i32.const 65536) "x") ${START}`, { first });
  expect(result).toMatchObject({ status: 134, stdout: "a", stderr: expect.stringContaining("out of bounds memory") });
});

it("a start function may grow a memory for a later module's segment, and fill its table", async () => {
  const first = `(memory (export "memory") 1) (table (export "table") 1 funcref) (elem declare func $start)
    (func $start (drop (memory.grow (i32.const 1))) (table.set (i32.const 0) (ref.func $start))) (start $start)`;
  const main = `${EXIT} (import "first" "memory" (memory 1)) (import "first" "table" (table 1 funcref))
    (data (i32.const 65536) "\\05") (elem (i32.const 0) $load) (func $load (result i32) (i32.load (i32.const 65536)))
    ${exitsWith("(call_indirect (result i32) (i32.const 0))")}`;
  expect((await buildAndRun(main, { first })).status).toBe(5);
});

it("equal types of two modules are one, and others that are spelled alike are not", async () => {
  const types = "(rec (type $a (sub (func (result (ref null $b))))) (type $b (func)))";
  const library = `${types} (type $c (sub $a (func (result (ref null $b))))) (table (export "table") funcref (elem $f))
    (func $f (type $c) (ref.null $b))`;
  const main = (own: string) => `(type (func (param f32))) ${own} (import "library" "table" (table 1 funcref))
    (func (export "_start") (drop (call_indirect (type $a) (i32.const 0))))`;
  expect((await buildAndRun(main(types), { library })).status).toBe(0);
  const other = await buildAndRun(main("(type $b (func)) (type $a (sub (func (result (ref null $b)))))"), { library });
  expect(other.stderr).toContain("indirect call type mismatch");
});

it("what is passed on is matched by its real type", async () => {
  const origin = `(func $f (result i32) (i32.const 9)) (global (export "g") (ref 0) (ref.func $f)) (memory (export "m") 2 2)`;
  const relay = `(global (export "g") (import "origin" "g") funcref) (memory (export "m") (import "origin" "m") 1)`;
  const main = `(type $t (func (result i32))) ${EXIT} (import "relay" "g" (global $g (ref $t)))
    (import "relay" "m" (memory 2 2)) ${exitsWith("(call_ref $t (global.get $g))")}`;
  expect((await buildAndRun(main, { origin, relay })).status).toBe(9);
});

it("a module may stand in for WASI", async () => {
  const shim = `${EXIT} (func (export "proc_exit") (param i32) (call $exit (i32.add (local.get 0) (i32.const 1))))`;
  const result = await buildAndRun(`${EXIT} ${exitsWith("(i32.const 3)")}`, { wasi_snapshot_preview1: shim });
  expect(result.status).toBe(4);
});

it("a call into another module is inlined, and a backtrace still names both", async () => {
  const library = '(func) (func (export "divide") (param i32) (result i32) (i32.div_u (i32.const 1) (local.get 0)))';
  const main = `(import "library" "divide" (func $divide (param i32) (result i32)))
    (func $main (export "_start") (drop (call $divide (i32.const 0))))`;
  expect((await buildAndRun(main, { library })).stderr).toMatch(/library\.function_1.*\n.*main/);
  const dump = ["--dump-after", "select", "--dump-func", "main"];
  const textWith = async (flags: string[]) => Object.values(await build(main, { library }, [...dump, ...flags])).join();
  expect(await textWith([])).not.toMatch(/\bcall\b/);
  expect(await textWith(["--disable", "inlining"])).toMatch(/\bcall\b/);
});

const F = '(func (export "f"))';
it.for([
  ['(import "a" "g" (func))', { a: F }, 'function "a" "g": the preloaded module of that name has no such export'],
  ['(import "a" "m" (memory 1))', { a: F }, 'memory "a" "m": the preloaded module of that name has no such export'],
  ["", { a: '(import "b" "f" (func))' }, 'function "b" "f" by the preloaded module "a"'],
  ['(import "env" "g" (global (ref func)))', {}, 'global "env" "g": an executable makes no tag, and nothing'],
  [
    '(import "a" "f" (func (param i32)))',
    { a: F },
    'the main module imports "a" "f" as a function (i32) -> (), but the preloaded module "a" exports a function () -> ()',
  ],
  ['(import "a" "f" (global i32))', { a: F }, "as a global of i32, but"],
  ['(import "a" "m" (memory 1 2))', { a: '(memory (export "m") 1)' }, "exports a memory of 1 or more pages"],
  ['(import "a" "m" (memory i64 1))', { a: '(memory (export "m") 1)' }, "pages with 64-bit addresses, but"],
  ['(import "a" "t" (table 2 funcref))', { a: '(table (export "t") 1 funcref)' }, "a table of 1 or more funcref"],
  ['(import "a" "g" (global i32))', { a: '(global (export "g") (mut i32) (i32.const 0))' }, "a mutable global of i32"],
  ['(import "a" "t" (tag))', { a: '(tag (export "t") (param i32))' }, "exports a tag (i32) -> ()"],
  [
    '(import "e" "m" (memory 3))',
    { a: '(import "e" "m" (memory 1 2))' },
    "another import of that name is a memory of 1 to 2",
  ],
  [
    "",
    { a: '(import "b" "f" (func))', b: `(import "c" "f" (func)) ${F}`, c: `(import "b" "f" (func)) ${F}` },
    'cycle, so none of them can start first: "b" imports from "c", which imports from "b"',
  ],
  ["", { a: `(import "a" "f" (func)) ${F}` }, '"a" imports from "a"'],
  ["", { a: "(func) (func (call 2))" }, /unknown function 2 \(at byte \w+ in function 1 of the preloaded module "a"\)/],
  ["(func $bad (call 9))", { a: "(func) ".repeat(20) }, /unknown function 9 \(at byte \w+ in function 0, "bad"\)/],
  ['(import "a" "m" (memory 1))', { a: '(memory (export "m") 1 (pagesize 1))' }, "1 or more one-byte pages"],
  ["", { a: "(type (func)) (type (cont 0))" }, /uses stack switching.*of the preloaded module "a"/],
  ["", { a: '(func (export "_initialize") (param i32))' }, '"_initialize" of the preloaded module "a" must have no'],
] as const)("%s with %j gets one error, and nothing is written", async ([main, preloads, message]) => {
  const { cwd, status, stderr } = await build(`${main} ${START}`, preloads);
  expect(stderr).toMatch(message);
  expect([status, stderr.trimEnd().split("\n").length]).toEqual([1, 1]);
  expect(readdirSync(cwd)).not.toContain("out");
});

it.for([
  [["--emit", "so"], "only an executable has preloaded modules"],
  [["--preload", "a=0.wat"], 'two modules are preloaded as "a"'],
] as const)("%j is bad usage", async ([flags, message]) => {
  expect(await build(START, { a: F }, [...flags])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

it("explain names an import that a program cannot meet", async () => {
  const cwd = temporaryDirectory({ "main.wat": `(module (import "a" "g" (func)) ${START})`, "a.wat": `(module ${F})` });
  const { status, stderr } = await gyre(["explain", "main.wat", "--preload", "a=a.wat", "--func", "1", "-o", "x"], {
    cwd,
  });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("has no such export") });
});
