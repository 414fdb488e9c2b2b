// libgyre, with the commands that docs/libgyre.md and its tutorial give.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fromRoot, ROOT } from "../../scripts/files.mjs";
import { importBuilt, requireTool } from "../support";
import { shell } from "./workspace";

test.skipIf(!requireTool("cc"))("the manual's commands build libgyre, which writes what Node does", async () => {
  const pages = ["docs/libgyre.md", "docs/jit-tutorial-c.md"].map((page) => readFileSync(fromRoot(page), "utf8"));
  const blocks = [...pages.join("").matchAll(/^```sh\n(.*?)\n```/gms)];
  const commands = new Set(blocks.flatMap(([, block]) => block.split("\n")));
  for (const command of commands) expect(shell(command, ROOT), command).toMatchObject({ status: 0 });
  const { compile } = await importBuilt(undefined, "release");
  const expected = await compile(readFileSync(fromRoot("dist/gyre-cli.core.wasm")), { target: "x86_64-linux" });
  expect(readFileSync(fromRoot("build/gyre-cli")).equals(expected)).toBe(true);
});
