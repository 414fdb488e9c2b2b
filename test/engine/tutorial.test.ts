// Each tutorial's blocks of code, as one program, print what their comments say.

import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { C_TARGETS, linkProgram, runLinked } from "../runtime/library/toolchain";
import { packageDirectory, run, temporaryFile } from "../support";
import { libgyreFor } from "../support/libgyre";

function readTutorial(path: string, language: string) {
  const blocks = readFileSync(fromRoot(path), "utf8").matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"));
  const program = [...blocks].map(([, code]) => code).join("\n");
  const comments = [...program.matchAll(/^ *(?:console\.log|printf).*?; \/\/ (.*)$/gm)];
  return { program, printed: comments.flatMap(([, lines]) => lines.split(" // ")) };
}

test("docs/jit-tutorial.md", async () => {
  const { program, printed } = readTutorial("docs/jit-tutorial.md", "js");
  // Inside the package, so that `gyre/jit` names it.
  const path = fromRoot("build/tutorial.mjs");
  await packageDirectory("release");
  writeFileSync(path, program);
  const { stdout, stderr } = await run(process.execPath, [path]);
  expect(stdout.trimEnd().split("\n"), stderr).toEqual(printed);
});

test.each(C_TARGETS)("docs/jit-tutorial-c.md on %s", async (target) => {
  const { program, printed } = readTutorial("docs/jit-tutorial-c.md", "c");
  const [source, libgyre] = [temporaryFile("tutorial.c", program), await libgyreFor(target)];
  const inputs = ["-Wno-unused-parameter", `-I${libgyre}`, source, join(libgyre, "libgyre.a")];
  const { status, stdout, stderr } = runLinked(target, linkProgram(target, dirname(source), inputs));
  expect({ status, lines: stdout.trimEnd().split("\n") }, stderr).toEqual({ status: 0, lines: printed });
});
