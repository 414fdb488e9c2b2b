// The JavaScript engine of examples/js prints what Node prints, however it moves between its tiers.

import { pathToFileURL } from "node:url";
import { format } from "node:util";
import { describe, expect, test } from "vitest";
import { buildEngine } from "../../scripts/engine.mjs";
import { Choices } from "../codegen/random/choices";
import { packageDirectory, run, temporaryFile } from "../support";
import { randomProgram } from "./programs";

const FIRST_SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? 6);

await packageDirectory("release");
const directory = await buildEngine();
const { runProgram } = await import(pathToFileURL(`${directory}/engine.js`).href);

function inNode(source: string): string[] {
  const lines = [];
  new Function("console", source)({ log: (...values) => lines.push(format(...values)) });
  return lines;
}

async function expectLikeNode(source: string, settings) {
  const lines = [];
  const statistics = { compiles: 0, osr: 0, deopts: 0 };
  await runProgram(source, { print: (line) => lines.push(line), jit: { verify: true }, ...settings }, statistics);
  expect(lines, source).toEqual(inNode(source));
  return statistics;
}

const WARM = { hotCalls: 3, hotIterations: () => 5 };

describe.each(Array.from({ length: COUNT }, (_, i) => FIRST_SEED + i))("random program %i", (seed) => {
  const source = randomProgram(new Choices(seed));

  test("interpreted, and compiled early", async () => {
    await expectLikeNode(source, { hotCalls: Infinity, hotIterations: () => Infinity });
    await expectLikeNode(source, WARM);
  });

  test("entered at each loop", async () => {
    const loops = source.split("\n").flatMap((line, i) => (/\b(for \(|: while|: do)/.test(line) ? [i + 1] : []));
    for (const chosen of loops)
      await expectLikeNode(source, { hotCalls: Infinity, hotIterations: (line) => (line === chosen ? 3 : Infinity) });
  });

  test("with one guard after another made to fail", async () => {
    let count = 0;
    await expectLikeNode(source, { ...WARM, nextFailure: () => ++count });
  });
});

const NEST = `
  const scale = (x, by) => x * by + 0.5;
  function sum(rows) {
    let total = 0;
    outer: for (let i = 0; i < rows.length; i++) {
      try {
        for (let j = 0; j < rows[i].length; j++) {
          if (j > i + 1) continue outer;
          total += scale(rows[i][j], (() => i)());
        }
      } finally {
        for (let k = 0; k < 2; k++) total++;
      }
    }
    return total;
  }
  for (let round = 0; round < 3; round++) console.log(sum([[1, 2, 3], [round]]));`;

test("each guard that a program runs can fail", async () => {
  const settings = { hotCalls: 3, hotIterations: () => Infinity };
  const { deopts } = await expectLikeNode(NEST, settings);
  let guard = 0;
  for (let failures = deopts + 1; failures > deopts; ) {
    const counts = [++guard];
    failures = (await expectLikeNode(NEST, { ...settings, nextFailure: () => counts.pop() })).deopts;
  }
  expect(guard).toBeGreaterThan(50);
});

test.each([
  [
    "sums that leave 32 bits",
    "let x = 2147483640; for (let i = 0; i < 20; i++) console.log(x++, -x * 0, (i - 9) % 3, i >>> 0);",
  ],
  [
    "holes and growth",
    "const a = new Array(3); for (let i = 0; i < 20; i++) { a[2 * i] = a[i]; a.push(i); } a.length = 9; console.log(a, a.fill(1, -2));",
  ],
  [
    "hoisting",
    "console.log(f(), x); var x = 1; function f() { return x; } for (var i = 0; i < 9; i++) { var y; console.log(y); y = i; }",
  ],
  [
    "a pop that gives a new type happens once",
    "const a = []; for (let i = 0; i < 30; i++) a.push(i === 3 ? 0.5 : i); for (let i = 0; i < 33; i++) console.log(a.pop());",
  ],
  [
    "new arrays",
    "for (let i = 0; i < 20; i++) { const a = [], b = new Array(i); a[i] = [i, , 0.5]; b.push(i); console.log(a, b, Array(i).fill(i)); }",
  ],
  [
    "functions of Math as values",
    "const sqrt = Math.sqrt, of = (f, x) => f(x, 3); for (let i = 0; i < 20; i++) console.log(sqrt(i), of(i % 2 ? Math.pow : Math.floor, i / 2), sqrt === (() => Math.sqrt)(), sqrt);",
  ],
  ["named functions", "const f = function g(n) { return n ? n * g(n - 1) : 1; }; console.log(f(20), f, () => 1, [f]);"],
  ["deep recursion", "const depth = (n) => (n ? depth(n - 1) + 1 : 0); console.log(depth(9000));"],
  [
    "large remainders",
    "let s = 1; for (let i = 0; i < 30; i++) console.log(s = (s * 1103515245 + 12345) % 2147483648, s * s | 0);",
  ],
])("%s", async (_, source) => {
  expect((await expectLikeNode(source, WARM)).compiles).toBeGreaterThan(0);
});

const EDGES =
  "0, 1, -1, 2, 7, -7, 2147483647, -2147483648, -0, 0.5, -0.5, 2.5, 0.49999999999999994, 5e-324, 2 ** 53, 2 ** 63, -1e300, NaN, Infinity, true, false, undefined";

test.each([
  "a % b, a ** 2, a == b, a === b",
  "Math.round(a), Math.sign(a), Math.fround(a), Math.clz32(a), Math.min(a, b, 1), Math.max(a, 1, b)",
])("%s, on each pair of values at the edges", async (results) => {
  const source = `const edges = [${EDGES}], show = (a, b) => console.log(a, b, ${results});
    for (let n = 1; n <= edges.length; n++) for (let i = 0; i < n * n; i++) show(edges[i % n], edges[(i / n) | 0]);`;
  expect((await expectLikeNode(source, WARM)).compiles).toBeGreaterThan(0);
});

test("calls with too few or too many arguments stay in native code, where the stack is deep", async () => {
  const steps = "[(n) => (n ? go(n - 1) + 1 : 0), (n, a, b) => (n ? go(n - 1) + (b ?? 2) : 0)]";
  await expectLikeNode(`const steps = ${steps}, go = (n) => steps[n & 1](n, 1); console.log(go(3000));`, {});
});

test("recursion through many functions goes deep before any is hot", async () => {
  const steps = Array.from({ length: 20 }, (_, k) => `function f${k}(n) { return n && 1 + f${(k + 1) % 20}(n - 1); }`);
  await expectLikeNode(`${steps.join("\n")} console.log(f0(3000));`, {});
});

test("a switch is not compiled again for each of its cases", async () => {
  const cases = Array.from({ length: 40 }, (_, k) => `case ${k}: s ^= ${k * k}; break;`).join(" ");
  const source = `let s = 0; for (let i = 0; i < 400; i++) switch ((i / 10) | 0) { ${cases} } console.log(s);`;
  expect((await expectLikeNode(source, WARM)).compiles).toBeLessThan(20);
});

describe("the command", () => {
  const engine = (source: string, ...flags: string[]) =>
    run(process.execPath, [`${directory}/main.js`, ...flags, temporaryFile("program.js", source)]);

  test("counts entries and deoptimizations", async () => {
    const source = "let sum = 0;\nfor (let i = 0; i < 1e5; i++) sum += i;\nconsole.log(sum);";
    const { stdout, stderr, status } = await engine(source, "--stats");
    expect([stdout, status]).toEqual(["4999950000\n", 0]);
    expect(stderr).toMatch(/^[^\n]*osr=[1-9]\d* deopts=[1-9]\d*\n$/);
  });

  test("says where the interpreter ran out of stack", async () => {
    const { stderr } = await engine("const f = (n) => f(n) + 1;\nf(0);", "--interpret");
    expect(stderr).toMatch(/:1:18: Maximum call stack/);
  });

  test.each([
    ['let x = 1;\n  console.log("text");', /program.js:2:15: the literal "text" is not in the subset\n$/],
    ["class A {}", /:1:1: class declaration is not in the subset/],
    ["let x = ;", /:1:9: Unexpected token\n/],
    ["\nx = 1;", /:2:1: x is not defined/],
    ["const f = () => x;\nf();\nlet x;", /:1:17: x is used before its declaration/],
    ["for (let i = 0; ; i++)\n  (i < 999 ? () => 1 : 2)();", /:2:3: this is not a function/],
    ["const f = (n) => f(n) + 1;\nf(0);", /:1:18: call stack exhausted/],
    ["const max = Math.max;", /:1:18: the property max is not in the subset/],
    ["throw [1];", /uncaught \[ 1 \]/],
  ])("names what is wrong with %j", async (source, message) => {
    const { stderr, status } = await engine(source);
    expect(stderr).toMatch(message);
    expect(status).toBe(1);
  });
});
