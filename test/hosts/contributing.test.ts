// The exercises of docs/contributing.md, done on a copy of the source.

import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { requireLlvm, run, temporaryDirectory } from "../support";

const COPIED = "assembly bench examples host scripts test/passes test/support test/backend/x64 wit".split(" ");
const SETTINGS = "asconfig.json package.json package-lock.json vitest.config.ts".split(" ");

function apply(hunk: string, root: string) {
  const [name, ...lines] = hunk.trimEnd().split("\n");
  const path = join(root, name);
  const side = (omitted: string) => lines.flatMap((line) => (line[0] === omitted ? [] : `${line.slice(1)}\n`)).join("");
  const parts = existsSync(path) ? readFileSync(path, "utf8").split(side("+")) : ["", ""];
  expect(parts, `the context in ${name}`).toHaveLength(2);
  writeFileSync(path, parts.join(side("-")));
}

test.skipIf(!requireLlvm())("a fold rule, a pass, an instruction and a function of the runtime", () => {
  const cwd = temporaryDirectory();
  for (const path of [...COPIED, ...SETTINGS]) cpSync(fromRoot(path), join(cwd, path), { recursive: true });
  symlinkSync(fromRoot("node_modules"), join(cwd, "node_modules"));
  const diffs = [...readFileSync(fromRoot("docs/contributing.md"), "utf8").matchAll(/^```diff\n(.*?)^```/gms)];
  for (const hunk of diffs.flatMap(([, diff]) => diff.split(/^--- /m).slice(1))) apply(hunk, cwd);
  const files = ["test/passes/passes.test.ts", "test/backend/x64/assembler.test.ts"];
  const words = ["node_modules/vitest/vitest.mjs", "run", ...files, "--update", "--reporter=verbose"];
  const { status, stdout, stderr } = run(process.execPath, words, { cwd });
  expect(status, stdout + stderr).toBe(0);
  expect(new Set(stdout.match(/exercise-\w+/g)).size).toBe(4);
});
