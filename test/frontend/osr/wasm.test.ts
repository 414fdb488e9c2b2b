// OSR entries of a module's functions, called from C.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { print } from "@bytecodealliance/jco-transpile/wasm-tools";
import { describe, expect, test } from "vitest";
import { HOST, importBuilt, requireTool, run, runOn, TARGETS, temporaryDirectory, watToWasm } from "../../support";
import { combinations } from "../../support/combinations";

const { compile, compileLibrary, describeOsrEntry } = await importBuilt();
const C_COMPILERS = { x64: "x86_64-linux-gnu-gcc", arm64: "aarch64-linux-gnu-gcc" };
/** Behind the two imports. */
const FIRST_DEFINED = 2;
const AS_BITS = {
  i32: "i64.extend_i32_u",
  i64: "",
  f32: "i32.reinterpret_f32 i64.extend_i32_u",
  f64: "i64.reinterpret_f64",
};

async function succeed(program: string, args: string[]) {
  const { status, stderr } = await run(program, args);
  expect(status, stderr).toBe(0);
}

/** Links a module to a C program, and returns what that prints. */
async function runFromC(module, options, main: string, files: Record<string, string>, args: string[] = []) {
  const directory = temporaryDirectory();
  const { code, header } = await compileLibrary(module, options);
  for (const [name, content] of Object.entries({ ...files, "main.c": main, "guest.o": code, "guest.h": header }))
    writeFileSync(join(directory, name), content);
  const [source, object, program] = ["main.c", "guest.o", "main"].map((name) => join(directory, name));
  await succeed(options.target === HOST ? "gcc" : C_COMPILERS[options.target], [
    "-static",
    source,
    object,
    "-o",
    program,
  ]);
  const { status, stdout } = await runOn(options.target, program, args);
  expect(status).toBe(0);
  return stdout.trim().split("\n");
}

/** What clang makes of paths.c, and the same with a copy of its function that can stop at each loop. */
async function pausablePaths() {
  const path = join(temporaryDirectory(), "paths.wasm");
  const flags = ["--target=wasm32", "-O2", "-fno-unroll-loops", "-nostdlib", "-Wl,--no-entry"];
  await succeed("clang-19", [...flags, join(import.meta.dirname, "paths.c"), "-o", path]);
  const text: string = await print(readFileSync(path));
  const original = /^ {2}\(func [\s\S]*?^ {2}\)$/m.exec(text)[0];
  const types = [...original.matchAll(/\((?:param|local) ([^)]+)\)/g)].flatMap(([, list]) => list.split(" "));
  const saves = types.map((type, i) => `i32.const ${i} local.get ${i} ${AS_BITS[type]} call $save`).join(" ");
  let loops = 0;
  const paused = original
    .replace(/func (\$\S+ )?\(;\d+;\)/, 'func (export "paused")')
    .replace(/^ *loop.*$/gm, (line) => `${line}\n i32.const ${loops++} call $should_pause if ${saves} unreachable end`);
  const imports = `(import "host" "should_pause" (func $should_pause (param i32) (result i32)))
    (import "host" "save" (func $save (param i32 i64)))`;
  const module = await watToWasm(
    text.replace("\n", `\n${imports}\n`).replace(original, () => `${original}\n${paused}`),
  );
  return { plain: readFileSync(path), module, loops, locals: types.length };
}

const cases = combinations(
  TARGETS.filter((target) => requireTool(target === HOST ? "gcc" : C_COMPILERS[target])),
  [0, 2],
);

