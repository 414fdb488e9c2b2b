// Random programs on vectors must do what they do under V8. GYRE_FUZZ_SEED and GYRE_FUZZ_COUNT choose others.

import { beforeAll, expect, test } from "vitest";
import { CONFIGURATIONS, expectToPass } from "./configurations";
import { Choices } from "./random/choices";
import { vectorProgram } from "./random/vectors";
import { scriptFor } from "./v8";

const SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? 20);

let script: string;
beforeAll(async () => {
  const choices = new Choices(SEED);
  const programs = choices.list(COUNT, () => vectorProgram(choices));
  script = (await Promise.all(programs.map(({ module, invocations }) => scriptFor(module, invocations)))).join("");
  expect(script).not.toContain("assert_trap");
});

test.each(CONFIGURATIONS)("random vector programs match V8 with %s", (configuration) =>
  expectToPass(script, configuration),
);
