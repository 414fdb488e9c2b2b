import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { buildAndRun, buildExecutable, HELLO, requireTool, run } from "../support";

const TARGETS = [
  ["x86_64-linux", "X86-64"],
  ["aarch64-linux", "AArch64"],
];

test.each(TARGETS)("a program that prints one line takes under 28 KB for %s", async (target) => {
  expect(statSync(await buildExecutable(HELLO, ["--target", target])).size).toBeLessThan(28_000);
});

describe.skipIf(!requireTool("readelf")).each(TARGETS)("an executable for %s", (target, machine) => {
  async function readElf(flag) {
    const { stdout, stderr } = run("readelf", ["--wide", flag, await buildExecutable(HELLO, ["--target", target])]);
    expect(stderr).toBe("");
    return stdout;
  }

  test("is static and position-independent, and for its machine", async () => {
    const report = await readElf("--all");
    expect(report).toMatch(new RegExp(`Type: +DYN.*\n.*Machine:.*${machine}`));
    expect(report).not.toMatch(/INTERP|DYNAMIC/);
    expect(report).toContain("There are no relocations in this file.");
  });

  test("has no segment that is both writable and executable, nor an executable stack", async () => {
    const rows = (await readElf("--segments")).matchAll(/^ +(\w+) +(?:0x\w+ ){5}(...)/gm);
    expect([...rows].map(([, type, flags]) => `${type} ${flags}`)).toEqual([
      "LOAD R E",
      "LOAD R  ",
      "LOAD RW ",
      "GNU_EH_FRAME R  ",
      "NOTE R  ",
      "GNU_STACK RW ",
    ]);
  });

  test("has a symbol, with a size, for each of the guest's functions", async () => {
    const symbols = await readElf("--symbols");
    for (const name of ["main", "print", "gyre_stub_start"]) {
      expect(symbols).toMatch(new RegExp(` [1-9]\\d* FUNC .* ${name}\n`));
    }
  });
});

const isRandomized = readFileSync("/proc/sys/kernel/randomize_va_space", "utf8").trim() !== "0";

test.skipIf(!isRandomized)("each run has its code at another address, and only the linear memory low", async () => {
  const path = await buildExecutable(`(module
    (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
    (memory (export "memory") 1)
    (data (i32.const 0) "\\10\\00\\00\\00\\01")
    (func (export "_start")
      (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
      (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))))`);

  async function findCode() {
    const child = spawn(path);
    await once(child.stdout, "data");
    const mappings = readFileSync(`/proc/${child.pid}/maps`, "utf8").trim().split("\n");
    child.stdin.end();
    await once(child, "close");
    expect(mappings[0]).toMatch(/^70000000-/);
    return mappings.find((line) => line.includes("r-xp") && line.endsWith(path)).split("-")[0];
  }

  expect(await findCode()).not.toBe(await findCode());
});

test.skipIf(!requireTool("strip"))("a stripped executable keeps the names in its backtraces", async () => {
  const path = await buildExecutable(`(module (func $named (export "_start") unreachable))`);
  expect(run("strip", [path]).status).toBe(0);
  expect(run(path)).toMatchObject({ status: 134, stderr: expect.stringContaining("<named>") });
});

test("data segments apply in order, whether joined, far apart or overlapping", async () => {
  const segments = `(data (i32.const 16) "ab") (data (i32.const 20) "cd") (data (i32.const 900) "x")
    (data (i32.const 17) "B") (data (i32.const 19) "-")`;
  const { stdout } = await buildAndRun(HELLO.replace(/\(data .*\)/, segments));
  expect(stdout).toBe("aB\0-cd");
});
