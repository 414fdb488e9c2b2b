// GYRE_FUZZ_SEED and GYRE_FUZZ_COUNT choose other functions, and more.

import { test } from "vitest";
import { CONFIGURATIONS, expectToPass } from "./configurations";
import { Choices } from "./random/choices";
import { buildGotos } from "./random/gotos";
import { scriptFor } from "./v8";

const SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? 500);

const { module, invocations } = buildGotos(new Choices(SEED), COUNT);
const script = await scriptFor(module, invocations);

test.each(CONFIGURATIONS)("random gotos match V8 with %s", async (configuration) => {
  await expectToPass(script, configuration);
});
