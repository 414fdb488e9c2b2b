// BigInt is the oracle for products, and V8 for the programs that sum them through memory.

import { describe, expect, test } from "vitest";
import { moduleAfter } from "../passes/stages";
import { TARGETS } from "../support";
import { expectToPass } from "./configurations";
import { type Expression, evaluate, nearMissesOf, SPELLINGS, sharedWatOf, watOf } from "./generated/wide-products";
import { constantOf, scriptFor } from "./v8";

const OPTIMIZING = [...TARGETS.map((target) => `--target ${target} -O2`), "-O2 --library"];
const ALL_ONES = (1n << 64n) - 1n;
const CONSTANTS = [0n, 1n, 19n, 1n << 32n, 0x1_0000_03d1n, 0x9e37_79b9_7f4a_7c15n, ALL_ONES];

let state = 1n;
function random(limit: number): number {
  state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
  return Number(state >> 32n) % limit;
}
const pick = <T>(choices: T[]): T => choices[random(choices.length)];
/** Carries show at the edges. */
const randomHalf = () => BigInt(random(2) ? random(2 ** 32) : pick([0, 1, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1]));
const randomWord = () => (randomHalf() << 32n) | randomHalf();
const OPERANDS = [
  { a: ALL_ONES, b: ALL_ONES },
  ...Array.from({ length: 400 }, () => ({ a: randomWord(), b: randomWord() })),
];

const functionOf = (name: string, halves: Expression[]) =>
  `(func (export "${name}") (param $a i64) (param $b i64) (result i64 i64) ${sharedWatOf(halves)})`;
const assertion = (name: string, { a, b }, results: bigint[]) =>
  `(assert_return (invoke "${name}" ${constantOf(a)} ${constantOf(b)}) ${results.map(constantOf).join(" ")})`;
const halvesOf = (product: bigint) => [product & ALL_ONES, (product >> 64n) & ALL_ONES];
const optimized = (functions: string, stage = "wide-products") =>
  moduleAfter(stage, `(module (memory 1) ${functions})`, { level: 2 });
const count = (text: string, operator: string) => text.match(new RegExp(`\\b${operator}\\b`, "g"))?.length ?? 0;

const OPERAND_SHAPES: Record<string, [Expression, Expression]> = {
  "two values": ["a", "b"],
  "a square": ["a", "a"],
  "a narrow value": [["shr_u", "a", 40n], "b"],
  "a constant": ["a", 0x9e37_79b9_7f4a_7c15n],
};

/** As `__multi3` does, it stores the lower 128 bits of a product of two such numbers. */
function multiplier(spelling: string): string {
  const [lower, upper] = SPELLINGS[spelling]("a", "b");
  const whole: Expression = ["add", ["add", ["mul", "a", "d"], ["mul", "c", "b"]], upper];
  return `(func $multiply (param $to i32) (param $a i64) (param $c i64) (param $b i64) (param $d i64)
    ${sharedWatOf([whole, lower])} (local.set $a) (local.set $b)
    (i64.store (local.get $to) (local.get $a)) (i64.store offset=8 (local.get $to) (local.get $b)))`;
}

const caller = (name: string, operands: Expression[]) =>
  `(func (export "${name}") (param $a i64) (param $b i64) (result i64 i64) (local $frame i32)
    (call $multiply (i32.add (local.tee $frame (i32.load (i32.const 0))) (i32.const 16)) ${operands.map(watOf).join(" ")})
    (i64.load offset=16 (local.get $frame)) (i64.load offset=24 (local.get $frame)))`;

const scripts: Record<string, string> = {};

describe.each(Object.keys(SPELLINGS))("%s", (spelling) => {
  const functions = [];
  const assertions = [];
  for (const [shape, [left, right]] of Object.entries(OPERAND_SHAPES)) {
    const text = functionOf(shape, SPELLINGS[spelling](left, right));
    functions.push(text);
    for (const locals of OPERANDS.slice(0, 12)) {
      assertions.push(assertion(shape, locals, halvesOf(evaluate(left, locals) * evaluate(right, locals))));
    }
    test(`of ${shape} is one node for each half`, async () => {
      const graph = await optimized(text);
      expect([count(graph, "multiply"), count(graph, "multiply_high_u")], graph).toEqual([1, 1]);
    });
  }

  // Each comes with operands for which it is not the product's half. Those with none may be right after all.
  const halves = SPELLINGS[spelling]("a", "b");
  const [lowerMisses, upperMisses] = halves.map((half, i) =>
    nearMissesOf(half)
      .map((miss) => ({ miss, locals: OPERANDS.find((x) => evaluate(miss, x) !== halvesOf(x.a * x.b)[i]) }))
      .filter(({ locals }) => locals)
      .map(({ miss, locals }) => ({ results: halves.with(i, miss), locals })),
  );
  for (const [i, { results, locals }] of [...lowerMisses, ...upperMisses].entries()) {
    const values = results.map((result) => evaluate(result, locals));
    functions.push(functionOf(`miss ${i}`, results));
    assertions.push(assertion(`miss ${i}`, locals, values));
  }
  test("with any one change to the upper half is no product", async () => {
    expect(upperMisses.length).toBeGreaterThan(50);
    const graphs = await optimized(upperMisses.map(({ results }, i) => functionOf(`${i}`, results)).join(""));
    expect(count(graphs, "multiply_high_u")).toBe(0);
  });

  const calls: Expression[][] = [
    ["a", "b", "b", "a"],
    ["a", ["shr_s", "a", 63n], "b", ["shr_s", "b", 63n]],
    [ALL_ONES, 0n, ALL_ONES, 1n],
    ...CONSTANTS.flatMap((constant) => [
      ["a", 0n, constant, 0n],
      [constant, constant, "b", "a"],
    ]),
  ];
  functions.push(multiplier(spelling), ...calls.map((operands, i) => caller(`call ${i}`, operands)));
  for (const [i, operands] of calls.entries()) {
    for (const locals of OPERANDS.slice(0, 4)) {
      const [a, c, b, d] = operands.map((operand) => evaluate(operand, locals));
      assertions.push(assertion(`call ${i}`, locals, halvesOf(((c << 64n) | a) * ((d << 64n) | b))));
    }
  }
  test.each(["b", 19n, 0x1_0000_03d1n])("in a callee, by %s, leaves two stores and no call", async (factor) => {
    const graphs = await optimized(multiplier(spelling) + caller("f", ["a", 0n, factor, 0n]), "half-forwarding");
    const graph = graphs.split(";; function").at(-1);
    const counts = ["call", "multiply", "multiply_high_u", "store_memory"].map((operator) => count(graph, operator));
    expect(counts, graph).toEqual([0, 1, 1, 2]);
  });

  scripts[`${spelling.replaceAll(/\W+/g, "-")}.wast`] =
    `(module (memory 1) ${functions.join("\n")})\n${assertions.join("\n")}\n`;
});

