// Random programs with WebAssembly 3.0's control flow must do what they do under V8. GYRE_FUZZ_SEED and GYRE_FUZZ_COUNT
// make the search longer.

import { expect, test } from "vitest";
import { importBuilt } from "../support";
import { CONFIGURATIONS, expectToPass } from "./configurations";
import { unwindingModule } from "./random/unwinding";
import { scriptFor } from "./v8";

const SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? 6);
const INVOCATIONS = Array.from({ length: 12 }, (_, i) => ["run", BigInt(i) * 0x9e37_79b9_7f4an]);

async function scriptOf(seed: number) {
  // The parser takes legacy tries only in their flat form.
  const { prepareModuleText } = await importBuilt("wast/module-text.js");
  const module = prepareModuleText(unwindingModule(seed, false));
  const script = await scriptFor(module, INVOCATIONS);
  return unwindingModule(seed, true) + script.slice(module.length);
}

test.each([...CONFIGURATIONS, "--closed-world"])("random throws and tail calls match V8 with %s", async (flags) => {
  const first = SEED * 100_000 + (CONFIGURATIONS.indexOf(flags) + 1) * COUNT;
  const script = (await Promise.all(Array.from({ length: COUNT }, (_, i) => scriptOf(first + i)))).join("");
  // Otherwise nearly every run ends in the same way, and shows little.
  expect(new Set(script.match(/\S+\)\)$/gm)).size).toBeGreaterThan(COUNT);
  await expectToPass(script, flags);
});