describe.each(cases)("on %s at level %i", (target, optimizationLevel) => {
  test("a C function that is left at any loop ends the same through that loop's entry", async ({ skip }) => {
    skip(!requireTool("clang-19"));
    const { plain, module, loops, locals } = await pausablePaths();
    const osrEntries = Array.from({ length: loops }, (_, loop) => ({
      name: `loop${loop}`,
      function: FIRST_DEFINED,
      loop,
    }));
    const options = { target, optimizationLevel, emit: "obj", osrEntries };
    const tables = [];
    for (const { name } of osrEntries) {
      const offsets = Array(locals).fill(-1);
      for (const { index, offset } of await describeOsrEntry(module, name, options)) offsets[index] = offset;
      expect(offsets, "some local is dead").toContain(-1);
      tables.push(`{${offsets}}`);
    }
    const entries = `enum { LOOPS = ${loops}, LOCALS = ${locals} };
      static Entry *entries[] = {${osrEntries.map(({ name }) => `guest_call_${name}`)}};
      static int offsets[][LOCALS] = {${tables}};`;
    const main = readFileSync(join(import.meta.dirname, "driver.c"), "utf8");
    const expected = (await WebAssembly.instantiate(plain)).instance.exports.paths(77);
    expect(loops).toBeGreaterThanOrEqual(4);
    expect(await runFromC(module, options, main, { "entries.h": entries }, ["77"])).toEqual(
      Array(2 * loops).fill(`${expected}`),
    );
  });

  test("the operand stack and the loops' parameters come from the buffer", async () => {
    const options = { target, optimizationLevel, emit: "obj", osrEntries: [{ name: "inner", function: 0, loop: 1 }] };
    const module = `(module (func (param $rows i32) (result i32) (local $column i32) (local $unused i32)
      (i32.const 1000) (i32.const 0)
      (loop $row (param i32) (result i32)
        (local.set $column (i32.const 10))
        (loop $column (param i32) (result i32)
          (i32.add (local.get $column))
          (br_if $column (local.tee $column (i32.sub (local.get $column) (i32.const 1)))))
        (br_if $row (local.tee $rows (i32.sub (local.get $rows) (i32.const 1)))))
      (i32.add)))`;
    expect(await describeOsrEntry(module, "inner", options)).toEqual([
      { place: "local", index: 0, type: "i32", offset: 0 },
      { place: "local", index: 1, type: "i32", offset: 8 },
      { place: "stack", index: 0, type: "i32", offset: 16 },
      { place: "stack", index: 1, type: "i32", offset: 24 },
    ]);
    const main = `#include <stdio.h>\n#include "guest.h"
      int main(void) {
        gyre_store *store; guest_instance *instance; int32_t result; int64_t buffer[] = {3, 2, 5000, 100};
        if (guest_store_create(&store) || guest_instance_create(store, 0, 0, &instance)) return 1;
        return guest_call_inner(instance, (int64_t)buffer, &result) || printf("%d\\n", result) < 0;
      }`;
    expect(await runFromC(module, options, main, {})).toEqual([`${5000 + 100 + 2 + 1 + 2 * 55}`]);
  });

  test("an object comes as a handle, and lives through the loop's collections", async () => {
    const osrEntries = [{ name: "inner", function: 1, loop: 0 }];
    const options = { target, optimizationLevel, emit: "obj", osrEntries, gcStress: true };
    const module = `(module (type $cell (struct (field i32) (field (ref null $cell))))
      (func (export "first") (result anyref) (struct.new $cell (i32.const 40) (ref.null none)))
      (func (param $count i32) (param $list (ref null $cell)) (result i32)
        (loop $again
          (local.set $list (struct.new $cell (i32.add (struct.get $cell 0 (local.get $list)) (i32.const 1)) (local.get $list)))
          (br_if $again (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
        (struct.get $cell 0 (struct.get $cell 1 (local.get $list)))))`;
    const main = `#include <stdio.h>\n#include "guest.h"
      int main(void) {
        guest_instance *instance; int32_t result; void *buffer[] = {(void *)3, 0};
        if (guest_instance_create(0, 0, 0, &instance) || guest_call_first(instance, &buffer[1])) return 1;
        return guest_call_inner(instance, (int64_t)buffer, &result) || printf("%d\\n", result) < 0;
      }`;
    expect(await runFromC(module, options, main, {})).toEqual(["42"]);
  });
});

test("a handler's exception is live if the loop throws it again", async () => {
  const module = await watToWasm("(module (tag) (func try throw 0 catch_all loop rethrow 1 end end))");
  const options = { emit: "obj", osrEntries: [{ name: "entry", function: 0, loop: 0 }] };
  expect(await describeOsrEntry(module, "entry", options)).toEqual([
    { place: "exception", index: 0, type: "i64", offset: 0 },
  ]);
});

test.each([
  ["(func loop end)", { loop: 1 }, /no loop 1 to enter: the function has 1/],
  ["(func loop end)", { function: "other" }, /defines no function "other"/],
  ['(func (export "entry") loop end)', {}, /an export has that name/],
  ["(func unreachable loop end)", {}, /dead code/],
  [`(func ${"loop ".repeat(66)} ${"end ".repeat(66)})`, { loop: 65 }, /lies in 65 others; an entry's limit is 64/],
  ["(func loop end (call 1 (i64.const 0)))", {}, /unknown function 1/],
])("a bad request is refused: %#", async (body, request, message) => {
  const osrEntries = [{ name: "entry", function: 0, loop: 0, ...request }];
  await expect(compile(`(module ${body})`, { emit: "obj", osrEntries })).rejects.toThrow(message);
});
