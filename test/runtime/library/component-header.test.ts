// The header of a component's library, and what keeps a component from becoming one.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import {
  commandLinePath,
  gyre,
  HOST,
  importBuilt,
  requireTool,
  run,
  temporaryDirectory,
  watToWasm,
} from "../../support";
import { linkProgram, SILENT_SUCCESS, STRICT, writeLibrary } from "./toolchain";

const COMPILERS = [
  ["gcc", "-xc", "-std=gnu11"],
  ["g++", "-xc++", "-std=c++11"],
  ["clang-19", "-xc", "-std=c23"],
  ["clang-19", "-xc++", "-std=gnu++20"],
];
const RELAY = readFileSync(join(import.meta.dirname, "components/relay.wat"), "utf8");

/** Keywords, macros, types, and the header's own words. */
const LABELS =
  "int class NULL errno linux stdin true not-eq size-t uint8-t instance ret user gyre-status gyre-instance gyre-string-t si-pid".split(
    " ",
  );
const each = (make: (label: string) => string): string => LABELS.map(make).join(" ");
const FUNCTIONS = ["store-create", "string-free", "status", "string-t", "a-b-c", "a-2", "alloc", "int"];
const INTERFACES = ["x:y/a", "x:z/a", "x:y/b@1.0.0", "x:y/b@1.0.0-rc.1+x--y", "a-b", "import"];

const AWKWARD = `(component
  (type $record' (record ${each((label) => `(field "${label}" string)`)}))
  (import "type" (type $record (eq $record')))
  (type $variant' (variant ${each((label) => `(case "${label}" $record)`)}))
  (import "string" (type $variant (eq $variant')))
  (type $enum' (enum "overflow" "a-b"))
  (import "stack" (type $enum (eq $enum')))
  (type $flags' (flags "b"))
  (import "stack-a" (type $flags (eq $flags')))
  (import "store" (type $resource (sub resource)))
  (import "store-destructor" (func))
  (import "class" (func $all ${each((label) => `(param "${label}" $variant)`)} (result (tuple $enum $flags (own $resource)))))
  ${INTERFACES.map((name, i) => `(import "${name}" (instance $i${i} (export "c" (func)))) (export "${name}" (instance $i${i}))`).join(" ")}
  ${FUNCTIONS.map((name) => `(export "${name}" (func $all))`).join(" ")})`;

async function headerOf(component: string, options = {}): Promise<string> {
  const { compileLibrary } = await importBuilt();
  return (await compileLibrary(await watToWasm(component), { emit: "obj", ...options })).header;
}

