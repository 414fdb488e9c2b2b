// The command lines' part in the target for Windows: names of files, paths, and Wine.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  commandLinePath,
  gyre,
  HAS_WINE,
  HELLO,
  importBuilt,
  printerOf,
  temporaryDirectory,
  temporaryFile,
  WINDOWS,
  watToWasm,
} from "../support";
import { wasiGyre } from "./wasi-command";

const APP = await watToWasm(HELLO);
const FOR_WINDOWS = ["--target", WINDOWS];

describe.each([
  ["under Node", gyre],
  ["as the WASI command", wasiGyre],
])("build %s", (_, command) => {
  test.each([
    ["exe", "app", ["app.exe"]],
    ["exe", "app.com", ["app.com"]],
    ["obj", "v1.0/app", ["v1.0/app.h", "v1.0/app.obj"]],
    ["so", "app", ["app.dll", "app.h", "app.lib"]],
  ])("with --emit %s -o %s writes %j", async (emit, output, expected) => {
    const cwd = temporaryDirectory({ "v1.0/in.wasm": APP });
    const args = ["build", "v1.0/in.wasm", ...FOR_WINDOWS, "--emit", emit, "-o", output];
    expect(await command(args, { cwd })).toMatchObject({ status: 0, stderr: expect.not.stringContaining("chmod") });
    expect(readdirSync(cwd, { recursive: true }).sort()).toEqual([...expected, "v1.0", "v1.0/in.wasm"].sort());
  });

  test.each([
    [["in.exe", "-o", "in"], "in.exe is the input"],
    [["in.exe", "--emit", "so", "-o", "a.LIB"], "the import library would replace a.LIB"],
  ])("refuses %j", async (args, problem) => {
    const cwd = temporaryDirectory({ "in.exe": APP });
    const result = await command(["build", ...FOR_WINDOWS, ...args], { cwd });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(problem) });
  });
});

test("a device gets no extension", async () => {
  const { stderr } = await gyre(["build", "-", ...FOR_WINDOWS, "-o", "/dev/null"], { input: APP });
  expect(stderr).toContain("wrote /dev/null (");
});

test.each([
  ["C:\\x::/y", "C:\\x", "/y"],
  ["C:::/c", "C:", "/c"],
  ["c::/c", "c", "/c"],
])("--dir %s has its two paths told apart", async (value, host, guest) => {
  const { parseInvocation } = await importBuilt("entry/command-line/invocation.js");
  const { settings } = parseInvocation(["run", "--dir", value, "a.wasm"], "", false);
  expect(settings).toMatchObject([{ text: host, second: guest }]);
});

test.each([
  ["C:\\x\\y", "/x/y"],
  ["c:/", "/"],
  ["D:", "."],
  ["..\\x", "../x"],
  ["\\\\server\\share\\x", "/x"],
  ["\\\\?\\C:\\x", "/x"],
  ["\\\\?\\UNC\\server\\share", "/"],
])("the guest knows %s as %s", async (path, guest) => {
  const { compile } = await importBuilt();
  const build = (name: string) =>
    compile(APP, { target: WINDOWS, directories: [{ host: path, guest: name }], embed: [{ guest: name, files: {} }] });
  const [byDefault, named, other] = [await build(path), await build(guest), await build(`${guest}z`)];
  expect(Buffer.compare(byDefault, named)).toBe(0);
  expect(Buffer.compare(byDefault, other)).not.toBe(0);
});

describe.skipIf(!HAS_WINE)("under Wine", () => {
  test("run passes on arguments whatever the locale, and is quiet", async () => {
    const args = ["a b", "", 'c"\\', "é😀"];
    const env = { ...process.env, LC_ALL: "C", WINEDEBUG: undefined, WINEDLLOVERRIDES: undefined };
    const result = await gyre(["run", ...FOR_WINDOWS, "-", ...args], { input: printerOf("args"), env });
    expect(result).toMatchObject({ status: 0, stderr: "" });
    expect(result.stdout.split("\0").slice(1, -1)).toEqual(args);
  });

  test("run gives the guest the module's name", async () => {
    const { stdout } = await gyre(["run", ...FOR_WINDOWS, temporaryFile("clang++.wat", printerOf("args"))]);
    expect(stdout.split("\0")[0]).toMatch(/\/clang\+\+\.wat$/);
  });

  test("run passes on a trap's status and report", async () => {
    const input = `(module (func (export "_start") unreachable))`;
    const result = await gyre(["run", "--no-cache", ...FOR_WINDOWS, "-"], { input });
    expect(result).toMatchObject({ status: 134, stdout: "", stderr: expect.stringMatching(/^wasm trap: unreachable/) });
  });

  test("run ends its guest on an interrupt, and then ends as interrupted", async () => {
    const spinner = temporaryFile("a.wat", HELLO.replace(/\)\)$/, "(loop (br 0))))"));
    const child = spawn(process.execPath, [await commandLinePath(), "run", "--timeout=1m", ...FOR_WINDOWS, spinner]);
    await once(child.stdout, "data");
    child.kill("SIGINT");
    expect(await once(child, "close")).toEqual([null, "SIGINT"]);
  });

  test("wast plays a script", async () => {
    const input = `(module (func (export "f") (result i32) (i32.const 7))) (assert_return (invoke "f") (i32.const 7))`;
    const result = await gyre(["wast", ...FOR_WINDOWS, "-"], { input });
    expect(result).toMatchObject({ status: 0, stdout: "1 passed, 0 failed, 0 skipped\n", stderr: "" });
  });
});

describe.skipIf(process.arch !== "x64")("run", () => {
  /** With a script in the place of Wine. */
  function runWith(script: string | undefined, variables = {}) {
    const directory = temporaryDirectory(script ? { wine: `#!/bin/sh\n${script}` } : {});
    if (script) chmodSync(join(directory, "wine"), 0o755);
    const env = { PATH: directory, XDG_CACHE_HOME: directory, ...variables };
    return gyre(["run", ...FOR_WINDOWS, "-"], { input: APP, env }).then((result) => ({ ...result, directory }));
  }

  test("says what to install if Wine is missing, and where it failed if it does not start", async () => {
    expect(await runWith(undefined)).toMatchObject({ status: 1, stderr: expect.stringContaining("install wine") });
    const { status, stderr, directory } = await runWith("exit 1");
    expect({ status, stderr }).toEqual({
      status: 1,
      stderr: expect.stringContaining(`start in ${directory}/gyre/wine;`),
    });
  });

  test("keeps its prefix in its cache, unless the user has one", async () => {
    const script = 'echo "$WINEPREFIX"; [ "$1" != cmd ] || read -r _';
    const { stdout, directory } = await runWith(script);
    expect(stdout).toBe(`${directory}/gyre/wine\n`);
    const own = await runWith(script, { WINEPREFIX: "/elsewhere" });
    expect(own.stdout).toBe("/elsewhere\n");
    expect(existsSync(join(own.directory, "gyre/wine"))).toBe(false);
  });

  test("lends none of its streams to the program that starts Wine's server", async () => {
    const script = 'echo leaked >&2; echo ready; [ "$1" != cmd ] || read -r _';
    expect(await runWith(script)).toMatchObject({ status: 0, stdout: "ready\n", stderr: "leaked\n" });
  });
});
