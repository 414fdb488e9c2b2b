// Shapes on which a builder or a verifier that recurses, or copies every local at each block, would give out.

import { expect, test } from "vitest";
import { range } from "../../codegen/numeric";
import { moduleAfter } from "../../passes/stages";

const count = (text: string, operator: string) => text.split(` = ${operator}`).length - 1;

test("20,000 nested ifs give one phi each, among 50,000 locals", async () => {
  const depth = 20_000;
  const module = `(module (func (param i32) (result i32) (local ${"i32 ".repeat(49_999)})
    ${"local.get 0 if ".repeat(depth)} (local.set 49999 (i32.const 1)) ${"end ".repeat(depth)} (local.get 49999)))`;
  expect(count(await moduleAfter("dead-code", module), "phi")).toBe(depth);
});

test("10,000 nested loops give phis only to the local that they assign", async () => {
  const depth = 10_000;
  const module = `(module (func (param i32 i64) (result i64) ${"loop ".repeat(depth)}
    (local.set 0 (i32.clz (local.get 0))) ${"(br_if 0 (local.get 0)) end ".repeat(depth)} (local.get 1)))`;
  const graph = await moduleAfter("dead-code", module);
  expect([count(graph, "loop"), count(graph, "phi.i32"), count(graph, "phi.i64")]).toEqual([depth, depth, 0]);
});

// Quadratic time would take minutes.
test("a run of 200,000 redundant loads goes in linear time", { timeout: 120_000 }, async () => {
  const module = `(module (memory 1) (func (block ${"(br_if 0 (i32.load (i32.const 0)))".repeat(200_000)})))`;
  expect(count(await moduleAfter("load-elimination", module, { level: 2 }), "load_memory")).toBe(1);
});

test("locals on different pages merge apart", async () => {
  const assigned = [1, 15, 16, 255, 256, 4095, 4096];
  const module = `(module (func (param i32) (result ${"i32 ".repeat(2 * assigned.length)})
    (local ${"i32 ".repeat(5000)})
    (if (local.get 0) (then ${assigned.map((local) => `(local.set ${local} (i32.const ${local}))`).join(" ")}))
    ${assigned.map((local) => `(local.get ${local}) (local.get ${local + 300})`).join(" ")}))`;
  const graph = await moduleAfter("dead-code", module);
  const lineOf = (name: string) => new RegExp(`${name} = (.*)`).exec(graph)[1];
  const results = lineOf("%\\d+(?= = return)").split(" ");
  for (const i of range(assigned.length)) {
    expect(lineOf(lineOf(results[1 + 2 * i]).split(" ")[1])).toBe(`constant.i32 [${assigned[i]}]`);
    expect(lineOf(results[2 + 2 * i])).toBe("constant.i32 [0]");
  }
});
