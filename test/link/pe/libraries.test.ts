import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archive } from "../../../scripts/archive.mjs";
import {
  gyre,
  HAS_WINE,
  HELLO,
  importBuilt,
  requireTool,
  runOn,
  temporaryDirectory,
  temporaryFile,
  WINDOWS,
} from "../../support";
import { expectReadable, HAS_LINKERS, HAS_READER, linkLikeMsvc, MINGW, readobj, SYSTEM_LIBRARIES, tool } from "./tools";

const MODULE = `(module
  (import "env" "twice" (func $twice (param i32) (result i32)))
  (memory 1)
  (func (export "next") (param i32) (result i32) (i32.add (call $twice (local.get 0)) (i32.const 1)))
  (func (export "load") (param i32) (result i32) (i32.load (local.get 0))))`;
const HOST = join(import.meta.dirname, "host.c");
const STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-I."];
const MSVC = ["--target=x86_64-pc-windows-msvc", "-ffreestanding"];
/** It is too long for the header of an archive's member, and is not the library's prefix. */
const LONG_NAME = "the-second-library.v2";
/** What Microsoft's C runtime would bring: the place where the linker's table of allowed targets is named. */
const GUARDED_LOAD_CONFIGURATION = `
  .section .rdata, "dr"
  .globl _load_config_used
  .p2align 3
_load_config_used:
  .long 148
  .zero 124
  .quad __guard_fids_table, __guard_fids_count
  .long __guard_flags
`;
const PASSED = { status: 42, stdout: "", stderr: "" };

async function compileLibrary(module: string | Uint8Array, options = {}) {
  return (await importBuilt()).compileLibrary(module, { target: WINDOWS, ...options });
}

/** A directory with the two libraries that host.c calls. */
async function librariesOf(emit: string, module = MODULE): Promise<string> {
  const files = {};
  for (const [prefix, name] of Object.entries({ first: "first", second: LONG_NAME })) {
    const { code, header, importLibrary } = await compileLibrary(module, { emit, prefix, dllName: `${name}.dll` });
    files[`${prefix}.h`] = header;
    if (emit === "obj") files[`${prefix}.obj`] = code;
    else Object.assign(files, { [`${name}.dll`]: code, [`${prefix}.lib`]: importLibrary });
  }
  return temporaryDirectory(files);
}

function runWithMinGw(cwd: string, inputs: string[]) {
  tool(MINGW, [...STRICT, "-std=c11", HOST, ...inputs, "-o", "mingw.exe"], cwd);
  return runOn(WINDOWS, join(cwd, "mingw.exe"));
}

function runWithLld(cwd: string, inputs: string[]) {
  tool("clang-19", [...MSVC, ...STRICT, "-xc++", "-c", HOST, "-o", "host.obj"], cwd);
  linkLikeMsvc(["host.obj", ...inputs], "lld.exe", cwd);
  return runOn(WINDOWS, join(cwd, "lld.exe"));
}

describe.skipIf(!HAS_LINKERS || !HAS_WINE || !HAS_READER)("two libraries work in one program", () => {
  test("as objects, which name the system's libraries to lld-link", async () => {
    const cwd = await librariesOf("obj");
    expectReadable(join(cwd, "first.obj"));
    expect(runWithLld(cwd, ["first.obj", "second.obj"])).toMatchObject(PASSED);
    expect(runWithMinGw(cwd, ["first.obj", "second.obj", ...SYSTEM_LIBRARIES])).toMatchObject(PASSED);
  });

  test("as objects, whose callbacks a host with Control Flow Guard lets the system call", async () => {
    const cwd = await librariesOf("obj");
    const { code } = await compileLibrary(MODULE, { emit: "obj", prefix: "first", guardRegions: true });
    writeFileSync(join(cwd, "first.obj"), code);
    writeFileSync(join(cwd, "guard.s"), GUARDED_LOAD_CONFIGURATION);
    tool("clang-19", [MSVC[0], "-c", "guard.s", "-o", "guard.obj"], cwd);
    expect(
      runWithLld(cwd, ["first.obj", "second.obj", "guard.obj", "/guard:cf,nolongjmp", "/map:host.map"]),
    ).toMatchObject(PASSED);
    const callbacks = [...readFileSync(join(cwd, "host.map"), "utf8").matchAll(/(gyre_from_c_\w+) +0*(\w+)/g)];
    expect(callbacks.map(([, name]) => name)).toContain("gyre_from_c_onGuardedFault");
    const allowed = readobj(join(cwd, "lld.exe"), "--coff-load-config").split("GuardFidTable")[1].toLowerCase();
    for (const [, name, address] of callbacks) expect(allowed, name).toContain(`0x${address}`);
  });

  test("as static libraries, made as libgyre's is", async () => {
    const cwd = await librariesOf("obj");
    for (const name of ["first", "second"])
      writeFileSync(join(cwd, `${name}.lib`), archive(`${name}.obj`, readFileSync(join(cwd, `${name}.obj`))));
    expect(runWithLld(cwd, ["first.lib", "second.lib"])).toMatchObject(PASSED);
    expect(runWithMinGw(cwd, ["first.lib", "second.lib", ...SYSTEM_LIBRARIES])).toMatchObject(PASSED);
  });

  test("as DLLs, of which one must move, through their import libraries or without", async () => {
    const cwd = await librariesOf("so");
    for (const name of ["first.dll", "first.lib", "second.lib"]) expectReadable(join(cwd, name));
    expect(runWithLld(cwd, ["first.lib", "second.lib", "kernel32.lib"])).toMatchObject(PASSED);
    expect(runWithMinGw(cwd, ["first.lib", "second.lib"])).toMatchObject(PASSED);
    expect(runWithMinGw(cwd, ["first.dll", `${LONG_NAME}.dll`])).toMatchObject(PASSED);
  });

  test("as objects of which one has more relocations than a section's header can count", async () => {
    const cwd = await librariesOf("obj");
    const large = MODULE.replace("(memory 1)", `(memory 1) ${"(func)".repeat(66_000)}`);
    const { code } = await compileLibrary(large, { emit: "obj", prefix: "second", optimizationLevel: 0, strip: true });
    writeFileSync(join(cwd, "second.obj"), code);
    expect(readobj(join(cwd, "second.obj"), "--sections")).toContain("IMAGE_SCN_LNK_NRELOC_OVFL");
    expect(runWithLld(cwd, ["first.obj", "second.obj"])).toMatchObject(PASSED);
    expect(runWithMinGw(cwd, ["first.obj", "second.obj", ...SYSTEM_LIBRARIES])).toMatchObject(PASSED);
  });

  test("as DLLs of which one has all the exports that it may, and with one more it is refused", async () => {
    const cwd = await librariesOf("so");
    const own = readobj(join(cwd, "first.dll"), "--coff-exports").match(/Name: first_/g).length;
    const withExports = (count: number) => {
      const exports = Array.from({ length: count - own }, (_, i) => `(export "${i}" (func 1))`);
      return compileLibrary(MODULE.replace(/\)$/, `${exports.join("")})`), { prefix: "second" });
    };
    const { code, importLibrary } = await withExports(65_535);
    writeFileSync(join(cwd, "second.dll"), code);
    writeFileSync(join(cwd, "second.lib"), importLibrary);
    expect(runWithLld(cwd, ["first.lib", "second.lib", "kernel32.lib"])).toMatchObject(PASSED);
    await expect(withExports(65_536)).rejects.toMatchObject({
      kind: "limit",
      message: expect.stringContaining("the limit is 65535"),
    });
  });
});

