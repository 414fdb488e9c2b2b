// Each refusal is one line that names the cause, the same from Node and from the WASI command, and changes no file.

import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { Unit } from "../../host/tree/index";
import { readTree } from "../../scripts/files.mjs";
import { gyre, HELLO, ILL_TYPED, temporaryDirectory, watToWasm } from "../support";
import { wasiGyre } from "./wasi-command";

const BUILD = ["build", "in.wasm", "-o", "out"];
const START = `(func (export "_start"))`;
const LFS_POINTER = "version https://git-lfs.github.com/spec/v1\n";
const OBJECT_FILE = `(module (import "env" "__linear_memory" (memory 0)) (@custom "linking" "\\02"))`;
const hello = await watToWasm(HELLO);

async function expectRefusal(args, input, status, message, hosts = [gyre, wasiGyre]) {
  const cwd = temporaryDirectory({ "in.wasm": input, out: "earlier", "folder/file": "" });
  const before = readTree(cwd);
  const results = [];
  for (const host of hosts) results.push(await host(args, { cwd }));
  expect(results[0].stderr).toMatch(message);
  expect(results[0]).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(/^gyre: \P{Cc}+\n$/u) });
  expect(results.at(-1)).toEqual(results[0]);
  expect(readTree(cwd)).toEqual(before);
}

describe("a bad module", () => {
  test.each([
    ["empty", new Uint8Array(), /in\.wasm: the input is empty/],
    [
      "cut short",
      hello.subarray(0, 40),
      /cut short in its import section; download or build it again \(at byte 0x28\)/,
    ],
    ["not wasm", Buffer.from("#!/bin/sh\necho hello\n"), /not a WebAssembly module/],
    ["compressed", gzipSync(hello), /gzip data; decompress it first/],
    ["zstd data", Buffer.from("28b52ffd0458410000", "hex"), /zstd data/],
    ["a web page", Buffer.from("<!doctype html>"), /looks like a web page/],
    ["a web page behind blank lines", Buffer.from(`${"\n".repeat(8)}<!doctype html>`), /maybe a web page/],
    ["a web page behind a byte-order mark", Buffer.from("\ufeff<!doctype html>"), /looks like a web page/],
    ["a pointer of Git LFS", Buffer.from(LFS_POINTER), /Git LFS pointer; run `git lfs pull`/],
    ["UTF-16", Buffer.from("(module)", "utf16le"), /UTF-16 text; save it as UTF-8/],
    ["UTF-16, high byte first", Buffer.from("(module)", "utf16le").swap16(), /UTF-16 text; save it as UTF-8/],
    ["an object file", OBJECT_FILE, /unlinked object file; link it first/],
    ["bitcode", Buffer.from("BC\xc0\xde5\x14\0\0", "latin1"), /LLVM bitcode.*link it first/],
    ["a unit of trees", new Unit().encode(), /unit of trees, whose code no sandbox holds.*--trust-trees/],
    ["a component", "(component)", /exports no wasi:cli\/run.*build it as a WASI command/],
    ["invalid", ILL_TYPED, /invalid module: type mismatch.*\(at byte 0x\w+ in function 1, "broken"\)/],
    ["with a hostile name", `(module (func $"a\\n\\1b[2J" (export "_start") drop))`, /"a\\0a\\1b\[2J"/],
    [
      "with a refused feature",
      `(module (type (shared (func))) ${START})`,
      /uses shared-everything threads, which Gyre does not support; rebuild it/,
    ],
    ["with no _start", "(module)", /exports no function "_start".*build it as a WASI command/],
    ["a reactor", `(module (func (export "_initialize")))`, /it is a reactor/],
    ["with a typed _start", `(module (func (export "_start") (param i32)))`, /"_start" has the type \(i32\) -> \(\)/],
    ["with a foreign import", `(module (import "env" "f" (func)) ${START})`, /function "env" "f".*wasm32-wasip1/],
    ["with an imported tag", `(module (import "env" "t" (tag)) ${START})`, /makes no tag.*--preload/],
    [
      "with an unknown WASI call",
      `(module (import "wasi_snapshot_preview1" "fork" (func)) ${START})`,
      /"fork": WASI preview 1 has no such function/,
    ],
    [
      "with a mistyped WASI call",
      `(module (import "wasi_snapshot_preview1" "proc_exit" (func)) ${START})`,
      /declare it as \(i32\) -> \(\)/,
    ],
    [
      "that asks for an intrinsic",
      `(module (import "intrinsics" "syscall" (func)) ${START})`,
      /has only the functions of wasi_snapshot_preview1/,
    ],
  ])("%s", async (_, module, message) => {
    await expectRefusal(BUILD, typeof module === "string" ? await watToWasm(module) : module, 1, message);
  });

  test("is refused by check and run too", async () => {
    const module = await watToWasm(ILL_TYPED);
    await expectRefusal(["check", "in.wasm"], module, 1, /in\.wasm: invalid module.*"broken"/);
    await expectRefusal(["run", "in.wasm"], module, 1, /in\.wasm: invalid module.*"broken"/, [gyre]);
  });

  test.each([
    ["(module\n  (func i32.nonsense))", /malformed text: .*\(at line 2, column 9\)/],
    [Buffer.from("(module ;; caf\xe9\n)", "latin1"), /not valid UTF-8; save it in that encoding/],
    [Buffer.from("\ufeff(module)", "utf16le"), /UTF-16.*UTF-8/],
    ['(module) (assert_return (invoke "f"))', /give it to `gyre wast`/],
  ])("as text %#", async (text, message) => {
    await expectRefusal(BUILD, text, 1, message, [gyre]);
  });
});

