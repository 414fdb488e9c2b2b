import { join } from "node:path";
import { expect, test } from "vitest";
import { fromRoot } from "../../scripts/files.mjs";
import { C_TARGETS, compilerFor, runLinked, SILENT_SUCCESS } from "../library/toolchain";
import { packageDirectory, run, temporaryDirectory } from "../support";

test.each(C_TARGETS)("the bridge suspends nested guests, and keeps each side's registers, on %s", async (target) => {
  const host = join(temporaryDirectory(), "host");
  const args = ["-O1", "-rdynamic", fromRoot("test/native/bridge.c"), "-o", host];
  expect(run(compilerFor(target), args)).toMatchObject(SILENT_SUCCESS);
  const bridge = join(await packageDirectory(), `native/bridge-${target}.node`);
  expect(runLinked(target, host, [bridge])).toMatchObject({ status: 0, stdout: "407", stderr: "" });
});
