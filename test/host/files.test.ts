// Files as people have them, that give the clean file's result. bad-input.test.ts has those that give a message.

import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  commandLinePath,
  gyre,
  HELLO,
  importBuilt,
  joined,
  run,
  section,
  sized,
  temporaryDirectory,
  watToWasm,
} from "../support";
import { nativeGyre } from "./native-gyre";

const { compile } = await importBuilt();
const hello = await watToWasm(HELLO);
const clean = Buffer.from(await compile(hello));
const fromWindows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

test("text may have a byte-order mark and CRLF, and come a byte at a time", async () => {
  const text = fromWindows(`;; a comment\n${HELLO}`);
  const bytes = Array.from(Buffer.from(text), (byte) => Uint8Array.of(byte));
  for (const source of [text, bytes]) expect(Buffer.from(await compile(source))).toEqual(clean);
});

test("so may a script, with any name", async () => {
  const script = `(module (func (export "f")))\n;; a comment\n(assert_return (invoke "f"))\n`;
  const cwd = temporaryDirectory({ "мой тест": fromWindows(script) });
  expect(await gyre(["wast", "мой тест"], { cwd })).toMatchObject({ stdout: "1 passed, 0 failed, 0 skipped\n" });
});

test.each([
  ["cut short", [1, 9, 1, 0]],
  ["no UTF-8", [1, 4, 1, 0, 1, 0xff]],
  ["full of claims", [1, 5, 0xff, 0xff, 0xff, 0xff, 0x0f]],
])("a name section that is %s is ignored", async (_, content) => {
  const nameless = await watToWasm('(module (func (export "_start")))');
  const damaged = joined(nameless, section(0, sized(Buffer.from("name")), content));
  expect(await compile(damaged)).toEqual(await compile(nameless));
});

test.each([
  ["Node", async () => [process.execPath, await commandLinePath("release")]],
  ["native Gyre", async () => [await nativeGyre()]],
])("%s takes any path, and writes where it is told", async (_, commandOf) => {
  const command = await commandOf();
  const cwd = temporaryDirectory({ "my 文件/é ü.wat": hello, in: hello, log: "before" });
  const read = (name: string) => readFileSync(join(cwd, name));
  const shell = (line: string) =>
    run(
      "bash",
      [
        "-c",
        `set -o pipefail; gyre=("$@"); build() { "\${gyre[@]}" build -q --target ${process.arch} "$@"; }; ${line}`,
        "bash",
        ...command,
      ],
      { cwd },
    );

  expect(shell('build "my 文件/é ü.wat" -o "my 文件/برنامج 1"').status).toBe(0);
  expect(read("my 文件/برنامج 1")).toEqual(clean);

  expect(shell("build in -o /dev/stdout >> log && build in -o - | cat >> log").status).toBe(0);
  expect(read("log")).toEqual(joined(Buffer.from("before"), clean, clean));
  // What Node gives a child is a socket.
  expect(shell("build in --emit obj -o /dev/stdout").stdout).toMatch(/^\x7fELF/);

  symlinkSync("made", join(cwd, "dangling"));
  expect(shell("build in -o dangling").status).toBe(0);
  expect([lstatSync(join(cwd, "dangling")).isSymbolicLink(), read("made")]).toEqual([true, clean]);

  expect(shell("build in -o /dev/stdout > /dev/full").stderr).toContain("the disk is full");
  const dump = "build in -o made --dump-after select --dump-func _start";
  expect(shell(`${dump} > /dev/full`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("the disk is full"),
  });
  expect(shell("ulimit -f 1; build in -o made").stderr).toContain("ulimit -f");
  expect(shell("ln in twin; build in -o twin").stderr).toContain("twin is the input");
  expect([read("made"), read("twin")]).toEqual([clean, Buffer.from(hello)]);
  expect(readdirSync(cwd).sort()).toEqual(["dangling", "in", "log", "made", "my 文件", "twin"]);
});
