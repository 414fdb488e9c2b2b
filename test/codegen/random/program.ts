// Random programs that press on the registers: each function keeps all its locals live to its end, across calls with
// many arguments and results. A plan holds a seed for each statement, so shrinking can drop one and keep the others.

import fc from "fast-check";
import { bitsOf, hashOf, isFloat, range, TYPES, type Type } from "../numeric";
import type { Invocation } from "../v8";
import { Choices } from "./choices";
import { MEMORY_BYTES, type Signature, USED_BYTES } from "./expressions";
import { Idioms } from "./idioms";
import { SMALL_FUNCTIONS } from "./small-functions";
import { DEEPEST_LOOP } from "./statements";

type FunctionPlan = { seed: number; localCount: number; statements: { seed: number; depth: number }[] };
export type Plan = { seed: number; functions: FunctionPlan[] };

const seeds = fc.noShrink(fc.noBias(fc.integer()));
const statementPlans = fc.record({ seed: seeds, depth: fc.nat(3) });
const functionPlans = fc.record({
  seed: seeds,
  localCount: fc.nat(44),
  statements: fc.array(statementPlans, { maxLength: 10 }),
});
export const plans: fc.Arbitrary<Plan> = fc.noBias(
  fc.record({ seed: seeds, functions: fc.array(functionPlans, { minLength: 1, maxLength: 4 }) }),
);

/** A function draws its types from one of these, so that either class of registers may run out alone. */
const PALETTES: Type[][] = [
  TYPES,
  TYPES,
  ["i32"],
  ["i32", "i64"],
  ["i32", "i64"],
  ["f32", "f64"],
  ["i32", "f64", "f64"],
];
const RUNS_PER_FUNCTION = 3;

/** The hash of all that a program may have written. */
const STATE = `(func $state (export "state") (result i64) (local $at i32) (local $sum i64)
  (loop
    ${hashOf(["(i64.load (local.get $at))"], "(local.get $sum)")} (local.set $sum)
    (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const ${USED_BYTES}))))
  ${hashOf([
    "(local.get $sum)",
    "(global.get $hash)",
    ...TYPES.map((type) => bitsOf(type, `(global.get $${type})`)),
    ...range(8).map((i) => `(i64.load (i32.const ${MEMORY_BYTES - 8 * (i + 1)}))`),
  ])})`;

const fromInteger = (type: Type, i64: string) =>
  isFloat(type)
    ? `(${type}.div (${type}.convert_i32_s (i32.wrap_i64 ${i64})) (${type}.const 4096))`
    : type === "i32"
      ? `(i32.wrap_i64 ${i64})`
      : i64;

function initialValue(type: Type, choices: Choices): string {
  if (choices.oneIn(8)) return `(${type}.const ${choices.below(100)})`;
  const address = `(i32.const ${choices.below(256)})`;
  return isFloat(type) ? fromInteger(type, `(i64.load ${address})`) : `(${type}.load ${address})`;
}

const SCRATCH = "(local $scratch_f32 f32) (local $scratch_f64 f64)";

function buildFunction(plan: FunctionPlan, callees: Signature[]) {
  const index = callees.length;
  const choices = new Choices(plan.seed);
  const palette = choices.pick(PALETTES);
  const types = (count: number) => choices.list(count, () => choices.pick(choices.oneIn(5) ? TYPES : palette));
  const parameters = types(choices.pick([0, 1, 2, 3, 5, 8, 12, 22]));
  const results = types(choices.pick([0, 1, 1, 1, 2, 3, 6, 13]));
  const declared = [...TYPES, ...types(plan.localCount)];
  const locals = [...parameters, ...declared];
  const writer = (seed: number) => new Idioms(new Choices(seed), locals, callees);
  const last = writer(plan.seed + 1);
  const text = `(type $t${index} (func (param ${parameters.join(" ")}) (result ${results.join(" ")})))
(func $f${index} (type $t${index}) (local ${declared.join(" ")}) ${SCRATCH}
  ${range(DEEPEST_LOOP)
    .map((depth) => `(local $turns${depth} i32) (local $case${depth} i32)`)
    .join(" ")}
  ${declared.map((type, i) => `(local.set ${parameters.length + i} ${initialValue(type, choices)})`).join("\n  ")}
  ${plan.statements.map(({ seed, depth }) => writer(seed).statement(depth)).join("\n  ")}
  ${last.observe(
    locals,
    locals.map((_, i) => `(local.get ${i})`),
  )}
  ${results.map((type) => last.expression(type, 1)).join("\n  ")})
(func $run${index} (export "run ${index}") (param i64) (result i64) (local ${results.join(" ")}) ${SCRATCH}
  ${parameters.map((type, i) => fromInteger(type, `(i64.rotl (local.get 0) (i64.const ${5 * i}))`)).join(" ")}
  (call $f${index}) ${results.map((_, i) => `(local.set ${results.length - i})`).join(" ")}
  ${hashOf(results.map((type, i) => bitsOf(type, last.settled(type, `(local.get ${i + 1})`))))})`;
  return { signature: { parameters, results }, text };
}

/** The fields of a module, and what to invoke. An export's function has its name, less the space. */
export function buildProgram(plan: Plan): { fields: string; invocations: Invocation[] } {
  const choices = new Choices(plan.seed);
  const data = choices.list(USED_BYTES, () => `\\${choices.below(256).toString(16).padStart(2, "0")}`);
  const signatures: Signature[] = [];
  const fields = [
    `(memory (export "memory") 1) (data (i32.const 0) "${data.join("")}")`,
    `(table funcref (elem ${plan.functions.map((_, i) => `$f${i} $f${i}`).join(" ")}))`,
    "(global $hash (mut i64) (i64.const 0))",
    ...TYPES.map((type) => `(global $${type} (mut ${type}) (${type}.const ${choices.below(1000)}))`),
    STATE,
    SMALL_FUNCTIONS,
  ];
  for (const functionPlan of plan.functions) {
    const { signature, text } = buildFunction(functionPlan, signatures);
    signatures.push(signature);
    fields.push(text);
  }
  const argument = () => BigInt.asIntN(64, (BigInt(choices.below(2 ** 32)) << 32n) | BigInt(choices.below(2 ** 32)));
  const invocations = plan.functions.flatMap((_, i) =>
    range(RUNS_PER_FUNCTION).flatMap((): Invocation[] => [[`run ${i}`, argument()], ["state"]]),
  );
  return { fields: fields.join("\n"), invocations };
}
