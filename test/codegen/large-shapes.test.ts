// Functions that are past the budgets for phis and liveness, and so take the cheaper ways, give V8's results.

import { describe, expect, test } from "vitest";
import { SHAPES } from "../../bench/scaling/shapes.mjs";
import { gyre, TARGETS } from "../support";

const SHARE = 0.015;
const ARGUMENT = 50;
const NAMES = ["nested-blocks", "nested-loops", "early-returns", "dispatch-loop", "tested-merges", "deep-stack"];

describe.each(TARGETS)("on %s", (target) => {
  test.each(NAMES)("%s", async (shape) => {
    const module = SHAPES[shape](shape === "deep-stack" ? SHARE / 4 : SHARE);
    const { instance } = await WebAssembly.instantiate(module);
    const flags = ["--target", target, "--verify", "--invoke", "run"];
    const { stdout } = await gyre(["run", ...flags, "-", `${ARGUMENT}`], { input: module, profile: "release" });
    expect(stdout).toBe(`${instance.exports.run(ARGUMENT)}\n`);
  });
});

test("the locals of a deep nest go to the frame, but for the most used", async () => {
  const flags = ["--dump-after", "dead-code", "--dump-func", "1"];
  const { stdout } = await gyre(["build", "-", "-o", "/dev/null", ...flags], { input: SHAPES["nested-loops"](SHARE) });
  expect(stdout).toMatch(/= frame_address/);
  expect(stdout).toMatch(/= phi.i32/);
});
