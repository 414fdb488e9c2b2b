// Functions that are past the budgets for phis and liveness, and so take the cheaper ways, give V8's results,
// in code and memory that keep in proportion to their size.

import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { REPORT_USAGE } from "../../bench/contenders/gyre.mjs";
import { SHAPES } from "../../bench/scaling/shapes.mjs";
import { ALL_TARGETS, commandLinePath, gyre, IS_LONG, TARGETS, temporaryDirectory } from "../support";

const SHARE = 0.015;
const ARGUMENT = 50;
const NAMES = [
  "nested-blocks",
  "nested-loops",
  "early-returns",
  "dispatch-loop",
  "side-entries",
  "big-switch",
  "tested-merges",
  "deep-stack",
];

const commandLine = await commandLinePath("release");

/** The output's size and the compiler's peak memory, each for a byte of the module. */
function costOf(input: Uint8Array, flags: string[]) {
  const output = join(temporaryDirectory(), "out.bin");
  const command = ["--import", REPORT_USAGE, commandLine, "build", "-", "-o", output, "-q", "-j1", ...flags];
  const result = spawnSync(process.execPath, command, {
    input,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    encoding: "utf8",
  });
  expect(result.stderr).toBe("");
  return { code: statSync(output).size / input.length, memory: JSON.parse(result.output[3]).peakBytes / input.length };
}

describe.each(IS_LONG ? ALL_TARGETS : TARGETS)("on %s", (target) => {
  test.each(NAMES)("%s", async (shape) => {
    const module = SHAPES[shape](shape === "deep-stack" ? SHARE / 4 : SHARE);
    const { instance } = await WebAssembly.instantiate(module);
    const flags = ["--target", target, "--verify", "--invoke", "run"];
    const { stdout } = await gyre(["run", ...flags, "-", `${ARGUMENT}`], { input: module, profile: "release" });
    expect(stdout).toBe(`${instance.exports.run(ARGUMENT)}\n`);
  });

  test.each([
    ["big-switch", 0.065, "-O2", 4],
    ["dispatch-loop", 0.003, "-O2", 12],
    ["big-switch", 0.03, "-O0", 4],
    ["nested-loops", 0.003, "-O0", 6],
  ])("%s at a share of %d and %s takes less than %d times its bytes", (shape, share, level, bound) => {
    expect(costOf(SHAPES[shape](share), [level, "--target", target]).code).toBeLessThan(bound);
  });
});

test.each([
  ["side-entries", 0.15, "-O2", 450],
  ["side-entries", 0.15, "-O0", 450],
  ["diamonds", 0.06, "--verify", 600],
  ["imports", 0.1, "--unknown-imports=trap", 100],
  ["imports", 0.1, "--emit=so", 130],
  ["exports", 0.1, "--emit=so", 150],
])("%s at a share of %d with %s take less than %d times their bytes in memory", (shape, share, flag, bound) => {
  expect(costOf(SHAPES[shape](share), [flag]).memory).toBeLessThan(bound);
});

test("the locals of a deep nest go to the frame, but for the most used", async () => {
  const flags = ["--dump-after", "dead-code", "--dump-func", "1"];
  const { stdout } = await gyre(["build", "-", "-o", "/dev/null", ...flags], { input: SHAPES["nested-loops"](SHARE) });
  expect(stdout).toMatch(/= frame_address/);
  expect(stdout).toMatch(/= phi.i32/);
});
