// Gyre's WASI command is a component, so Gyre compiles it, and what comes of that compiles it again.

import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gyre, HOST, packageDirectory, runOn, temporaryDirectory } from "../../support";

test("the executable of gyre-cli.wasm builds itself again, byte for byte", async () => {
  const cwd = temporaryDirectory();
  copyFileSync(join(await packageDirectory("release"), "gyre-cli.wasm"), join(cwd, "gyre-cli.wasm"));
  const build = ["build", "gyre-cli.wasm", "--dir", ".", "--target", HOST, "-o"];
  expect(await gyre([...build, "first"], { cwd, profile: "release" })).toMatchObject({ status: 0 });
  expect(runOn(HOST, join(cwd, "first"), [...build, "second"], { cwd })).toMatchObject({ status: 0 });
  expect(readFileSync(join(cwd, "second")).equals(readFileSync(join(cwd, "first")))).toBe(true);
});
