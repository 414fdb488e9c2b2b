// How directories get into an output. test/runtime/wasi/embedded.test.ts has what a guest sees of them.

import { mkdirSync, readFileSync, statSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { gyre, importBuilt, run, temporaryDirectory, watToWasm } from "../support";
import { wasiGyre } from "./wasi-command";

/** Prints the file `f` of its first directory. */
const CAT = await watToWasm(`(module
  (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory 1)
  (data (i32.const 0) "\\40\\00\\00\\00\\40\\00\\00\\00f")
  (func (export "_start")
    (drop (call $open (i32.const 3) (i32.const 1) (i32.const 8) (i32.const 1) (i32.const 0) (i64.const 2) (i64.const 0)
      (i32.const 0) (i32.const 12)))
    (drop (call $read (i32.load (i32.const 12)) (i32.const 0) (i32.const 1) (i32.const 4)))
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 12)))))`);

const compile = async (embed) => (await importBuilt()).compile(CAT, { target: "x64", embed });
const BUILD = ["build", "in.wasm", "--target", "x64", "--embed-dir", "data::/data", "-o"];

it("every host writes the same bytes for the same names and contents", async () => {
  const large = new Uint8Array(1_500_000).fill(7);
  const files = { "b/c": "text", a: large, ["__proto__"]: "", é: "", "10": "", "9": "" };
  const inData = Object.entries(files).map(([name, contents]) => [`data/${name}`, contents]);
  const cwd = temporaryDirectory({ "in.wasm": CAT, ...Object.fromEntries(inData) });
  mkdirSync(join(cwd, "data/empty"));
  symlinkSync("b/../b/c", join(cwd, "data/f"));
  const { stderr } = await gyre([...BUILD, "node"], { cwd });
  expect(stderr).toMatch(/^gyre: wrote node [^;]*$/);
  utimesSync(join(cwd, "data/a"), 1, 1);
  expect(await wasiGyre([...BUILD, "wasi"], { cwd })).toMatchObject({ status: 0 });
  const expected = Buffer.from(
    await compile([{ guest: "/data", files: { f: { link: "b/../b/c" }, empty: { directory: true }, ...files } }]),
  );
  for (const name of ["node", "wasi"]) expect(readFileSync(join(cwd, name)).equals(expected), name).toBe(true);
});

it("run's cache notices a change that keeps a file's size and time", async () => {
  const cwd = temporaryDirectory({ "in.wasm": CAT, "data/f": "" });
  const env = { ...process.env, XDG_CACHE_HOME: join(cwd, "cache") };
  for (const text of ["one", "two"]) {
    writeFileSync(join(cwd, "data/f"), text);
    utimesSync(join(cwd, "data/f"), 1, 1);
    expect(await gyre(["run", "--embed-dir", "data", "in.wasm"], { cwd, env })).toMatchObject({ stdout: text });
  }
});

it.for([
  ["a pipe", (data) => run("mkfifo", [`${data}/pipe`]), "cannot embed data/pipe: it is a device, a pipe or a socket"],
  [
    "a link that leads out",
    (data) => symlinkSync("../in.wasm", `${data}/out`),
    "/data/out: it is a link to ../in.wasm",
  ],
  ["too many bytes", (data) => truncateSync(`${data}/f`, 2 ** 30 + 1), "data/f: the embedded files would take more"],
  ["a name that is no UTF-8", (data) => writeFileSync(Buffer.from(`${data}/\xff`, "latin1"), ""), "is not UTF-8"],
])("both command lines refuse %s, and write nothing", async ([, spoil, message]) => {
  const cwd = temporaryDirectory({ "in.wasm": CAT, "data/f": "" });
  spoil(join(cwd, "data"));
  for (const commandLine of [gyre, wasiGyre]) {
    const { status, stderr } = await commandLine([...BUILD, "out"], { cwd });
    expect([status === 0, stderr]).toEqual([false, expect.stringContaining(message)]);
  }
  expect(statSync(join(cwd, "out"), { throwIfNoEntry: false })).toBeUndefined();
});

it.for([
  [{ a: { link: "/etc" } }, "/data/a: it is a link to /etc, which leads out"],
  [{ "d/up": { link: ".." }, "d/out": { link: "up/.." } }, "/data/d/out: it is a link to up/.., which leads out"],
  [{ a: { link: "" } }, "a link needs a target"],
  [{ a: "", "a/b": "" }, "/data/a/b: /data/a is no directory"],
  [{ "a/b": "", a: "" }, "/data/a: there is an entry of that name already"],
  [{ "../a": "" }, "give a relative path"],
  [{ "/a": "" }, "give a relative path"],
  [{ ["n".repeat(256)]: "" }, "at most 255 bytes"],
  [{ [`${"n/".repeat(2048)}n`]: "" }, "at most 4095 bytes"],
  [{ a: 1 }, "embed must be a list like"],
  [new Map([["a", ""]]), "embed must be a list like"],
])("the library refuses bad files, case %#", async ([files, message]) => {
  await expect(compile([{ guest: "/data", files }])).rejects.toThrow(message);
});
