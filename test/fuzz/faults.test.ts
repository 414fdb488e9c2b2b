import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { plant } from "../../fuzz/faults/plant.mjs";
import { FAULTS } from "../../fuzz/faults/table.mjs";
import { fromRoot } from "../../scripts/files.mjs";

test.each(FAULTS)("the source still has the place for the fault: $name", (fault) => {
  const source = readFileSync(fromRoot(`assembly/${fault.file}`), "utf8");
  expect(plant(source, fault, 7)).toContain(`isPlanted(7) ? (${fault.wrong})`);
});

test("a fault whose place is gone or in doubt is refused", () => {
  const fault = { name: "off by one", file: "a/b.ts", right: "i < n", wrong: "i <= n" };
  expect(() => plant("j < n", fault, 1)).toThrow("not 0 times");
  expect(() => plant("i < n && i < n", fault, 1)).toThrow("not 2 times");
});
