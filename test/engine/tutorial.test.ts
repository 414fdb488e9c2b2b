// The tutorial's blocks of code, as one program, print what their comments say.

import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { packageDirectory, run } from "../support";

test("docs/jit-tutorial.md", async () => {
  const page = readFileSync(fromRoot("docs/jit-tutorial.md"), "utf8");
  const program = [...page.matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code).join("\n");
  const printed = [...program.matchAll(/^console\.log.*?; \/\/ (.*)$/gm)].flatMap(([, lines]) => lines.split(" // "));
  // Inside the package, so that `gyre/jit` names it.
  const path = fromRoot("build/tutorial.mjs");
  await packageDirectory("release");
  writeFileSync(path, program);
  const { stdout, stderr } = await run(process.execPath, [path]);
  expect(stdout.trimEnd().split("\n"), stderr).toEqual(printed);
});
