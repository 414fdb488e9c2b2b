// libgyre, with the commands that docs/libgyre.md gives.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fromRoot, ROOT } from "../../scripts/files.mjs";
import { importBuilt, requireTool } from "../support";
import { shell } from "./workspace";

test.skipIf(!requireTool("cc"))("the manual's commands build libgyre, which writes what Node does", async () => {
  const [, commands] = /^```sh\n(.*?)^```/ms.exec(readFileSync(fromRoot("docs/libgyre.md"), "utf8"));
  for (const command of commands.trim().split("\n")) expect(shell(command, ROOT), command).toMatchObject({ status: 0 });
  const { compile } = await importBuilt(undefined, "release");
  const expected = await compile(readFileSync(fromRoot("dist/gyre-cli.core.wasm")), { target: "x86_64-linux" });
  expect(readFileSync(fromRoot("build/gyre-cli")).equals(expected)).toBe(true);
});
