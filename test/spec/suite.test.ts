// The specification's whole test suite, as native code.

import { readdirSync } from "node:fs";
import { machine } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { requireSpecTests, requireTool, runWast } from "../support";

const SPEC_TESTS = requireSpecTests();
/** The standard's scripts, and those of legacy exceptions. The suite's other directories hold proposals. */
const SCRIPT = /^(legacy\/)?[^/]+\.wast$/;

/** Scripts that use a feature which Gyre refuses in at least one module. No other may skip an assertion. */
const MAY_SKIP = [
  // The instructions of garbage collection.
  /^(array|struct|i31|extern|br_on_cast|ref_(cast|eq|test)|type-subtyping|table_init(64)?\.)/,
];

/** The last line of the first run, which every other has to match. */
let firstCounts: string | undefined;

describe.skipIf(!SPEC_TESTS).each(["x86_64", "aarch64"])("the specification's tests on %s", (architecture) => {
  const canRun = architecture === machine() || requireTool(`qemu-${architecture}`);
  // A run under qemu takes several times as long.
  const levels =
    architecture === machine() ? ["-O0", "-O2", "--closed-world", "--library"] : ["--closed-world", "--library"];

  test.skipIf(!canRun).each(levels)("pass with %s, and skip only refused features", async (level) => {
    const names = readdirSync(SPEC_TESTS, { recursive: true, encoding: "utf8" }).filter((name) => SCRIPT.test(name));
    const paths = names.map((name) => join(SPEC_TESTS, name));
    const { status, passed, report } = await runWast(paths, ["--target", architecture, level]);
    const lines = report.replaceAll(`${SPEC_TESTS}/`, "").trimEnd().split("\n");
    expect(lines.filter((line) => !/\d+ passed, 0 failed/.test(line))).toEqual([]);
    expect(status).toBe(0);
    expect(passed).toBeGreaterThan(20_000);
    firstCounts ??= lines.at(-1);
    expect(lines.at(-1)).toBe(firstCounts);

    const skippers = lines.flatMap((line) => /^(.*): .* [1-9]\d* skipped$/.exec(line)?.[1] ?? []);
    const isExcused = (name) => MAY_SKIP.some((pattern) => pattern.test(name));
    expect(skippers.filter((name) => !isExcused(name))).toEqual([]);
  });
});
