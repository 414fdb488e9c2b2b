import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { buildAndRun, buildExecutable, HELLO, requireTool, run } from "../support";

const TARGETS = [
  ["x86_64-linux", "X86-64"],
  ["aarch64-linux", "AArch64"],
];

test.each(TARGETS)("a program that prints one line takes under 26 KB for %s", async (target) => {
  expect(statSync(await buildExecutable(HELLO, ["--target", target])).size).toBeLessThan(26_000);
});

describe.skipIf(!requireTool("readelf")).each(TARGETS)("an executable for %s", (target, machine) => {
  async function readElf(flag) {
    const { stdout, stderr } = run("readelf", ["--wide", flag, await buildExecutable(HELLO, ["--target", target])]);
    expect(stderr).toBe("");
    return stdout;
  }

  test("is static, and for its machine", async () => {
    const report = await readElf("--all");
    expect(report).toMatch(new RegExp(`Type: +EXEC.*\n.*Machine:.*${machine}`));
    expect(report).not.toMatch(/INTERP|DYNAMIC/);
  });

  test("has no segment that is both writable and executable, nor an executable stack", async () => {
    const rows = (await readElf("--segments")).matchAll(/^ +(\w+) +(?:0x\w+ ){5}(...)/gm);
    expect([...rows].map(([, type, flags]) => `${type} ${flags}`)).toEqual([
      "LOAD R E",
      "LOAD R  ",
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
