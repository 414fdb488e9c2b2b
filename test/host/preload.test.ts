// How preloaded modules get to the compiler.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gyre, HELLO, importBuilt, temporaryDirectory, watToWasm } from "../support";

const { compile } = await importBuilt();
const engineOf = (answer: number) => `(module (func (export "answer") (result i32) (i32.const ${answer})))`;
const ENGINE = engineOf(42);

test.each([
  [["--preload", "engine"], 2, '--preload takes NAME=FILE, such as engine=engine.wasm, not "engine"'],
  [["--preload", "=engine.wat"], 2, "--preload takes NAME=FILE"],
  [["--preload", "engine="], 2, "--preload takes NAME=FILE"],
  [["--preload", "a=-", "--preload", "b=-"], 2, "only one input can come from standard input"],
  [["--preload", "engine=absent.wasm"], 1, "cannot read absent.wasm: no such file"],
  [["--preload", "engine=bad.wat"], 1, "bad.wat: malformed text"],
  [["--preload", "engine=engine.wat", "-o", "engine.wat"], 2, "engine.wat is the input"],
])("build %j is refused, and writes nothing", async (flags, status, message) => {
  const cwd = temporaryDirectory({ "a.wat": HELLO, "bad.wat": "(module (func", "engine.wat": ENGINE });
  const result = await gyre(["build", "a.wat", "-o", "a", ...flags], { cwd });
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(readdirSync(cwd).sort()).toEqual(["a.wat", "bad.wat", "engine.wat"]);
  expect(readFileSync(join(cwd, "engine.wat"), "utf8")).toBe(ENGINE);
});

test("run builds again when a preloaded file has changed, and only then", async () => {
  const cwd = temporaryDirectory({ "a.wat": HELLO });
  const counts = [];
  for (const answer of [1, 1, 2]) {
    writeFileSync(join(cwd, "engine.wat"), engineOf(answer));
    const env = { ...process.env, XDG_CACHE_HOME: cwd };
    expect((await gyre(["run", "--preload", "engine=engine.wat", "a.wat"], { cwd, env })).stdout).toBe("hello\n");
    counts.push(readdirSync(join(cwd, "gyre")).length);
  }
  expect(counts).toEqual([1, 1, 2]);
});

test("the library takes any form of source, and writes what the command line does on two threads", async () => {
  const filler = `(func ${"(drop (i32.const 1))".repeat(20_000)})`.repeat(3);
  const main = HELLO.replace(/\)\s*$/, `${filler})`);
  const cwd = temporaryDirectory({ "a.wat": main, "engine.wat": ENGINE });
  await gyre(["build", "a.wat", "-o", "a", "-j2", "--preload", "engine=engine.wat"], { cwd });
  const bytes = await watToWasm(ENGINE);
  for (const preload of [{ engine: ENGINE }, new Map([["engine", [bytes.subarray(0, 9), bytes.subarray(9)]]])]) {
    expect(readFileSync(join(cwd, "a")).equals(await compile(main, { preload }))).toBe(true);
  }
});

test.each([
  ["engine.wasm", "usage", "preload must map each name to a module"],
  [{ engine: 1 }, "usage", 'preload "engine": give the module as text'],
  [{ engine: "(module (func" }, "malformed", 'preload "engine": malformed text'],
  [{ engine: Array(256).fill(new Uint8Array(1 << 20)) }, "limit", "less than 256 MiB"],
])("the library refuses a bad preload: %#", async (preload, kind, message) => {
  await expect(compile(HELLO, { preload })).rejects.toMatchObject({ kind, message: expect.stringContaining(message) });
});
