// Random trees in a JIT against the reference evaluator, with all that only a JIT has: references, which move at every
// allocation, fresh records, and calls through C's convention. They run as they are, and with guards made to fail.
//
//   GYRE_FUZZ_SEED=7 GYRE_FUZZ_COUNT=2000 npx vitest run test/driver/jit/random

import { expect, onTestFinished, test } from "vitest";
import { Declaration, t } from "../../../host/tree/index";
import { Choices } from "../../codegen/random/choices";
import { Evaluator, Fields, Jump } from "../../frontend/trees/random/evaluator";
import { FIRST_FIELD, Generator, HASH, HEAP, inContexts, randomSignature } from "../../frontend/trees/random/generator";
import { importBuilt } from "../../support";
import { Collector } from "./collector";

const SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? 30);
const TYPES = ["i32", "i64", "f32", "f64", "ref"];
/** The collector's spaces follow. */
const PLAIN_BYTES = 4 << 20;
const MOST_FAILURES = 6;
const STOP = new Error("the run has been stopped");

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

/** Records become numbers, in the order in which they are met, so that equal values also share them alike. */
function flatten(frames) {
  const records: Fields[] = [];
  const name = (value) => {
    if (!(value instanceof Fields)) return value;
    return `record ${records.includes(value) ? records.indexOf(value) : records.push(value) - 1}`;
  };
  const named = frames.map((frame) => ({ ...frame, locals: frame.locals.map(name), stack: frame.stack.map(name) }));
  const contents = [];
  for (const record of records) contents.push(record.values.map(name));
  return { frames: named, records: contents };
}

class Case {
  readonly bodies = new Map();
  readonly pointers = new Map<bigint, number>();
  readonly collector: Collector;
  readonly driver;

  constructor(
    readonly jit,
    choices: Choices,
  ) {
    this.collector = new Collector(jit, PLAIN_BYTES);
    const allocator = jit.declare("allocate", ["i64"], "ref", () => this.collector.allocate());
    const pointerTo = ({ index }) => {
      const address = jit.pointer(this.bodies.get(index).owner, { context: true });
      this.pointers.set(BigInt(address), index);
      return address;
    };
    const host = { allocator: twinOf(allocator), pointerTo };
    let main: Declaration;
    for (let i = 0; i < 3; i++) {
      const { parameters, result } = randomSignature(choices, TYPES, main, i < 2);
      const generator = (scope) => new Generator(choices, scope, result, main ? [main] : [], host);
      main = twinOf(this.add(parameters, result, (scope, ...locals) => generator(scope).body(locals)));
    }
    const record = t.record(host.allocator, [t.i64(3), t.f64(4), t.ref(1)], { offset: FIRST_FIELD });
    const args = main.parameters.map((type, i) => (type === "ref" ? record : i + 2));
    const call = main.call(args, { context: t.context() });
    const value = main.result === "ref" ? t.load("i64", call, { offset: FIRST_FIELD }) : call;
    this.driver = this.add([], value.type, () => inContexts(value));
  }

  evaluate(watch = (_evaluator: Evaluator) => {}) {
    const evaluator = new Evaluator(this.bodies, BigInt(this.jit.memoryAddress), new Uint8Array(PLAIN_BYTES));
    for (const [address, index] of this.pointers) evaluator.pointers.set(address, index);
    watch(evaluator);
    return outcomeOf(() => evaluator.call(this.driver.index, 0n, []), evaluator.memory.buffer);
  }

  run() {
    new Uint8Array(this.jit.memory).fill(0, 0, HEAP);
    return outcomeOf(() => this.jit.call(this.driver, 0), this.jit.memory);
  }

  /** The locals and stacks as they were at the checkpoint of the `count`th guard, and the records as they are at it. */
  framesAtGuard(count: number) {
    let frames: object[];
    const watch = (evaluator: Evaluator) => {
      let left = count;
      evaluator.onCheckpoint = () =>
        evaluator.frames.map((frame) => ({ ...frame, locals: [...frame.locals], stack: [...frame.stack] }));
      evaluator.onGuard = () => {
        frames = evaluator.frames.at(-1).checkpoint;
        if (--left === 0) throw STOP;
      };
    };
    expect(() => this.evaluate(watch)).toThrow(STOP);
    return frames;
  }

  private add(parameters, result, build) {
    const own = this.jit.declare(`f${this.bodies.size}`, parameters, result);
    this.bodies.set(own.index, Object.assign(twinOf(own).define(build), { owner: own }));
    this.jit.compile(this.bodies.get(own.index));
    return own;
  }
}

/** The generator's nodes come from the sources, and so need a declaration from there. */
function twinOf({ home, index, name, parameters, result }) {
  return new Declaration(home, index, name, parameters, result);
}

test.for(Array.from({ length: COUNT }, (_, i) => SEED + i))("program %i", async (seed) => {
  const choices = new Choices(seed);
  const countGuards = seed % 4 !== 0;
  let onExit = (_frames) => expect.unreachable();
  const deoptimize = ({ frames }) => onExit(frames);
  const jit = await createJit({ deoptimize, countGuards, optimizationLevel: [2, 2, 2, 1, 0][seed % 5] });
  onTestFinished(() => jit.dispose());
  const program = new Case(jit, choices);
  let guards = 0;
  const expected = program.evaluate((evaluator) => Object.assign(evaluator, { onGuard: () => guards++ }));
  expect(program.run()).toEqual(expected);

  for (let i = 0; countGuards && i < Math.min(guards, MOST_FAILURES); i++) {
    const count = 1 + choices.below(guards);
    const reference = program.framesAtGuard(count);
    let found: object;
    let wanted: object;
    onExit = (frames) => {
      program.collector.collect();
      const read = program.collector.reader();
      const models = reference.slice(-frames.length);
      const readLike = (models) => (value, at) => (models[at] instanceof Fields ? read(value) : value);
      const own = frames.map(({ function: { index }, point, locals, stack }, j) => ({
        index,
        point,
        locals: locals.map(readLike(models[j].locals)),
        stack: stack.map(readLike(models[j].stack)),
      }));
      const live = models.map(({ function: index, point, locals, stack }, j) => ({
        index,
        point,
        locals: frames[j].locals.map((_, at) => locals[at]),
        stack,
      }));
      [found, wanted] = [flatten(own), flatten(live)];
      throw STOP;
    };
    jit.failGuardAfter(count);
    // Behind a pointer for C the error waits, and the run goes on.
    await Promise.allSettled([async () => program.run(), async () => jit.rethrow()].map((step) => step()));
    expect(found, `guard ${count}`).toEqual(wanted ?? "an exit");
  }
});