test.skipIf(!HAS_LINKERS)(
  "the headers of a module and a component compile as C and C++, behind windows.h too",
  async () => {
    const relay = readFileSync(join(import.meta.dirname, "../../runtime/library/components/relay.wat"), "utf8");
    const cwd = temporaryDirectory({
      "module.h": (await compileLibrary(MODULE, { prefix: "module" })).header,
      "relay.h": (await compileLibrary(relay, { prefix: "relay" })).header,
      "main.c": '#include "module.h"\n#include "relay.h"\n',
    });
    for (const language of ["-xc", "-xc++"]) {
      const flags = [...STRICT, "-fsyntax-only", language, "main.c"];
      tool(MINGW, ["-DWIN32_LEAN_AND_MEAN", "-include", "windows.h", ...flags], cwd);
      tool("clang-19", [...MSVC, ...flags], cwd);
    }
  },
);

test("the header differs from Linux's only in that its streams are handles", async () => {
  const { header } = await compileLibrary(MODULE);
  const { header: linux, importLibrary } = await compileLibrary(MODULE, { target: "x86_64-linux" });
  const STREAMS = /const int \*streams; \/\*.*?\*\//s;
  expect(STREAMS.exec(header)[0]).toContain("HANDLE");
  expect(linux).not.toContain("HANDLE");
  expect(header.replace(STREAMS, "")).toBe(linux.replace(STREAMS, ""));
  expect(importLibrary).toBeUndefined();
});

test.skipIf(!HAS_READER)(
  "the command line writes a DLL under its own name, with header and import library",
  async () => {
    const cwd = temporaryDirectory({ "a.wat": MODULE });
    const { stderr } = await gyre(["build", "a.wat", "--target", WINDOWS, "--emit", "so", "-o", "codec"], { cwd });
    expect(stderr).toMatch(/^gyre: wrote codec.dll \(.*\), codec.h and codec.lib in /);
    expect(readdirSync(cwd)).toEqual(["a.wat", "codec.dll", "codec.h", "codec.lib"]);
    const { code, importLibrary } = await compileLibrary(MODULE, { dllName: "codec.dll" });
    expect(readFileSync(join(cwd, "codec.dll")).equals(code)).toBe(true);
    expect(readFileSync(join(cwd, "codec.lib")).equals(importLibrary)).toBe(true);
    expect(readobj(join(cwd, "codec.lib"))).toContain("File: codec.dll");
  },
);

test.skipIf(!HAS_READER || !requireTool("llvm-mc"))(
  "a listing assembles, and imports what the object does",
  async () => {
    const { compile } = await importBuilt();
    const source = temporaryFile("a.s", await compile(HELLO, { target: WINDOWS, emit: "asm" }));
    const object = temporaryFile("b.obj", await compile(HELLO, { target: WINDOWS, emit: "obj" }));
    tool("llvm-mc", [`--triple=${WINDOWS}`, "--filetype=obj", source, "-o", `${source}.obj`]);
    const importsOf = (path: string) =>
      readobj(path, "--symbols")
        .match(/__imp_\w+/g)
        .sort();
    expect(importsOf(`${source}.obj`)).toEqual(importsOf(object));
  },
);

test("raw code and the add-on for Node are refused, and so is a path as a DLL's name", async () => {
  const { library } = await importBuilt("node/library.js");
  const refusal = { kind: "usage", message: expect.stringMatching(/is only for Linux.* emit so or obj/) };
  const adjust = (options) => options.setEmit("raw");
  await expect(library.link(MODULE, { target: WINDOWS }, { adjust })).rejects.toMatchObject(refusal);
  const core = await library.core();
  const makeBridge = async () => library.withOptions(core, { target: WINDOWS }, core.hosts.nodeBridge);
  await expect(makeBridge()).rejects.toMatchObject(refusal);
  await expect(compileLibrary(MODULE, { dllName: "lib\\a.dll" })).rejects.toThrow("cannot name a DLL");
});
