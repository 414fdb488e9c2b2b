// The flags and calls that look into the compiler: switches, timings and dumps.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { gyre, HELLO, importBuilt, runWast, temporaryDirectory, watToWasm } from "../support";
import { wasiGyre } from "./wasi-command";

/** Gives the optimizations something to change. */
const LOOPING = "(func (param i32) (loop (br_if 0 (local.tee 0 (i32.load (local.get 0))))))";
const hello = await watToWasm(HELLO.replace("(data", `${LOOPING} (data`));
const { compile } = await importBuilt();
const target = "x86_64-linux";
const plain = Buffer.from(await compile(hello, { target }));

describe.each([
  ["under Node", gyre],
  ["as a WASI command", wasiGyre],
])("%s", (_name, command) => {
  async function build(...flags: string[]) {
    const cwd = temporaryDirectory({ "a.wasm": hello });
    const result = await command(["build", "a.wasm", "-o", "a", "--target", target, ...flags], { cwd });
    return { ...result, output: result.status === 0 ? readFileSync(join(cwd, "a")) : undefined };
  }

  test("--disable changes the code as the library's option does", async () => {
    const { output } = await build("--disable", "unrolling,rotation", "--disable=alignment");
    expect(output.equals(plain)).toBe(false);
    expect(output.equals(await compile(hello, { target, disable: ["unrolling", "rotation", "alignment"] }))).toBe(true);
  });

  test("--timings and a dump cover the same documented passes, and leave the output alone", async () => {
    const { stdout, stderr, output } = await build("--timings", "--dump-after", "all", "--dump-func", "main");
    const passes = stdout.match(/(?<=^# function 3 after ).*/gm);
    expect([passes[0], passes.at(-1)]).toEqual(["decode", "encode"]);
    expect(stderr.match(/^[\w-]+(?= +\d+\.\d)/gm)).toEqual(["read", ...passes, "link", "total"]);
    expect(stdout).toMatch(/after allocate\nframe: [\s\S]*move rdi <- /);
    expect(output.equals(plain)).toBe(true);
    for (const pass of passes) expect(readFileSync(fromRoot("docs/command-line.md"), "utf8")).toContain(`\`${pass}\``);
  });

  test.each([
    ["--disable peeling,nonsense", 'no optimization "nonsense"; choose among inlining, '],
    ["--dump-after select", "need each other"],
    ["--dump-after select --dump-func 4", 'no function has the name or index "4"'],
    ["--dump-after load-elimination --dump-func 1 -O0", 'no pass "load-elimination" runs'],
  ])("%s is bad usage", async (flags, message) => {
    expect(await build(...flags.split(" "))).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

test("with the optimizations documented for -O1 and -O2 off, -O2 is -O0", async () => {
  const rows = readFileSync(fromRoot("docs/command-line.md"), "utf8").match(/(?<=^\| `-O[012]` \|).*/gm);
  const [always, ...later] = rows.map((row) => row.match(/(?<=`)[a-z-]+(?=`)/g));
  const disable = later.flat();
  const { message } = await compile(hello, { disable: ["?"] }).catch((error) => error);
  expect(message.split("among ")[1].split(", ").sort()).toEqual([...always, ...disable].sort());
  expect(await compile(hello, { disable })).toEqual(await compile(hello, { optimizationLevel: 0 }));
});

test("wast takes --disable", async () => {
  const script = '(module (func (export "f"))) (assert_return (invoke "f"))';
  expect(await runWast(script, ["--disable", "peeling"])).toMatchObject({ status: 0, passed: 1 });
});

test("stepping starts again once the instance has compiled something else", async () => {
  const { library } = await importBuilt("node/library.js");
  const { compiler } = await library.core();
  const compilation = new compiler.Compilation(new compiler.Options());
  compilation.feed(hello);
  const count = compilation.analyze();
  expect([compilation.step(1), compilation.step(1)]).toEqual(["decode", "dead-code"]);
  expect(compilation.dump()).toMatch(/^graph \(i32 i32\)/);
  await compile(hello);
  expect(() => compilation.dump()).toThrow(expect.objectContaining({ kind: "usage" }));
  expect(() => compilation.step(count)).toThrow(expect.objectContaining({ kind: "usage" }));
  expect(compilation.step(1)).toBe("decode");
  expect(plain.equals(compilation.read(compilation.link()))).toBe(true);
});
