import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import { gyre, HOST, requireTool, run, temporaryDirectory } from "../../support";
import { linkProgram, SILENT_SUCCESS, STRICT, writeLibrary } from "./toolchain";

const COMPILERS = [
  ["gcc", "-xc", "-std=c11"],
  ["g++", "-xc++", "-std=c++11"],
  ["clang-19", "-xc", "-std=c11"],
  ["clang-19", "-xc++", "-std=c++20"],
];

const AWKWARD_NAMES = [
  "a-b",
  "a_b",
  "a.b",
  "a_b_2",
  "",
  "int",
  "*/ #error /*",
  "??/",
  "\\5c\\0a",
  "\\00",
  "\\u{202e}é",
  '\\"',
];
const AWKWARD = `(module
  (import "static" "assert" (func)) (import "static" "assert" (global i32))
  ${AWKWARD_NAMES.map((name) => `(import "${name}" "${name}" (func (param v128 funcref) (result externref f32)))`).join("")}
  ${AWKWARD_NAMES.map((name, i) => `(func (export "${name}") (result i32) (i32.const ${i}))`).join("")})`;

describe.skipIf(!COMPILERS.every(([compiler]) => requireTool(compiler)))("a header", () => {
  test.each(COMPILERS)("compiles with any names, beside another, under %s %s", async (compiler, ...flags) => {
    const directory = temporaryDirectory({ "user.c": '#include "odd.h"\n#include "bare.h"\n#include "odd.h"\n' });
    await writeLibrary(directory, AWKWARD, { prefix: "odd", interruptible: true });
    await writeLibrary(directory, "(module)", { prefix: "bare" });
    expect(run(compiler, [...flags, ...STRICT, "-fsyntax-only", join(directory, "user.c")])).toMatchObject(
      SILENT_SUCCESS,
    );
  });

  test("keeps the names that C allows, and gives the others as text", async () => {
    const directory = temporaryDirectory();
    await writeLibrary(directory, AWKWARD, { prefix: "odd" });
    const header = readFileSync(join(directory, "odd.h"), "utf8");
    const exports = [...header.matchAll(/^\/\* function "(.*)" \*\/\ngyre_status odd_call_(\w*)/gm)];
    expect(exports.slice(0, 7).map(([, name, symbol]) => [name, symbol])).toEqual([
      ["a-b", "a_b_0"],
      ["a_b", "a_b"],
      ["a.b", "a_b_2_2"],
      ["a_b_2", "a_b_2"],
      ["", ""],
      ["int", "int"],
      ["\\2a/ #error /\\2a", "____error___"],
    ]);
  });

  test("serves 100,000 exports", async () => {
    const count = 100_000;
    const exports = Array.from({ length: count }, (_, i) => `(export "f${i}" (func ${i % 7}))`);
    const functions = Array.from({ length: 7 }, (_, i) => `(func (result i32) (i32.const ${i}))`);
    const directory = temporaryDirectory();
    const object = await writeLibrary(directory, `(module ${functions.join("")} ${exports.join("")})`, {
      prefix: "many",
    });
    const main = `#include "many.h"
      int main(void) {
        gyre_store *store;
        many_instance *instance;
        int32_t result;
        if (many_store_create(&store) || many_instance_create(store, 0, 0, &instance)) return 100;
        return many_call_f${count - 1}(instance, &result) ? 100 : result;
      }`;
    writeFileSync(join(directory, "main.c"), main);
    expect(run(linkProgram(HOST, directory, [join(directory, "main.c"), object])).status).toBe((count - 1) % 7);
  });
});

test("the manual has every function and status of the header", async () => {
  const directory = temporaryDirectory();
  await writeLibrary(directory, "(module)", { prefix: "X", interruptible: true });
  const names = readFileSync(join(directory, "X.h"), "utf8").match(/\bX_\w+(?=\()|(?<=^ {2})GYRE_\w+/gm);
  const manual = readFileSync(fromRoot("docs/libraries.md"), "utf8");
  expect(names.length).toBeGreaterThan(50);
  expect(names.filter((name) => !manual.includes(name))).toEqual([]);
});

test.each([
  ["--emit obj --prefix 9lives", "cannot be a prefix"],
  ["--emit obj --prefix a-b", "cannot be a prefix"],
  ["--emit obj --prefix gyre", "belongs to libgyre"],
  ["--emit obj --dir .", "from its host"],
  ["--emit so --timeout 1s", "from its host"],
  ["--prefix p", "options of libraries"],
  ["--interruptible", "add --emit"],
  ["--timeout soon", "such as 500ms"],
  ["--max-memory 0", "such as 65536"],
])("%s is bad usage", async (flags, message) => {
  const output = join(temporaryDirectory(), "out");
  const { status, stderr } = await gyre(["build", "-", "-o", output, ...flags.split(" ")], { input: "(module)" });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
});
