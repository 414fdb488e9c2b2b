// The numbers of --invoke: they are read as the text format reads them, and printed so that they read back exactly.

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gyre, importBuilt, TARGETS, watToWasm } from "../support";

const { compile } = await importBuilt();

type Literal = [type: string, text: string];

const integerType = (type: string) => `i${type.slice(1)}`;
const asBits = (type: string, value: string) =>
  type.startsWith("i") ? value : `(${integerType(type)}.reinterpret_${type} ${value})`;

/** Passes the literals to a function that returns them, or else their bits. Gives the lines that are printed. */
async function passThrough(literals: Literal[], target: string, result: "values" | "bits") {
  const types = literals.map(([type]) => type);
  const results = result === "bits" ? types.map(integerType) : types;
  const body = types.map((type, i) => (result === "bits" ? asBits(type, `(local.get ${i})`) : `(local.get ${i})`));
  const input = `(module (func (export "f") (param ${types.join(" ")}) (result ${results.join(" ")}) ${body.join(" ")}))`;
  const texts = literals.map(([, text]) => text);
  const { stdout, stderr } = await gyre(["run", "--target", target, "--invoke", "f", "-", ...texts], { input });
  expect(stderr).toBe("");
  return stdout.trimEnd().split("\n");
}

/** By the parser of wasm-tools. */
async function bitsInText(literals: Literal[]) {
  const body = literals.map(([type, text]) => asBits(type, `(${type}.const ${text})`));
  const results = literals.map(([type]) => integerType(type));
  const module = await watToWasm(`(module (func (export "f") (result ${results.join(" ")}) ${body.join(" ")}))`);
  return (await WebAssembly.instantiate(module)).instance.exports.f().map(String);
}

const of = (type: string, texts: string) => texts.split(" ").map((text): Literal => [type, text]);

/** Decimals at the midpoint above a float with this significand and exponent, and just to either side of it. */
function aroundMidpoint(type: string, significand: bigint, exponent: number): Literal[] {
  const odd = 2n * significand + 1n;
  const [digits, tens] =
    exponent > 0 ? [odd << BigInt(exponent - 1), 0] : [odd * 5n ** BigInt(1 - exponent), exponent - 1];
  return of(type, `${digits}e${tens} ${digits}.${"0".repeat(900)}1e${tens} ${digits - 1n}.999e${tens}`);
}

const sample = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number) => fc.sample(arbitrary, { numRuns, seed: 1 });
const midpoints = (type: string, bits: bigint, least: number, most: number) =>
  sample(
    fc.tuple(fc.bigInt(1n << bits, (2n << bits) - 2n), fc.integer({ min: least, max: most }), fc.boolean()),
    60,
  ).flatMap(([significand, exponent, isSubnormal]) =>
    isSubnormal ? aroundMidpoint(type, significand >> 9n, least) : aroundMidpoint(type, significand, exponent),
  );

const FLOATS =
  "0 -0 +1 1. 1_000.0_1e1_0 1E-3 0.1 0x10 -0x1.8p1 0xA.bP-2 0x1e5 inf -inf nan -nan +nan nan:0x1 -nan:0x20_0000";
const LITERALS = [
  ...of("i32", "0 -0 +7 010 1_000 0x10 -0x8000_0000 0xFFFFffff 4294967295 -2147483648"),
  ...of("i64", "0xffff_ffff_ffff_ffff -0x8000000000000000 18446744073709551615 -9223372036854775808"),
  ...of("f32", `${FLOATS} 16777217.0000000001 0x1.000001p0 0x1.00000100000000000001p0 0x1p-150 0x1.01p-150 1e-999`),
  ...of("f32", "0x1.fffffefffffffffp127 0x1.fffffep-127 3.4028235e38 nan:0x7fffff"),
  ...of("f64", `${FLOATS} 5e-324 2.4703282292062327e-324 2.4703282292062328e-324 1.7976931348623158e308 0e999999`),
  ...of("f64", "2.2250738585072011e-308 0x0.00000000000008000001p-1022 nan:0xfffffffffffff 9007199254740993"),
  ...midpoints("f32", 23n, -149, 104),
  ...midpoints("f64", 52n, -1074, 971),
];

describe.each(TARGETS)("on %s", (target) => {
  test("arguments have the bits that the text format gives them", async () => {
    expect(await passThrough(LITERALS, target, "bits")).toEqual(await bitsInText(LITERALS));
  });

  test("results read back exactly", async () => {
    const literals = LITERALS.filter((_, i) => i < 100 || i % 5 === 0);
    const printed = await passThrough(literals, target, "values");
    expect(await bitsInText(literals.map(([type], i) => [type, printed[i]]))).toEqual(await bitsInText(literals));
  });

  test("results are short, and have no exponent", async () => {
    const cases = [
      ["i32", "4294967295", "-1"],
      ["i64", "-9223372036854775808"],
      ["f32", ".1", "0.1"],
      ["f32", "16777216"],
      ["f32", "-inf"],
      ["f32", "-nan:0x1"],
      ["f64", "-0"],
      ["f64", "NaN", "nan"],
      ["f64", "-nan"],
      ["f64", "0.30000000000000004"],
      ["f64", "1e21", `1${"0".repeat(21)}`],
      ["f64", "5e-324", `0.${"0".repeat(323)}5`],
      ["f64", "1.7976931348623157e308", `17976931348623157${"0".repeat(292)}`],
    ];
    expect(await passThrough(cases as Literal[], target, "values")).toEqual(cases.map((each) => each.at(-1)));
  });
});

test.each([
  [
    "is no",
    [...of("i32", " - 1.0 0x _1 1_ 1__0 0x_1 +-1 1e3"), ...of("f64", ". 1e 1.5x 1._5 0x1p nan:1 nan:0x infinity")],
  ],
  ["is out of range for an", [...of("i32", "4294967296 -0x80000001"), ...of("i64", "18446744073709551616")]],
  ["is out of range for an", of("f32", "1e39 0x1.ffffffp127 nan:0x0 nan:0x800000 1e99999999999999999999")],
])("an argument that %s its type is refused", async (problem, literals) => {
  for (const [type, text] of literals) {
    const call = compile(`(module (func (export "f") (param ${type})))`, { invoke: { name: "f", args: [text] } });
    await expect(call).rejects.toThrow(`the argument "${text}" ${problem} ${type}`);
  }
});
