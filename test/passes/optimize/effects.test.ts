import { expect, test } from "vitest";
import { loadTestModule } from "../../support";

const load = () => loadTestModule(new URL("effects.entry.ts", import.meta.url));

/** Two loads of one global, with an effect between them. */
const around = (effect: string) => `graph (i64 i32) -> (i32)
%0 = start
%1 = parameter.i64 [0] in %0
%2 = parameter.i32 [1] in %0
%3 = load.i32 [whole 0 globals] %1 in %0 after %0
%4 = ${effect} in %0 after %3
%5 = load.i32 [whole 0 globals] %1 in %0 after %4
%6 = return %5 in %0 after %5
%7 = end %6
`;

test.each([
  ["divide_u.i32 %2 %2", 1],
  ["check_bounds [0 4] %2 %1", 1],
  ["store [whole 4 globals] %1 %2", 1],
  ["store_memory [whole 0] %1 %2 %2", 1],
  ["store [whole 2 globals] %1 %2", 0],
])("the table decides whether a load is reused across %s", async (effect, isReused) => {
  expect((await load()).call("losesALoad", around(effect))).toBe(isReused);
});

test("an effect that the table does not describe blocks", async () => {
  const module = await load();
  module.call("forgetEffectsOfDivision");
  expect(module.call("losesALoad", around("divide_u.i32 %2 %2"))).toBe(0);
});
