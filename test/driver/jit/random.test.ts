// Random trees in a JIT, whose calls and far addresses differ from an executable's, against the reference evaluator.

import { expect, onTestFinished, test } from "vitest";
import { Declaration, t } from "../../../host/tree/index";
import { Choices } from "../../codegen/random/choices";
import { Evaluator, Jump } from "../../frontend/trees/random/evaluator";
import { Generator, HASH, inContexts } from "../../frontend/trees/random/generator";
import { importBuilt } from "../../support";

const SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? 30);
const TYPES = ["i32", "i64", "f32", "f64"];
const MEMORY_BYTES = 4 << 20;

const { createJit, Thrown } = await importBuilt("jit/index.js");

function outcomeOf(run: () => unknown, memory: ArrayBuffer) {
  const hash = () => new DataView(memory).getBigInt64(HASH, true);
  try {
    return { value: run(), hash: hash() };
  } catch (error) {
    if (!(error instanceof Thrown || error instanceof Jump)) throw error;
    return { exception: error.value ?? error.bits, hash: hash() };
  }
}

test.for(Array.from({ length: COUNT }, (_, i) => SEED + i))("program %i", async (seed) => {
  const choices = new Choices(seed);
  const jit = await createJit({ memoryBytes: MEMORY_BYTES, deoptimize: () => expect.unreachable() });
  onTestFinished(() => jit.dispose());
  const bodies = new Map();
  // The generator's nodes come from the sources, and so need a declaration from there.
  const add = (parameters, result, build) => {
    const own = jit.declare(`f${bodies.size}`, parameters, result);
    const twin = new Declaration(own.home, own.index, own.name, parameters, result);
    bodies.set(own.index, Object.assign(twin.define(build), { owner: own }));
    jit.compile(bodies.get(own.index));
    return { own, twin };
  };
  const callees = [];
  for (let i = 0; i < 3; i++) {
    const parameters = choices.list(choices.oneIn(5) ? 12 : choices.below(4), () => choices.pick(TYPES));
    const result = choices.pick(TYPES);
    const build = (scope, ...locals) => new Generator(choices, scope, result, callees.slice(-1)).body(locals);
    callees.push(add(parameters, result, build).twin);
  }
  const main = callees.at(-1);
  const args = main.parameters.map((_, i) => i + 2);
  const { own } = add([], main.result, () => inContexts(main.call(args, { context: t.context() })));
  const bytes = new Uint8Array(MEMORY_BYTES);
  const evaluator = new Evaluator(bodies, BigInt(jit.memoryAddress), bytes);
  const expected = outcomeOf(() => evaluator.call(own.index, 0n, []), bytes.buffer);
  expect(outcomeOf(() => jit.call(own, 0), jit.memory)).toEqual(expected);
});
