// A path or a word of the command line cannot break a message's line or drive the terminal.

import { describe, expect, test } from "vitest";
import { gyre, HELLO, importBuilt, temporaryDirectory, watToWasm } from "../support";
import { wasiGyre } from "./wasi-command";

const HOSTILE = "a\n\x1b[2J\u202e";
const ESCAPED = "a\\0a\\1b[2J\\u{202e}";
const files = {
  "in.wasm": await watToWasm(HELLO),
  [`${HOSTILE}.wasm`]: "junk",
  [`${HOSTILE}.wast`]: '(module) (assert_return (invoke "f"))',
};

async function expectEscaped(host: typeof gyre, line: string) {
  const words = line.split(" ").map((word) => word.replace("@", HOSTILE));
  const { stdout, stderr } = await host(words, { cwd: temporaryDirectory(files) });
  expect(stdout + stderr).toContain(ESCAPED);
  for (const character of ["a\n", "\x1b", "\u202e"]) expect(stdout + stderr).not.toContain(character);
}

describe.each([
  ["under Node", gyre],
  ["as a WASI command", wasiGyre],
])("%s", (_, host) => {
  test.each([
    "check @",
    "check @.wasm",
    "build in.wasm -o @",
    "build in.wasm -o @/out",
    "build @.wasm -o @.wasm",
    "build in.wasm @ -o out",
    "build in.wasm -o out --@",
  ])("%s", (line) => expectEscaped(host, line));
});

test("wast's reports", () => expectEscaped(gyre, "wast @.wast @.wast"));

test("the library's own messages", async () => {
  const { compile } = await importBuilt();
  await expect(compile(HELLO, { [HOSTILE]: true })).rejects.toThrow(ESCAPED);
});
