// What is particular to the WASI command. bad-input.test.ts compares its messages with Node's.

import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTree } from "../../scripts/files.mjs";
import { gyre, HELLO, MANDELBROT, temporaryDirectory, watToWasm } from "../support";
import { wasiGyre } from "./wasi-command";

const hello = await watToWasm(HELLO);
const isExecutable = (path) => readFileSync(path, "latin1").startsWith("\x7fELF");

test.each([
  [[]],
  [["--target", "arm64", "-O1", "--verify", "--inherit-env", "--inherit-network"]],
  [["--net", "127.0.0.1", "--net", "[::1]/64:80"]],
  [["-O0", "--dir", ".", "--dir", "/tmp::/é", "--env", "B", "--env", "2=x", "--env", "1=y", "--env", "B=z"]],
  [["--timeout", "9s", "--max-memory", "64MiB", "--read-only-dir", "a::b", "--unknown-imports", "trap"]],
  [["--strip", "--no-wall"]],
  [["--target", "none", "--target", "x64", "--disable", "inlining,rotation", "--disable", "peeling"]],
])("writes what Node writes for %j, and reminds of chmod", async (flags) => {
  const cwd = temporaryDirectory({ "in.wasm": await watToWasm(MANDELBROT), wasi: "earlier" });
  await gyre(["build", "in.wasm", "-o", "node", "--target", "x64", ...flags], { cwd });
  const result = await wasiGyre(["build", "in.wasm", "-o", "wasi", ...flags], { cwd });
  expect(result).toMatchObject({ status: 0, stdout: "", stderr: expect.stringContaining("chmod +x wasi\n") });
  expect(readFileSync(join(cwd, "wasi"))).toEqual(readFileSync(join(cwd, "node")));
  expect(readdirSync(cwd).sort()).toEqual(["in.wasm", "node", "wasi"]);
});

test("reads a preloaded module as Node does, and does not overwrite it", async () => {
  const engine = await watToWasm(`(module (memory 8) (data (i32.const 0) "${"x".repeat(300_000)}"))`);
  const cwd = temporaryDirectory({ "in.wasm": hello, "engine.wasm": engine });
  const args = ["build", "in.wasm", "--target", "x64", "--preload", "engine=engine.wasm", "-q", "-o"];
  await gyre([...args, "node"], { cwd });
  expect(await wasiGyre([...args, "wasi"], { cwd })).toMatchObject({ status: 0, stderr: "" });
  expect(readFileSync(join(cwd, "wasi")).equals(readFileSync(join(cwd, "node")))).toBe(true);
  expect((await wasiGyre([...args, "engine.wasm"], { cwd })).stderr).toContain("engine.wasm is the input");
});

test("generates and uses a profile as Node does", async () => {
  const cwd = temporaryDirectory({ "in.wasm": hello });
  await gyre(["run", "--no-cache", "--profile-generate", "counts", "in.wasm"], { cwd });
  for (const flag of ["--profile-generate", "--profile-use"]) {
    const args = ["build", "in.wasm", "--target", "x64", flag, "counts", "-q", "-o"];
    await gyre([...args, "node"], { cwd });
    expect(await wasiGyre([...args, "wasi"], { cwd })).toMatchObject({ status: 0, stderr: "" });
    expect(readFileSync(join(cwd, "wasi")).equals(readFileSync(join(cwd, "node")))).toBe(true);
  }
});

test.each([
  "obj",
  "so",
  "asm",
  "so --prefix codec --guard-regions --interruptible",
  "obj --compact-memories",
  "obj --strip",
])("writes the files that Node writes for --emit %s", async (words) => {
  const [node, wasi] = [temporaryDirectory({ "in.wasm": hello }), temporaryDirectory({ "in.wasm": hello })];
  const args = ["build", "in.wasm", "-o", "out.x", "--emit", ...words.split(" "), "--target", "x64"];
  await gyre(args, { cwd: node });
  expect(await wasiGyre(args, { cwd: wasi })).toMatchObject({ status: 0, stderr: "" });
  expect(readTree(wasi)).toEqual(readTree(node));
});

test.each([
  [{ ".": "." }, "./a/in.wasm", "b/out"],
  [{ "/": "." }, "a/in.wasm", "/b/out"],
  [{ "/": "a", "/work/": "b", "/wor": "a" }, "/in.wasm", "/work/out"],
  [{ "../x": "a", "./y": "b" }, "../x/in.wasm", "y/out"],
])("finds its files in the directories %j", async (preopens, input, output) => {
  const cwd = temporaryDirectory({ "a/in.wasm": hello, "b/out": "earlier" });
  expect((await wasiGyre(["build", input, "-o", output], { cwd, preopens })).status).toBe(0);
  expect(isExecutable(join(cwd, "b/out"))).toBe(true);
});

test.each(["/in.wasm", "../in.wasm"])("says that %s is out of its reach", async (path) => {
  const cwd = join(temporaryDirectory({ "in.wasm": hello, "inner/in.wasm": hello }), "inner");
  const { status, stderr } = await wasiGyre(["check", path], { cwd });
  expect(status).toBe(1);
  expect(stderr).toMatch(/outside the directories that Gyre itself was given.*wasmtime run --dir/);
});

test("reads standard input, and writes through a symbolic link", async () => {
  const cwd = temporaryDirectory({ real: "earlier" });
  symlinkSync("real", join(cwd, "link"));
  await wasiGyre(["build", "-", "-o", "link"], { cwd, input: hello });
  expect(lstatSync(join(cwd, "link")).isSymbolicLink()).toBe(true);
  expect(isExecutable(join(cwd, "real"))).toBe(true);
});

test("offers only build and check, on binary modules", async () => {
  expect((await wasiGyre(["--help"])).stdout).toMatch(/Commands:\n +build .*\n +check .*\n\n/);
  expect(await wasiGyre(["run", "-"])).toMatchObject({ status: 2, stderr: expect.stringContaining("under Node") });
  const text = await wasiGyre(["check", "-"], { input: HELLO });
  expect(text).toMatchObject({ status: 1, stderr: expect.stringContaining("convert it to binary") });
});
