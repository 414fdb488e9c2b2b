// What a message advises works when it is followed.

import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gyre, HELLO, run, temporaryDirectory, watToWasm } from "../support";
import { wasiGyre } from "./wasi-command";

const START = '(func (export "_start"))';
const FOREIGN = `(module (import "env" "f" (func)) ${START})`;

/** Runs a command line in a directory that has the module as `in.wat`. */
function shellWith(module: string) {
  const cwd = temporaryDirectory({ "in.wat": module });
  return (line: string) => gyre(line.split(" "), { cwd });
}

test.each([
  ["a reactor", '(module (func (export "_initialize")) (func (export "NAME")))', 2],
  ["a module with no entry", '(module (func (export "NAME")))', 2],
  ["a module with foreign imports", `(module (import "env" "f" (func)) (import "env" "m" (memory 1)))`, 1],
])("the commands that are advised for %s succeed", async (_, module, count) => {
  const shell = shellWith(module);
  const { stderr } = await shell("build in.wat -o out");
  const commands = [...stderr.matchAll(/`gyre (.*?)`/g)].map(([, command]) => command);
  expect(commands).toHaveLength(count);
  for (const command of commands) {
    expect(await shell(`${command} in.wat${command.startsWith("build") ? " -o out" : ""}`)).toMatchObject({
      status: 0,
    });
  }
});

test.each(["build in.wat -o out", "run in.wat", "explain in.wat --emit exe --func 1 -o out.html"])(
  "`gyre %s` takes the flag that it advises for an unknown import",
  async (line) => {
    const shell = shellWith(FOREIGN);
    expect((await shell(line)).stderr).toContain("--unknown-imports trap");
    expect(await shell(line.replace(" ", " --unknown-imports trap "))).toMatchObject({ status: 0 });
  },
);

test("run says so when the advised flag went to the guest", async () => {
  const shell = shellWith(FOREIGN);
  const note = "--unknown-imports belongs in front of in.wat";
  expect((await shell("run in.wat --unknown-imports=trap")).stderr).toContain(note);
  expect((await shell("run in.wat --verbose")).stderr).not.toContain("belongs");
});

test("every unmet import is named, with its own reason", async () => {
  const { stderr } = await shellWith(`(module
    (import "env" "f" (func))
    (import "wasi_snapshot_preview1" "sched_yield" (func))
    (import "wasi_snapshot_preview1" "proc_exit" (func (param i32)))
    (import "env" "t" (tag))
    (import "env" "g" (func)) ${START})`)("build in.wat -o out");
  expect(stderr).toMatch(/function "env" "f", function "env" "g": [^.]*wasm32-wasip1/);
  expect(stderr).toMatch(/"sched_yield": it is declared as \(\) -> \(\); declare it as \(\) -> \(i32\)/);
  expect(stderr).toMatch(/tag "env" "t": [^.]*--preload/);
  expect(stderr).not.toContain("proc_exit");
});

test("hundreds of unmet functions are counted, and hide no tag behind them", async () => {
  const functions = Array.from({ length: 300 }, (_, i) => `(import "env" "f${i}" (func))`).join(" ");
  const { stderr } = await shellWith(`(module ${functions} (import "env" "t" (tag)))`)("build in.wat -o out");
  expect(stderr).toMatch(/"f49": .*tag "env" "t".*Nor 250 more/);
});

test.each(["it's $HOME; *", "-x"])("the reminder of chmod works in a shell for %j", async (name) => {
  const cwd = temporaryDirectory({ "in.wasm": await watToWasm(HELLO) });
  const { stderr } = await wasiGyre(["build", "in.wasm", `--output=${name}`], { cwd });
  expect(await run("sh", ["-c", stderr.split("run: ")[1]], { cwd })).toMatchObject({ status: 0, stderr: "" });
  expect(statSync(join(cwd, name)).mode & 0o100).toBe(0o100);
});
