// Random trees against the reference evaluator: run as they are, entered at their loops, and with guards made to fail.
//
//   GYRE_FUZZ_SEED=7 GYRE_FUZZ_COUNT=2000 npx vitest run test/frontend/trees/random

import { expect, test } from "vitest";
import { t } from "../../../host/tree/index";
import { Choices } from "../../codegen/random/choices";
import { TARGETS } from "../../support";
import { BLANK, Evaluator, Jump } from "./random/evaluator";
import { Generator, HASH, HEAP, HEAP_USED, inContexts, randomSignature } from "./random/generator";
import { bitsOf, COUNTDOWN, Program, setWord, toBits, WATCH, wordAt } from "./trees";

const SEED = Number(process.env.GYRE_FUZZ_SEED ?? 1);
const COUNT = Number(process.env.GYRE_FUZZ_COUNT ?? 24);
const TYPES = ["i32", "i64", "f32", "f64"];
/** Where the saved states of runs lie, above any heap. */
const SNAPSHOTS = 4 << 20;
const MOST_ENTRIES = 5;
const MOST_FAILURES = 8;

/** Where an executable for Linux has its memory. The saved states hold addresses, and on Windows those differ in each run. */
const BASE = 0x7000_0000n;

function copyOf(frames) {
  return frames.map((frame) => ({
    ...frame,
    locals: [...frame.locals],
    stack: [...frame.stack],
    stackTypes: [...frame.stackTypes],
  }));
}

class Case {
  readonly program = new Program();
  readonly steps = [];
  readonly checks = [];
  private readonly bodies = new Map();
  private readonly main;
  private readonly driver;
  private readonly restore;
  private snapshotTop = SNAPSHOTS;

  constructor(
    private readonly choices: Choices,
    countsGuards: boolean,
  ) {
    const callees = [];
    const options = countsGuards ? { countdown: COUNTDOWN, watch: WATCH } : {};
    for (let i = 0; i < 3; i++) {
      const { parameters, result } = randomSignature(choices, TYPES, callees.at(-1), i < 2);
      this.main = this.program.declare(`f${i}`, parameters, result);
      const body = this.main.define((scope, ...locals) =>
        new Generator(choices, scope, this.main.result, callees.slice(-1)).body(locals),
      );
      this.add(body, options);
      callees.push(this.main);
    }
    const args = this.main.parameters.map((type, i) => t[type](i + 2));
    this.driver = this.program.declare("driver", [], this.main.result);
    this.add(this.driver.define(() => inContexts(this.main.call(args, { context: t.context() }))));
    this.restore = this.program.function("restore", ["address", "i64"], "none", (_, source, bytes) =>
      t.while(bytes.gt(0), [
        bytes.set(bytes.sub(8)),
        t.store(t.memory().add(bytes), t.load("i64", source.add(bytes)), { offset: HASH }),
      ]),
    );
  }

  /** Adds a normal run, an entry at some loop headers that it passes, and a failure of some of its guards. */
  plan(countsGuards: boolean) {
    const headers = [];
    const guards = [];
    let checkpoints = 0;
    const outcome = this.evaluate((evaluator) => {
      evaluator.onCheckpoint = () => ({ number: checkpoints++, frames: copyOf(evaluator.frames) });
      evaluator.onGuard = () => guards.push(evaluator.frames.at(-1).checkpoint);
      evaluator.onLoop = ({ index }) => {
        if (evaluator.frames.length > 2) return;
        const end = HEAP + Number(evaluator.memory.getBigInt64(HEAP_USED, true));
        headers.push({ index, frame: copyOf(evaluator.frames)[1], state: evaluator.memory.buffer.slice(HASH, end) });
      };
    });
    const start = new ArrayBuffer(HEAP - HASH);
    this.addRun(start, this.driver.call(), outcome, "a normal run");
    for (let i = 0; i < MOST_ENTRIES && headers.length > 0; i++) this.addEntry(this.choices.pick(headers), outcome);
    for (let i = 0; countsGuards && i < Math.min(guards.length, MOST_FAILURES); i++) {
      const count = this.choices.below(guards.length);
      this.addFailure(start, count, guards[count], outcome);
    }
  }

