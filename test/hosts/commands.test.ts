// The hosts that build from a shell.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { requireTool, run } from "../support";
import { commandsFor, expectBuilds, MANUAL, requirePython, shell, TARGETS, workspace } from "./workspace";

test.each(commandsFor("Node"))("%s", (command) => expectBuilds(command, workspace("node")));

test.each(commandsFor("Deno"))("%s", (command) => expectBuilds(command, workspace("deno")));

test("Deno runs a program", () => {
  const { stdout } = shell("deno run -A node_modules/gyre/dist/cli/gyre.js run app.wasm", workspace());
  expect(stdout).toContain("########");
});

const [withCommandLine, withPackage] = commandsFor("wasmtime");

describe.skipIf(!requirePython())("wasmtime's Python package", () => {
  test.each(commandsFor("Python"))("%s", (command) => expectBuilds(command, workspace("python")));
  test(withPackage, () => expectBuilds(withPackage, workspace("wasmtime")));
});

// Not demanded even in CI, which runs the same component through the Python package.
test.skipIf(shell("command -v wasmtime", ".").status !== 0)(withCommandLine, () => {
  expectBuilds(withCommandLine, workspace());
});

test("native Gyre writes what Node writes", () => {
  const cwd = workspace();
  const [makeGyre, useGyre] = commandsFor("Native");
  expect(shell(makeGyre, cwd)).toMatchObject({ status: 0 });
  expectBuilds(useGyre, cwd);
});

const emulator = process.arch === "x64" ? "qemu-aarch64" : "qemu-x86_64";

test.skipIf(!requireTool(emulator)).each(TARGETS)("native Gyre for %s builds itself to the same bytes", (target) => {
  const { status, stdout, stderr } = run(process.execPath, [fromRoot("scripts/native.mjs"), target]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toContain("it builds itself to the same bytes");
});

test("the manual's snippets are the examples' own code", () => {
  const snippets = [...MANUAL.matchAll(/From \[.*?\]\(\.\.\/(.*?)\).*?```\w+\n(.*?)```/gs)];
  const unindented = (text) => text.replace(/^ +/gm, "");
  expect(snippets).toHaveLength(5);
  for (const [, path, code] of snippets) {
    expect(unindented(readFileSync(fromRoot(path), "utf8"))).toContain(unindented(code));
  }
});
