import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../../../scripts/files.mjs";
import { C_TARGETS, compilerFor, runLinked, SILENT_SUCCESS, writeLibrary } from "../../runtime/library/toolchain";
import { packageDirectory, run, temporaryDirectory } from "../../support";

const SPIN = `(module (func (export "spin") (loop (br 0))))`;

describe.each(C_TARGETS)("the bridge on %s", (target) => {
  test.each([
    ["suspends nested guests, and keeps each side's registers", "nest", "1307"],
    ["forgets the suspended guests when the engine ends the script", "terminate", "-1"],
    ["gives the engine its turns while a guest loops", "loop", "1"],
    ["stops a guest that loops when the engine ends the script", "stop", "1"],
  ])("%s", async (_, scenario, stdout) => {
    const directory = temporaryDirectory();
    const host = join(directory, "host");
    const guest = await writeLibrary(directory, SPIN, { prefix: "guest", target });
    const args = ["-O1", "-rdynamic", `-I${directory}`, fromRoot("test/host/native/bridge.c"), guest, "-o", host];
    expect(run(compilerFor(target), args)).toMatchObject(SILENT_SUCCESS);
    const bridge = join(await packageDirectory(), `native/bridge-${target}.node`);
    expect(runLinked(target, host, [scenario, bridge])).toMatchObject({ status: 0, stdout, stderr: "" });
  });
});
