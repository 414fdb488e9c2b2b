// The specification's whole test suite, as native code.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ALL_TARGETS, chooseForRun, HOST, IS_SWEEP, requireSpecTests, runWast } from "../support";

const SPEC_TESTS = requireSpecTests();
/** The standard's scripts, and those of legacy exceptions. The suite's other directories hold proposals. */
const SCRIPT = /^(legacy\/)?[^/]+\.wast$/;

/** Those whose modules make objects or catch exceptions. */
const USES_THE_HEAP = /^(array|struct|i31|extern|br_on_cast|ref_(cast|eq|test)|type-subtyping|t(hrow|ry)|legacy)/;

const ALL_MODES = ["-O0", "-O1", "-O2", "--closed-world", "--library"];

/** How many assertions pass in the first run, which every other has to match. */
let firstPassed: number | undefined;

function scriptsThatMatch(pattern) {
  const names = readdirSync(SPEC_TESTS, { recursive: true, encoding: "utf8" });
  return names.filter((name) => SCRIPT.test(name) && pattern.test(name)).map((name) => join(SPEC_TESTS, name));
}

async function expectAllToPass(paths, flags) {
  const { status, passed, report } = await runWast(paths, flags);
  const lines = report.trimEnd().split("\n");
  expect(lines.filter((line) => !/\d+ passed, 0 failed, 0 skipped/.test(line))).toEqual([]);
  expect(status).toBe(0);
  return passed;
}

describe.skipIf(!SPEC_TESTS).each(IS_SWEEP ? ALL_TARGETS : [HOST])("the specification's tests on %s", (target) => {
  const modes = chooseForRun(
    ALL_MODES,
    ["--closed-world"],
    target === HOST ? ["-O0", "--library"] : ["--closed-world"],
  );

  test.each(modes)("pass with %s, and skip nothing", async (mode) => {
    const passed = await expectAllToPass(scriptsThatMatch(SCRIPT), ["--target", target, mode]);
    expect(passed).toBeGreaterThan(20_000);
    firstPassed ??= passed;
    expect(passed).toBe(firstPassed);
  });

  test.each(modes)("pass with %s when each allocation moves every object", async (mode) => {
    const flags = ["--target", target, mode, "--gc-stress"];
    expect(await expectAllToPass(scriptsThatMatch(USES_THE_HEAP), flags)).toBeGreaterThan(800);
  });
});