test.each([
  ["compressed", gzipSync("(module)"), /gzip data/],
  ["UTF-16", Buffer.from("\ufeff(module)", "utf16le"), /UTF-16/],
  ["a pointer of Git LFS", LFS_POINTER, /Git LFS/],
  ["a binary module", hello, /no script; give it to `gyre run`/],
])("a script that is %s", async (_, script, message) => {
  await expectRefusal(["wast", "in.wasm"], script, 1, message, [gyre]);
});

test.each([
  ["build missing.wasm -o out", 1, /cannot read missing\.wasm: no such file or directory; check the path/],
  ["check folder", 1, /cannot read folder: it is a directory; name a file/],
  ["check out/in.wasm", 1, /part of the path is not a directory/],
  ["build in.wasm -o missing/out", 1, /there is no directory missing; create it first/],
  ["build in.wasm -o folder", 1, /cannot write folder: it names a directory/],
  ["build in.wasm -o new/", 1, /cannot write new\/: it names a directory/],
  ["build in.wasm -o ./in.wasm", 2, /\.\/in\.wasm is the input/],
  ["", 2, /no command given; see `gyre --help`/],
  ["bild in.wasm", 2, /unknown command "bild"/],
  ["build -o out", 2, /no input file given; see `gyre build --help`/],
  ["build in.wasm", 2, /no output file given: add -o OUT/],
  ["build in.wasm other.wasm -o out", 2, /unexpected argument "other\.wasm"/],
  ["build in.wasm -o", 2, /-o needs a value: -o OUT/],
  ["build in.wasm -o out --fast=1", 2, /unknown flag "--fast"/],
  ["build in.wasm -o out -O3", 2, /no optimization level "3": choose 0, 1 or 2/],
  ["build in.wasm -o out --verify=no", 2, /--verify takes no value/],
  [
    "build in.wasm -o out --target x86_64-macos",
    2,
    /unknown target "x86_64-macos"; choose x86_64-linux, aarch64-linux or/,
  ],
  ["build in.wasm -o out --dir ::guest", 2, /a directory needs a path/],
  ["build in.wasm -o out --env =1", 2, /cannot name an environment variable/],
  ["check in.wasm -O2", 2, /unknown flag "-O2"; see `gyre check --help`/],
])("gyre %s", async (line, status, message) => {
  await expectRefusal(line.split(" ").filter(Boolean), hello, status, message);
});
