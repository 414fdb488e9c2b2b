// Vectors end to end. GYRE_FUZZ_SEED and GYRE_FUZZ_COUNT choose other random programs.

import { beforeAll, expect, test } from "vitest";
import { TARGETS } from "../support";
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

test.each(TARGETS)("a global takes both halves of the imported vector that initializes it, on %s", (target) =>
  expectToPass(
    `(module (global (export "source") v128 (v128.const i64x2 1 2)))
(register "first")
(module (import "first" "source" (global v128))
  (global (export "copy") (mut v128) (global.get 0))
  (global (export "next") i32 (i32.const 3)))
(assert_return (get "copy") (v128.const i64x2 1 2))
(assert_return (get "next") (i32.const 3))`,
    `--target ${target}`,
  ),
);