  private add(body, options = {}) {
    this.bodies.set(body.owner.index, body);
    this.program.add(body, options);
  }

  private evaluate(watch) {
    const evaluator = new Evaluator(this.bodies, BASE, new Uint8Array(SNAPSHOTS));
    const { result } = this.main;
    const hash = () => evaluator.memory.getBigInt64(HASH, true);
    watch(evaluator);
    try {
      const value = evaluator.call(this.driver.index, 0n, []);
      return { threw: 0n, value: result === "none" ? 0n : toBits(result, value), hash: hash() };
    } catch (jump) {
      if (!(jump instanceof Jump)) throw jump;
      return { threw: 1n, value: jump.bits, hash: hash() };
    }
  }

  private place(bytes: ArrayBuffer) {
    const offset = this.snapshotTop;
    this.snapshotTop += bytes.byteLength;
    this.program.addData(offset, new Uint8Array(bytes));
    return t.memory().add(offset);
  }

  private addRun(state: ArrayBuffer, call, outcome, name: string) {
    const { program } = this;
    const restore = this.restore.call([this.place(state), state.byteLength]);
    this.steps.push((value, threw) => [
      [restore, threw.set(0), value.set(0)],
      t.tryCatch(call.type === "none" ? call : value.set(bitsOf(call)), value, threw.set(1)),
      [threw, value, wordAt(HASH)].map((word) => program.emit(word)),
    ]);
    this.checks.push((output) =>
      expect({ threw: output.next(), value: output.next(), hash: output.next() }, name).toEqual(outcome),
    );
  }

  private addEntry({ index, frame, state }, outcome) {
    const body = this.bodies.get(this.main.index);
    const label = body.jumpOf(4 + 2 * index).label;
    const entry = this.program.addEntry(`entry${this.steps.length}`, body, label);
    const locals = frame.locals.map((value, i) => toBits(body.localTypes[i], value));
    const stack = frame.stack.map((value, i) => toBits(frame.stackTypes[i], value));
    const buffer = BigInt64Array.of(frame.context, ...locals, ...stack).buffer;
    this.addRun(state, entry.call([this.place(buffer)]), outcome, `an entry at node ${index}`);
  }

  /** The frames must be the evaluator's, and a run that loses the locals that they leave out must end as before. */
  private addFailure(start: ArrayBuffer, count: number, checkpoint, outcome) {
    const restore = this.restore.call([this.place(start), start.byteLength]);
    this.steps.push((value) => [
      restore,
      setWord(COUNTDOWN, t.i64(count + 1)),
      t.tryCatch(this.driver.call(), value, []),
    ]);
    this.checks.push((output) => {
      const { frames } = output.exit();
      const expected = checkpoint.frames.slice(-frames.length).map(({ point, locals, context, stack, ...rest }, i) => {
        const live = Object.keys(frames[i].locals).map((index) => [index, locals[index]]);
        return { function: rest.function, point, locals: Object.fromEntries(live), context, stack };
      });
      expect(frames, `guard ${count}`).toEqual(expected);
      let checkpoints = 0;
      const blank = (frame, i) => {
        frame.locals = frame.locals.map((value, index) => (index in frames[i].locals ? value : BLANK));
      };
      const blanked = this.evaluate((evaluator) => {
        evaluator.onCheckpoint = () => {
          if (checkpoints++ === checkpoint.number) evaluator.frames.slice(-frames.length).forEach(blank);
        };
      });
      expect(blanked, `guard ${count}`).toEqual(outcome);
    });
  }
}

test.for(Array.from({ length: COUNT }, (_, i) => SEED + i))("program %i", async (seed) => {
  const countsGuards = seed % 4 !== 0;
  const planned = new Case(new Choices(seed), countsGuards);
  planned.plan(countsGuards);
  const run = planned.program.finish((scope) => {
    const [value, threw] = [scope.local("i64"), scope.local("i64")];
    return planned.steps.map((step) => step(value, threw));
  });
  for (const target of TARGETS) {
    const output = await run(target, [2, 2, 2, 1, 0][seed % 5]);
    for (const check of planned.checks) check(output);
    expect(output.rest).toEqual([]);
  }
});