describe.skipIf(!COMPILERS.every(([compiler]) => requireTool(compiler)))("a component's header", () => {
  test("compiles with any names, as C and as C++, beside a module's and the system's", async () => {
    const includes = ["<errno.h>", "<signal.h>", "<stdio.h>", '"gyre.h"', '"bare.h"', '"alpha.h"', '"gyre.h"'];
    const directory = temporaryDirectory({ "user.c": includes.map((name) => `#include ${name}\n`).join("") });
    await writeLibrary(directory, AWKWARD, { prefix: "gyre" });
    await writeLibrary(directory, RELAY, { prefix: "alpha", optimizationLevel: 0 });
    await writeLibrary(directory, "(module)", { prefix: "bare" });
    for (const [compiler, ...flags] of COMPILERS) {
      const source = join(directory, "user.c");
      expect(run(compiler, [...flags, ...STRICT, "-fsyntax-only", source])).toMatchObject(SILENT_SUCCESS);
    }
  });

  test("declares just the functions that the library defines, under names that tell all apart", async () => {
    const directory = temporaryDirectory();
    const object = await writeLibrary(directory, AWKWARD, { prefix: "odd", target: HOST });
    const header = readFileSync(join(directory, "odd.h"), "utf8");
    const names = [...header.matchAll(/^(?!static|typedef)\w.*?\b(odd_\w+)\(/gm)].map(([, name]) => name);
    const defined = run("nm", ["--extern-only", "--format=just-symbols", object]).stdout.trim().split("\n");
    expect(defined.sort()).toEqual([...names].sort());
    expect(names).toEqual(
      expect.arrayContaining(["odd_store_create_2", "odd_exports_x_y_a_c", "odd_exports_x_y_b_1_0_0_c"]),
    );
    writeFileSync(
      join(directory, "main.c"),
      '#include "odd.h"\nint main(void) { return odd_instance_destroy(NULL); }\n',
    );
    expect(run(linkProgram(HOST, directory, [join(directory, "main.c"), object]))).toMatchObject(SILENT_SUCCESS);
  });
});

test("the manual names each function that every component's library has", async () => {
  const names = (await headerOf("(component)", { prefix: "X" })).match(/\bX_\w+(?=\()/g);
  const manual = ["libraries", "component-libraries"]
    .map((page) => readFileSync(fromRoot(`docs/${page}.md`), "utf8"))
    .join();
  expect(names).toContain("X_string_dup");
  expect(names.filter((name) => !manual.includes(name))).toEqual([]);
});

test.skipIf(!requireTool("cc"))("the example of docs/component-libraries.md prints its mean", async () => {
  const manual = readFileSync(fromRoot("docs/component-libraries.md"), "utf8");
  const [commands, program] = [...manual.matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
  const example = "examples/statistics.wat";
  const cwd = temporaryDirectory({ "main.c": program, [example]: readFileSync(fromRoot(example)) });
  const script = `gyre() { "${process.execPath}" "${await commandLinePath()}" "$@"; }\n${commands}./a.out`;
  expect(run("sh", ["-ec", script], { cwd })).toMatchObject({ status: 0, stdout: "2.5\n" });
});

test("a type whose parts occur many times has a short name", async () => {
  const types = Array.from({ length: 16 }, (_, i) => `(type (tuple ${i} ${i}))`).join(" ");
  const header = await headerOf(`(component (type string) ${types} (import "f" (func (param "x" 16))))`);
  expect(header.length).toBeLessThan(30_000);
});

test("the command line writes a shared library with its header, the same with any number of jobs, and a listing", async () => {
  const cwd = temporaryDirectory({ "relay.wat": RELAY });
  const build = (...flags: string[]) => gyre(["build", "relay.wat", "-q", "--interruptible", ...flags], { cwd });
  expect(await build("--emit", "so", "-o", "one.so", "--jobs", "1")).toMatchObject(SILENT_SUCCESS);
  expect(await build("--emit", "so", "-o", "two.so", "--jobs", "2")).toMatchObject(SILENT_SUCCESS);
  expect(readFileSync(join(cwd, "two.so")).equals(readFileSync(join(cwd, "one.so")))).toBe(true);
  expect(readFileSync(join(cwd, "one.h"), "utf8")).toContain("guest_method_counter_get(");
  expect((await build("--emit", "asm", "-o", "-")).stdout).toMatch(/^guest_method_counter_get:/m);
});

const LONG = "a".repeat(90_000);
const CASES = Array.from({ length: 2000 }, (_, i) => `"c${i}"`).join(" ");
const PARAMETERS = Array.from({ length: 998 }, (_, i) => `(param "p${i}" u8)`).join(" ");

test.each([
  ["an import of a module", '(import "m" (core module))', /"m": a library has no module to give/],
  [
    "a callback with too many parameters",
    `(import "f" (func ${PARAMETERS}))`,
    /parameters in a callback.*997|997.*parameters in a callback/,
  ],
  ["a header that would have no end", `(type (enum ${CASES})) (import "${LONG}" (type (eq 0)))`, /limit of \d+ steps/],
])("refuses %s", async (_, fields, message) => {
  await expect(headerOf(`(component ${fields})`)).rejects.toThrow(message);
});
