// The component model's official tests, as native code.

import { describe, expect, test } from "vitest";
import { ALL_TARGETS, COMPONENT_MODEL, componentScriptsIn, requireSuite, runWast } from "../support";

const SUITE = requireSuite(COMPONENT_MODEL);
/** The assertions on components that use the async features. docs/components.md lists them. */
const SKIPPED = { "binary/binary.wast": 3, "values/post-return.wast": 31, "values/variants.wast": 4 };

describe.skipIf(!SUITE)("the component model's tests", () => {
  test.each(ALL_TARGETS)("pass on %s, and skip only the async features", async (target) => {
    const { status, passed, report } = await runWast(componentScriptsIn(SUITE), ["--target", target]);
    const lines = report.replaceAll(`${SUITE}/`, "").trimEnd().split("\n");
    expect(lines.filter((line) => !/\d+ passed, 0 failed/.test(line))).toEqual([]);
    expect({ status, passed }).toEqual({ status: 0, passed: 759 });
    const skippers = lines.map((line) => /^(.*): .* ([1-9]\d*) skipped$/.exec(line)).filter(Boolean);
    expect(Object.fromEntries(skippers.map(([, name, count]) => [name, Number(count)]))).toEqual(SKIPPED);
  });
});
