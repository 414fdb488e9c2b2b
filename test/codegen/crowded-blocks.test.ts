// Long blocks with more floats and vectors alive than there are registers, which the scheduler reorders. V8 is the oracle.

import { expect, test } from "vitest";
import { moduleAfter } from "../passes/stages";
import { CONFIGURATIONS, expectToPass } from "./configurations";
import { scriptFor } from "./v8";

let state = 1;
function random(limit: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return (state >>> 8) % limit;
}

const WIDTH = 20;
/** Floats stay whole numbers, so that none becomes a NaN. */
const KINDS = [
  { type: "f64", operators: ["f64.add", "f64.sub", "f64.min"], of: (bits) => `(f64.convert_i32_u ${bits})` },
  { type: "v128", operators: ["i32x4.add", "i16x8.sub", "i32x4.mul"], of: (bits) => `(i32x4.splat ${bits})` },
];

/** The pointers may be the same, the second may be out of bounds, and the divisor may be 0. */
function randomFunction(name: number): string {
  const { type, operators, of } = KINDS[name % 2];
  const place = () => `offset=${16 * random(WIDTH)} (local.get ${random(8) === 0 ? "$q" : "$p"})`;
  const operand = (depth: number) => {
    if (depth > 0 && random(2)) return `(${operators[random(3)]} ${operand(depth - 1)} ${operand(depth - 1)})`;
    if (random(60) === 0) return of("(i32.div_u (i32.const 99) (local.get $divisor))");
    return random(4) ? `(local.get $v${random(WIDTH)})` : `(${type}.load ${place()})`;
  };
  const each = (make: (i: number) => string) => Array.from({ length: WIDTH }, (_, i) => make(i)).join(" ");
  const step = () =>
    random(5)
      ? `(local.set $v${random(WIDTH)} (${operators[random(3)]} ${operand(1)} ${operand(2)}))`
      : `(${type}.store ${place()} ${operand(1)})`;
  return `(func (export "${name}") (param $p i32) (param $q i32) (param $divisor i32) (local $round i32)
    ${each((i) => `(local $v${i} ${type})`)}
    ${each((i) => `(local.set $v${i} ${of(`(i32.add (local.get $divisor) (i32.const ${7 * i}))`)})`)}
    ${each((i) => `(${type}.store offset=${16 * i} (local.get $p) (local.get $v${i}))`)}
    (loop ${each(step)} ${each(step)}
      (br_if 0 (local.tee $round (i32.xor (local.get $round) (i32.const 1)))))
    ${each((i) => `(${type}.store offset=${16 * (WIDTH + i)} (local.get $p) (local.get $v${i}))`)})`;
}

const NAMES = Array.from({ length: 24 }, (_, i) => i);
const MODULE = `(module (memory 1) ${NAMES.map(randomFunction).join("\n")}
  (func (export "take") (result i64) (local $at i32) (local $hash i64)
    (loop (local.set $hash (i64.add (i64.rotl (local.get $hash) (i64.const 7)) (i64.load (local.get $at))))
      (i64.store (local.get $at) (i64.const 0))
      (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const 2048))))
    (local.get $hash)))`;
// biome-ignore format: a row for each call
const ARGUMENTS = [[0, 1024, 1], [0, 0, 2], [0, 32, 3], [0, 65536, 1], [0, 0, 0]];

test("most of them are reordered", async () => {
  const [before, after] = await Promise.all(
    ["pressure-order", undefined].map((disable) => moduleAfter("schedule", MODULE, { level: 2, disable })),
  );
  const unchanged = after.split(";; function").filter((text) => before.includes(text));
  expect(unchanged.length).toBeLessThan(NAMES.length / 2);
});

test.each(CONFIGURATIONS.filter((flags) => flags.endsWith("-O2")))("they do what V8 does, with %s", async (flags) => {
  const invocations = NAMES.flatMap((name) => ARGUMENTS.flatMap((values) => [[`${name}`, ...values], ["take"]]));
  await expectToPass(await scriptFor(MODULE, invocations), flags);
});
