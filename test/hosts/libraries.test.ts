// The examples that call native code in their own process, with the commands of docs/libraries.md and docs/native.md.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { buildDecoder, pngOf, requireDecoder } from "../library/example";
import { watToWasm } from "../support";
import { commandsFor, requirePython, shell, workspace } from "./workspace";

const MANUAL = readFileSync(fromRoot("docs/libraries.md"), "utf8");
const NATIVE_MANUAL = readFileSync(fromRoot("docs/native.md"), "utf8");
/** Makes SQLite grow its memory, and call JavaScript for the time. */
const LARGE_QUERY = `with recursive n(i) as (select 1 union all select i + 1 from n where i < 200000)
  select count(*), length(group_concat(hex(zeroblob(100)))), date('now') > '2020' from n`;

test.each(commandsFor("Packages", NATIVE_MANUAL))("%s", (command) => {
  const cwd = workspace("node");
  cpSync(fromRoot("test/hosts/node_modules/sql.js"), join(cwd, "node_modules/sql.js"), { recursive: true });
  expect(shell(command, cwd)).toMatchObject({ status: 0, stdout: "42|SQLITE\n", stderr: "" });
  expect(shell(command.replace(/".*"/, `"${LARGE_QUERY}"`), cwd)).toMatchObject({ stdout: "200000|40199999|1\n" });
  expect(shell(command.replace("select", "selekt"), cwd)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("syntax error"),
  });
});

test("under Deno, bytes that were transferred out of a memory's buffer outlast its disposal", () => {
  const cwd = workspace();
  const script = `import { instantiate } from "gyre/native";
    const { instance } = await instantiate('(module (memory (export "memory") 1) (data (i32.const 0) "a"))');
    const moved = instance.exports.memory.buffer.transfer();
    const size = instance.exports.memory.buffer.byteLength;
    instance.dispose();
    console.log(size + new Uint8Array(moved)[0] + "");`;
  writeFileSync(join(cwd, "transfer.mjs"), script);
  expect(shell("deno run --allow-ffi transfer.mjs", cwd)).toMatchObject({ status: 0, stdout: `${65536 + 97}\n` });
});

describe.skipIf(!requirePython())("Python", () => {
  test.skipIf(!requireDecoder())("decodes a PNG through ctypes", async () => {
    const cwd = workspace("python");
    const [build, convert] = commandsFor("Python", MANUAL);
    const pixels = Buffer.from("abcdefghijkl");
    cpSync(join(await buildDecoder(), "decoder.wasm"), join(cwd, "decoder.wasm"));
    writeFileSync(join(cwd, "in.png"), pngOf(2, 2, pixels));
    expect(shell(`${build} && ${convert}`, cwd)).toMatchObject({ status: 0 });
    expect(readFileSync(join(cwd, "out.ppm"), "utf8")).toBe(`P6 2 2 255\n${pixels}`);
    writeFileSync(join(cwd, "in.png"), "no image");
    expect(shell(convert, cwd)).toMatchObject({ status: 1, stderr: "unknown image type\n" });
  });

  test("maps raw code and relocates it", async () => {
    const cwd = workspace("python");
    const [command] = commandsFor("Raw code", MANUAL);
    const text = `(module (memory 1) (data (i32.const 2) "\\27")
      (func (export "add") (param i32 i32) (result i32) (i32.add (i32.load8_u (local.get 0)) (local.get 1))))`;
    writeFileSync(join(cwd, "app.wasm"), await watToWasm(text));
    expect(shell(command, cwd)).toMatchObject({ status: 0, stdout: "42\n" });
    expect(shell(command.replace(" 2 ", " -1 "), cwd)).toMatchObject({
      status: 1,
      stderr: "out of bounds memory access in function 0\n",
    });
  });
});
