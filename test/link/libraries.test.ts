// Objects and shared libraries as files: what the system's tools say of them, and how the command lines write them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  gyre,
  HELLO,
  ILL_TYPED,
  importBuilt,
  packageDirectory,
  requireTool,
  run,
  temporaryDirectory,
  temporaryFile,
} from "../support";

const TARGETS = ["x86_64-linux", "aarch64-linux"];

async function build(module: string, emit: string, target?: string): Promise<string> {
  return temporaryFile("output", await (await importBuilt()).compile(module, { emit, target }));
}

describe.skipIf(!requireTool("readelf") || !requireTool("eu-elflint")).each(TARGETS)("for %s", (target) => {
  function expectNoComplaint(path: string) {
    expect(run("eu-elflint", ["--strict", path])).toMatchObject({ status: 0, stdout: "No errors\n" });
    const { status, stdout, stderr } = run("readelf", ["--lint", "--all", "--wide", "--debug-dump=frames", path]);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).not.toMatch(/RWE|TEXTREL|NEEDED| WAX /);
    return stdout;
  }

  test.each(["exe", "obj", "so"])("readelf and eu-elflint have no complaint about an %s", async (emit) => {
    expect(expectNoComplaint(await build(HELLO, emit, target))).toMatch(/ [1-9]\d* FUNC .* main\n.* FDE /s);
  });

  test("nor about the Node bridge", async () => {
    const path = join(await packageDirectory(), `native/bridge-${target.startsWith("x86") ? "x64" : "arm64"}.node`);
    expect(expectNoComplaint(path)).toMatch(/GLOB_DAT .* napi_get_cb_info/);
  });
});

test.skipIf(!requireTool("gcc"))("dlsym finds each of 20,000 exports, and no other name", async () => {
  const exports = Array.from({ length: 20_000 }, (_, i) => `(export "f${i}" (func 0))`);
  const cwd = temporaryDirectory({
    "find.c": `#include <dlfcn.h>
      #include <stdio.h>
      int main(int count, char **words) {
        void *library = dlopen(words[count - 1], RTLD_NOW);
        int found = 0;
        char name[32];
        for (int i = 0; library && i < 40000; i++) sprintf(name, "guest_call_f%d", i), found += !!dlsym(library, name);
        printf("%d", found);
      }`,
  });
  expect(run("gcc", ["find.c", "-o", "find"], { cwd }).status).toBe(0);
  expect(run(join(cwd, "find"), [await build(`(module (func) ${exports.join("")})`, "so")]).stdout).toBe("20000");
});

test("only a library has a header, and only raw code a layout", async () => {
  const { library } = await importBuilt("node/library.js");
  const { core, compilation } = await library.link(HELLO, {});
  expect(() => [...core.header(compilation)]).toThrow("only an object or a shared library has a header");
  expect(() => core.call(() => compilation.rawLayout())).toThrow("raw-layout needs raw output");
  await expect(library.compile(HELLO, { emit: "raw" })).rejects.toThrow("emit must be one of exe, obj, so, asm");
});

test.each(TARGETS)("the relocations of raw code for %s say what its fields hold", async (target) => {
  const { library } = await importBuilt("node/library.js");
  const { core, compilation } = await library.link(HELLO, { target }, { adjust: (options) => options.setEmit("raw") });
  const { codeOffset, codeSize, constantsOffset, constantsSize } = core.call(() => compilation.rawLayout());
  const image = Buffer.alloc(constantsOffset + constantsSize);
  const read = (size: number) => core.call(() => compilation.read(size));
  image.set(read(codeSize), codeOffset);
  image.set(read(constantsSize), constantsOffset);
  const relocations = core.call(() => compilation.rawRelocations());
  expect(relocations.length).toBeGreaterThan(0);
  for (const { kind, offset, target: place, addend } of relocations) {
    const [word, address] = [image.readInt32LE(offset), place + addend];
    const [held, wanted] = {
      distance: [word, address - offset],
      page: [(((word << 8) >> 13) << 2) | ((word >> 29) & 3), (address >> 12) - (offset >> 12)],
      "page-offset": [(word >> 10) & 0xfff, address & 0xfff],
    }[kind];
    expect(held, `${kind} at ${offset}`).toBe(wanted);
  }
});

describe("the command line", () => {
  test.each([
    ["obj", "lib.x.o", ["lib.x.h", "lib.x.o"]],
    ["so", ".lib", [".lib", ".lib.h"]],
    ["asm", "lib.s", ["lib.s"]],
    ["so", "/dev/null", []],
  ])("with --emit %s -o %s writes %j", async (kind, output, files) => {
    const cwd = temporaryDirectory();
    expect(await gyre(["build", "-", "--emit", kind, "-q", "-o", output], { cwd, input: HELLO })).toMatchObject({
      status: 0,
      stderr: "",
    });
    expect(readdirSync(cwd).sort()).toEqual(files);
  });

  test("writes what the library gives, whatever the files are called", async () => {
    const cwd = temporaryDirectory();
    await gyre(["build", "-", "--emit", "so", "-o", "any.so"], { cwd, input: HELLO });
    const { code, header } = await (await importBuilt()).compileLibrary(HELLO);
    expect(readFileSync(join(cwd, "any.so")).equals(code)).toBe(true);
    expect(readFileSync(join(cwd, "any.h"), "utf8")).toBe(header);
  });

  test("leaves both files as they were if the build fails", async () => {
    const cwd = temporaryDirectory({ "a.o": "object", "a.h": "header" });
    expect((await gyre(["build", "-", "--emit", "obj", "-o", "a.o"], { cwd, input: ILL_TYPED })).status).toBe(1);
    expect(readdirSync(cwd).map((name) => readFileSync(join(cwd, name), "utf8"))).toEqual(["header", "object"]);
  });

  test.each([
    [["--emit", "dll", "-o", "a.o"], 2, /--emit takes exe, obj, so, asm, not "dll"/],
    [["--emit", "obj", "-o", "b.h"], 2, /the header would replace b.h/],
    [["--emit", "obj", "-o", "in.o"], 2, /in.h is the input/],
    [["--emit", "obj", "-o", "taken.o"], 1, /cannot write taken.h: it names a directory/],
  ])("refuses %j", async (flags, status, message) => {
    const cwd = temporaryDirectory({ "in.h": HELLO, "taken.h/file": "" });
    expect(await gyre(["build", "in.h", ...flags], { cwd })).toMatchObject({
      status,
      stderr: expect.stringMatching(message),
    });
    expect(readdirSync(cwd).sort()).toEqual(["in.h", "taken.h"]);
  });
});
