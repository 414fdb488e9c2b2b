import fc from "fast-check";
import { expect, test } from "vitest";
import { loadTestModule } from "../../support";

const entry = await loadTestModule(new URL("contents.entry.ts", import.meta.url));
const COUNT = 3;
const WORDS = 300;
/** Registers, and words that share a page at each level of the tree. */
const CELLS = [0, 63, 64, 65, 80, 319, 320, 363];

const which = fc.nat(COUNT - 1);
const step = fc.tuple(
  fc.constantFrom("set", "set", "set", "copy", "intersect"),
  which,
  which,
  fc.constantFrom(...CELLS),
  fc.integer({ min: -1, max: 2 }),
);

test("the checker's shared pages behave as separate arrays", () => {
  const property = fc.property(fc.array(step, { minLength: 40, maxLength: 80 }), (steps) => {
    const arrays = Array.from({ length: COUNT }, () => CELLS.map(() => 0));
    entry.call("reset", COUNT, WORDS);
    for (const [operation, own, other, cell, value] of steps) {
      const before = arrays[own];
      if (operation === "set") {
        arrays[own] = before.with(CELLS.indexOf(cell), value);
        entry.call("set", own, cell, value);
      } else if (operation === "copy") {
        arrays[own] = arrays[other];
        entry.call("copy", own, other);
      } else {
        arrays[own] = before.map((held, i) => (held === arrays[other][i] ? held : 0));
        expect(entry.call("intersect", own, other)).toBe(Number(`${arrays[own]}` !== `${before}`));
      }
    }
    expect(arrays.map((_, i) => CELLS.map((cell) => entry.call("get", i, cell)))).toEqual(arrays);
  });
  fc.assert(property, { numRuns: 300, seed: 1 });
});
