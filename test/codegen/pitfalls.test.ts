// The kinds of wrong code that other WebAssembly compilers have shipped.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CONFIGURATIONS, expectToPass, SCRIPT_CONFIGURATIONS } from "./configurations";
import { sumsAtTheEdges } from "./generated/bounds";
import { division } from "./generated/division";
import { hugeFrame, hugeFunctions, manyValues, phiCycles } from "./generated/large";
import { binaryOperators, conditions, unaryOperators } from "./generated/operators";
import { linesFailingUnderV8 } from "./v8";

const FOLDER = join(import.meta.dirname, "scripts");
const WRITTEN = Object.fromEntries(readdirSync(FOLDER).map((name) => [name, readFileSync(join(FOLDER, name), "utf8")]));

const generate = async (generators) =>
  Object.fromEntries(await Promise.all(generators.map(async (make) => [`${make.name}.wast`, await make()])));

test.each(Object.keys(WRITTEN))("%s holds under V8", async (name) => {
  expect(await linesFailingUnderV8(WRITTEN[name])).toEqual([]);
});

describe("the scripts hold, and operators, huge functions, many values and cycles of phis match V8", () => {
  let [everywhere, outsideLibraries] = [{}, {}];
  beforeAll(async () => {
    everywhere = { ...WRITTEN, ...(await generate([hugeFrame, manyValues, sumsAtTheEdges])) };
    // These would take long, and meet nothing that differs in a library.
    outsideLibraries = await generate([
      unaryOperators,
      binaryOperators,
      conditions,
      division,
      hugeFunctions,
      phiCycles,
    ]);
  });
  test.each(SCRIPT_CONFIGURATIONS)("with %s", (configuration) =>
    expectToPass({ ...everywhere, ...(CONFIGURATIONS.includes(configuration) && outsideLibraries) }, configuration),
  );
});
