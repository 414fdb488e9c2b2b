import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  buildExecutable,
  HAS_WINE,
  HELLO,
  importBuilt,
  requireTool,
  run,
  runOn,
  temporaryDirectory,
  temporaryFile,
  WINDOWS,
} from "../../support";
import { WITHOUT_WASM_OPT } from "../lines/clang";
import { expectReadable, HAS_LINKERS, HAS_READER, MINGW, readobj, SYSTEM_LIBRARIES, tool } from "./tools";

async function build(module: string | Uint8Array, options = {}, name = "program.exe"): Promise<string> {
  const { compile } = await importBuilt();
  return temporaryFile(name, await compile(module, { target: WINDOWS, ...options }));
}

function sectionsOf(path: string) {
  const sections = readobj(path, "--sections").split("Section {").slice(1);
  return sections.map((text) => {
    const field = (name: string) => Number(new RegExp(`${name}: (\\w+)`).exec(text)[1]);
    const access = ["READ", "WRITE", "EXECUTE"].filter((name) => text.includes(`MEM_${name}`)).join(" ");
    return { name: /Name: (\S+)/.exec(text)[1], access, address: field("VirtualAddress"), size: field("VirtualSize") };
  });
}

test("a program that prints one line takes under 40 KB", async () => {
  expect(statSync(await build(HELLO)).size).toBeLessThan(40_000);
});

describe.skipIf(!HAS_READER)("an executable", () => {
  test.each([{}, { strip: true }])("is read with no warning, given %j", async (options) => {
    expectReadable(await build(HELLO, options));
  });

  test("is a console program with every protection and no time stamp", async () => {
    const path = await build(HELLO);
    const headers = readobj(path, "--file-headers");
    expect(headers.match(/IMAGE_(FILE|DLL|SUBSYSTEM)_\w+/g)).toEqual([
      "IMAGE_FILE_MACHINE_AMD64",
      "IMAGE_FILE_EXECUTABLE_IMAGE",
      "IMAGE_FILE_LARGE_ADDRESS_AWARE",
      "IMAGE_SUBSYSTEM_WINDOWS_CUI",
      "IMAGE_DLL_CHARACTERISTICS_DYNAMIC_BASE",
      "IMAGE_DLL_CHARACTERISTICS_HIGH_ENTROPY_VA",
      "IMAGE_DLL_CHARACTERISTICS_NX_COMPAT",
      "IMAGE_DLL_CHARACTERISTICS_TERMINAL_SERVER_AWARE",
    ]);
    expect(headers).toMatch(/TimeDateStamp: .*\(0x0\)/);
    expect(readobj(path, "--coff-basereloc")).toContain("DIR64");
  });

  test("takes its imports from the system's directory alone", async () => {
    expect(readobj(await build(HELLO), "--coff-load-config")).toContain("DependentLoadFlags: 0x800");
  });

  test("has no section that is both writable and executable", async () => {
    expect(sectionsOf(await build(HELLO)).map(({ name, access }) => `${name} ${access}`)).toEqual([
      ".text READ EXECUTE",
      ".rdata READ",
      ".pdata READ",
      ".data READ WRITE",
      ".reloc READ",
    ]);
  });

  test("leaves no page between its sections, even if its code fills the last", async () => {
    const withFunctions = (count: number) => build(HELLO.replace(/\)$/, `${"(func)".repeat(count)})`));
    const [{ size }] = sectionsOf(await withFunctions(0));
    // An empty function takes 16 bytes.
    const path = await withFunctions((-size & 4095) / 16);
    const sections = sectionsOf(path);
    expect(sections[0].size % 4096).toBe(1);
    const ends = sections.map(({ address, size }) => address + Math.ceil(size / 4096) * 4096);
    expect(sections.map(({ address }) => address)).toEqual([4096, ...ends.slice(0, -1)]);
    if (HAS_WINE) expect(runOn(WINDOWS, path)).toMatchObject({ status: 0, stdout: "hello\n" });
  });

  test("has a symbol for each function, unless it is stripped", async () => {
    expect(readobj(await build(HELLO), "--symbols")).toMatch(/Name: main\n.*\n +Section: \.text/);
    expect(readobj(await build(HELLO, { strip: true }), "--file-headers")).toContain("SymbolCount: 0");
  });
});

test.skipIf(!HAS_WINE || !requireTool("x86_64-w64-mingw32-strip"))(
  "after binutils' strip it runs, and keeps the names in its backtraces",
  async () => {
    const path = await buildExecutable(`(module (func $named (export "_start") unreachable))`, ["--target", WINDOWS]);
    tool("x86_64-w64-mingw32-strip", [path]);
    expect(runOn(WINDOWS, path)).toMatchObject({ status: 134, stderr: expect.stringContaining("<named>") });
  },
);

const HAS_DEBUGGERS = ["llvm-symbolizer-19", "llvm-dwarfdump-19", "gdb-multiarch"].every(requireTool);

describe.skipIf(!HAS_READER || !HAS_LINKERS || !HAS_DEBUGGERS)("source lines", () => {
  const SOURCE = join(import.meta.dirname, "../lines/traps.c");
  const line =
    readFileSync(SOURCE, "utf8")
      .split("\n")
      .findIndex((text) => text.endsWith("// second division")) + 1;
  let module: Uint8Array;

  function compiled(): Uint8Array {
    if (module) return module;
    const path = join(temporaryDirectory(), "traps.wasm");
    const args = ["--target=wasm32-wasi", "-g", "-O0", SOURCE, "-o", path];
    expect(run("clang-19", args, { env: WITHOUT_WASM_OPT }).status).toBe(0);
    module = readFileSync(path);
    return module;
  }

  function expectSound(path: string): void {
    expectReadable(path);
    expect(tool("llvm-dwarfdump-19", ["--verify", path])).toContain("No errors.");
  }

  function expectLines(path: string): void {
    const answer = tool("gdb-multiarch", ["-batch", "-nx", "-ex", `info line traps.c:${line}`, path]);
    const [, address] = /starts at address (0x\w+) <divide\+\d+>/.exec(answer) ?? expect.fail(answer);
    expect(tool("llvm-symbolizer-19", ["--obj", path, address])).toMatch(new RegExp(`^divide\n.*traps.c:${line}:`));
  }

  test.each([
    ["exe", "program.exe"],
    ["so", "guest.dll"],
  ])("reach gdb and llvm-symbolizer from --emit %s", async (emit, name) => {
    const path = await build(compiled(), { emit, optimizationLevel: 0 }, name);
    expectSound(path);
    expectLines(path);
  });

  test("reach them from an object, behind other code that has some", async () => {
    const object = await build(compiled(), { emit: "obj", optimizationLevel: 0 }, "guest.obj");
    expectSound(object);
    const cwd = temporaryDirectory();
    writeFileSync(join(cwd, "main.c"), "int main(void) { return 0; }");
    tool(MINGW, ["-g", "main.c", object, ...SYSTEM_LIBRARIES, "-o", "main.exe"], cwd);
    expectLines(join(cwd, "main.exe"));
  });
});
