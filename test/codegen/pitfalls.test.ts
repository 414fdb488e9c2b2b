// The kinds of wrong code that other WebAssembly compilers have shipped.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CONFIGURATIONS, expectToPass, SCRIPT_CONFIGURATIONS } from "./configurations";
import { division } from "./generated/division";
import { hugeFrame, hugeFunctions, manyValues, phiCycles } from "./generated/large";
import { binaryOperators, conditions, unaryOperators } from "./generated/operators";
import { linesFailingUnderV8 } from "./v8";

const SCRIPTS = join(import.meta.dirname, "scripts");

describe.each(readdirSync(SCRIPTS))("%s", (name) => {
  const script = readFileSync(join(SCRIPTS, name), "utf8");
  test("holds under V8", async () => expect(await linesFailingUnderV8(script)).toEqual([]));
  test.each(SCRIPT_CONFIGURATIONS)("holds with %s", (configuration) => expectToPass(script, configuration));
});

describe.each([
  ["unary operators and conversions match V8 at their limits", unaryOperators],
  ["binary operators match V8 wherever their operands are", binaryOperators],
  ["fused and inverted conditions match V8, NaN included", conditions],
  ["division by constants and by variables matches V8", division],
  ["a huge frame works, and stops at the stack's guard", hugeFrame],
  ["branches and tables reach across huge functions", hugeFunctions],
  ["calls pass and return many values of mixed types", manyValues],
  ["phis survive cycles and spills", phiCycles],
])("%s", (_name, generate) => {
  let script: string;
  beforeAll(async () => {
    script = await generate();
  });
  // The others would take long, and meet nothing that differs in a library.
  const configurations = generate === hugeFrame || generate === manyValues ? SCRIPT_CONFIGURATIONS : CONFIGURATIONS;
  test.each(configurations)("with %s", (configuration) => expectToPass(script, configuration));
});
