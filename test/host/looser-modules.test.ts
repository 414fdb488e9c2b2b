// Modules that are not plain commands of WASI preview 1.

import { describe, expect, test } from "vitest";
import { buildAndRun, gyre, temporaryDirectory, watToWasm } from "../support";
import { wasiGyre } from "./wasi-command";

const invoke = (module, name, args = [], flags = []) =>
  gyre(["run", ...flags, "--invoke", name, "-", ...args], { input: module });

describe("--unknown-imports trap", () => {
  const flags = ["--unknown-imports", "trap"];
  const calling = (body) => `(module
    (import "env" "f" (func $foreign (result i32)))
    (import "wasi_snapshot_preview1" "unstable_fd_seek" (func $unknown (param i32 i64 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "sched_yield" (func $mistyped))
    (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (func (export "_start") ${body} (call $exit (i32.const 3))))`;

  test("runs a module that calls none", async () => {
    expect(await buildAndRun(calling(""), { flags })).toMatchObject({ status: 3, stderr: "" });
  });

  test.each([
    ['"env" "f"', "(drop (call $foreign))"],
    ['"unstable_fd_seek"', "(drop (call $unknown (i32.const 0) (i64.const 0) (i32.const 0) (i32.const 0)))"],
    ['"sched_yield"', "(call $mistyped)"],
  ])("names %s when it is called", async (name, body) => {
    const { status, stderr } = await buildAndRun(calling(body), { flags });
    expect(status).toBe(134);
    expect(stderr).toContain("call of an unknown import");
    expect(stderr).toContain(name);
  });

  test("is a flag of the WASI command too", async () => {
    const cwd = temporaryDirectory({ "in.wasm": await watToWasm(calling("")) });
    const build = ["build", "in.wasm", "-o", "out"];
    expect((await wasiGyre(build, { cwd })).stderr).toContain("--unknown-imports trap");
    expect((await wasiGyre([...build, ...flags], { cwd })).status).toBe(0);
  });
});

describe("--invoke", () => {
  const identity = (types) => {
    const body = types.map((_, i) => `(local.get ${i})`).join(" ");
    return `(module (func (export "f") (param ${types.join(" ")}) (result ${types.join(" ")}) ${body}))`;
  };

  test.each([
    ["count", "1\n"],
    ["_initialize", ""],
  ])("initializes a reactor once for %s", async (name, stdout) => {
    const reactor = `(module (global $n (mut i32) (i32.const 0))
      (func (export "_initialize") (if (global.get $n) (then unreachable)) (global.set $n (i32.const 1)))
      (func (export "count") (result i32) (global.get $n)))`;
    expect(await invoke(reactor, name)).toMatchObject({ status: 0, stdout, stderr: "" });
  });

  test.each([
    ["g", "i32", ["1"], "no such function"],
    ["f", "i32", [], "an argument for each parameter"],
    ["f", "f64", ["1.5x"], "is no f64"],
    ["f", "externref", ["0"], "only numbers"],
  ])("refuses %s of %s with %j", async (name, type, args, message) => {
    const stderr = expect.stringContaining(message);
    expect(await invoke(identity([type]), name, args)).toMatchObject({ status: 1, stderr });
  });
});

test("wasi_unstable has its own constants and layouts", async () => {
  const module = `(module
    (import "wasi_unstable" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
    (import "wasi_unstable" "fd_seek" (func $seek (param i32 i64 i32 i32) (result i32)))
    (import "wasi_unstable" "fd_filestat_get" (func $stat (param i32 i32) (result i32)))
    (import "wasi_unstable" "path_filestat_get" (func $statPath (param i32 i32 i32 i32 i32) (result i32)))
    (import "wasi_unstable" "poll_oneoff" (func $poll (param i32 i32 i32 i32) (result i32)))
    (memory (export "memory") 1)
    (data (i32.const 0) "file")
    (func $position (param i64 i32) (result i64)
      (drop (call $seek (i32.load (i32.const 8)) (local.get 0) (local.get 1) (i32.const 16)))
      (i64.load (i32.const 16)))
    (func (export "f") (result i32 i64 i64 i64 i32 i32 i64 i32 i64 i32 i32 i64)
      (call $open (i32.const 3) (i32.const 0) (i32.const 0) (i32.const 4) (i32.const 0)
        (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 8))
      (call $position (i64.const 2) (i32.const 2))
      (call $position (i64.const 1) (i32.const 0))
      (call $position (i64.const -1) (i32.const 1))
      (call $stat (i32.load (i32.const 8)) (i32.const 65480))
      (i32.load (i32.const 65500))
      (i64.load (i32.const 65504))
      (call $statPath (i32.const 3) (i32.const 0) (i32.const 0) (i32.const 4) (i32.const 64))
      (i64.load (i32.const 88))
      ;; Two clocks: the first waits for an hour, and the second has an identifier that is no clock's number.
      (i64.store (i32.const 288) (i64.const 3600_000_000_000))
      (i64.store (i32.const 312) (i64.const 77))
      (i64.store (i32.const 328) (i64.const 99))
      (call $poll (i32.const 256) (i32.const 512) (i32.const 2) (i32.const 16))
      (i32.load (i32.const 16))
      (i64.load (i32.const 512))))`;
  const { stdout, stderr } = await invoke(module, "f", [], ["--dir", temporaryDirectory({ file: "0123456789" })]);
  expect(stdout + stderr).toBe(`${[0, 2, 3, 9, 0, 1, 10, 0, 10, 0, 1, 77].join("\n")}\n`);
});
