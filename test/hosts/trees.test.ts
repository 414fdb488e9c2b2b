// The code of docs/trees.md.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { shell, workspace } from "./workspace";

const MANUAL = readFileSync(fromRoot("docs/trees.md"), "utf8");
const [jit, aheadOfTime] = Array.from(MANUAL.matchAll(/```js\n(.*?)```/gs), ([, code]) => code);

function runScript(runner: string, code: string) {
  const cwd = workspace();
  writeFileSync(join(cwd, "example.mjs"), code);
  return shell(runner, cwd);
}

test.each(["node", "deno run -A"])("the JIT runs under %s", (runner) => {
  expect(runScript(`NO_COLOR=1 ${runner} example.mjs`, jit)).toMatchObject({ status: 0, stdout: "832040\n" });
});

test("a unit becomes an executable", () => {
  const save = `(await import("node:fs")).writeFileSync("app", executable, { mode: 0o755 });`;
  expect(runScript("node example.mjs && ./app", aheadOfTime + save)).toMatchObject({ status: 42 });
});