/** Products go to a frame and are summed from there, halves apart, among stores through a pointer that may alias it. */
function randomSums(name: string): string {
  const place = () => pick([0, 16, 32, 48, 64, 8, 20]);
  const limb = () => pick(["(local.get $a)", "(local.get $b)", "(local.get $low0)", "(i64.const 19)"]);
  const address = (offset: number) =>
    pick([
      `offset=${offset} (local.get $frame)`,
      `(i32.add (local.get $frame) (i32.const ${offset}))`,
      `offset=${offset + 8} (i32.sub (local.get $frame) (i32.const 8))`,
    ]);
  const product = () =>
    `(call $multiply (i32.add (local.get $frame) (i32.const ${place()})) ${limb()} (i64.const 0) ${limb()} (i64.const 0))`;
  const disturbance = () =>
    pick([
      ...["", "", "", product()],
      `(i64.store (local.get $out) (local.get $low${random(4)}))`,
      `(i32.store8 ${address(place() + 3)} (i32.const 7))`,
      `(if (i32.wrap_i64 (i64.and (local.get $a) (i64.const 1))) (then ${product()}))`,
    ]);
  const terms = [1, 2, 3].map((i) => ({ i, offset: place() }));
  const lows = terms.map(
    ({ i, offset }) => `(local.set $low${i} (i64.add (local.get $low${i - 1}) (i64.load ${address(offset)})))`,
  );
  const highs = terms.map(({ i, offset }) => {
    const rest = pick([
      `(i64.load ${address(offset + 8)})`,
      `(i64.load ${address(offset + 8)})`,
      `(local.get $low${i})`,
    ]);
    const carry = `(i64.extend_i32_u (i64.lt_u (local.get $low${i}) (local.get $low${i - 1})))`;
    return `(local.set $high (i64.add ${pick([`(i64.add (local.get $high) ${rest})`, "(local.get $high)"])} ${carry}))`;
  });
  const steps = [product(), product(), product(), ...lows, ...highs].map((step) => step + disturbance());
  const shift = 1 + random(63);
  return `(func (export "${name}") (param $top i32) (param $out i32) (param $a i64) (param $b i64) (result i64 i64)
    (local $frame i32) (local $high i64) (local $low0 i64) (local $low1 i64) (local $low2 i64) (local $low3 i64)
    (local.set $frame (i32.sub (local.get $top) (i32.const 96)))
    (local.set $low0 (local.get $b)) ${steps.join("\n")}
    (i64.or (i64.shr_u (local.get $low3) (i64.const ${shift})) (i64.shl (local.get $high) (i64.const ${64 - shift})))
    (local.get $high))`;
}

/** The last frames wrap around 0, or reach past the memory's end. What a trap leaves behind is summed up too. */
const TOPS = [200, 200, 200, 96, 80, 64, 65536 + 40];
const names = Array.from({ length: 60 }, (_, i) => `sums ${i}`);
scripts["sums.wast"] = await scriptFor(
  `(module (memory 1) ${multiplier("sums that wrap, as Rust")} ${names.map(randomSums).join("\n")}
    (func (export "memory") (result i64) (local $at i32) (local $sum i64)
      (loop (local.set $sum (i64.add (i64.rotl (local.get $sum) (i64.const 5)) (i64.load (local.get $at))))
        (br_if 0 (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const 65536))))
      (local.get $sum)))`,
  names.flatMap((name) => [
    ...TOPS.map((top) => [name, top, pick([400, 104, 120, 132]), randomWord(), randomWord()]),
    ["memory"],
  ]),
);

test.each(OPTIMIZING)("products, near misses and sums are right with %s", async (configuration) => {
  await expectToPass(scripts, configuration);
});
