// Runs trees as executables, which is how they run on any target. A program reports by emitting words.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { t, Unit } from "../../../host/tree/index";
import { importBuilt, launcherFor, temporaryDirectory } from "../../support";

const library = await importBuilt();
export const { check } = library;
export const compile = (unit: Uint8Array, options = {}) => library.compile(unit, { ...options, trustTrees: true });

/** Offsets in a program's memory. What lies between `FREE` and `OUTPUT` is the test's. */
export const COUNTDOWN = 32;
export const WATCH = 40;
export const FREE = 64;
const OUTPUT = 8 << 20;
const OUTPUT_BYTES = 8 << 20;
/** WASI's `iovec`, and where it puts the count. */
const VECTOR = 0;
const WRITTEN = 8;
const TYPES = ["none", "i32", "i64", "f32", "f64"];
const CAUSES = ["guard", "return", "throw"];
/** What the deoptimizer makes a function return. */
export const DEOPTIMIZED = 77;
const MOST_RESULTS = 4;

export const wordAt = (offset: number) => t.load("i64", t.memory(), { offset });
export const setWord = (offset: number, value) => t.store(t.memory(), value, { offset });

export function bitsOf(value) {
  const integer = { f32: "i32", f64: "i64" }[value.type];
  return (integer ? value.bitsAs(integer) : value).toUnsigned("i64");
}

export function fromBits(type: string, bits: bigint) {
  const { buffer } = BigInt64Array.of(bits);
  if (type === "i32") return new Int32Array(buffer)[0];
  return type === "f32" ? new Float32Array(buffer)[0] : type === "f64" ? new Float64Array(buffer)[0] : bits;
}

export function toBits(type: string, value): bigint {
  const words = new BigInt64Array(1);
  if (type === "i64" || type === "address") return BigInt.asIntN(64, BigInt(value));
  new ({ i32: Int32Array, f32: Float32Array, f64: Float64Array })[type](words.buffer)[0] = value;
  return words[0];
}

/** A unit whose deoptimizer emits all that it is given. */
export class Program extends Unit {
  private readonly write = this.import("wasi_snapshot_preview1", "fd_write", ["i32", "i32", "i32", "i32"], "i32");
  private readonly emitWord = this.declare("emit", ["i64"], "none");

  constructor() {
    super({ memoryBytes: OUTPUT + OUTPUT_BYTES });
    const length = t.load("i32", t.memory(), { offset: VECTOR + 4 });
    this.add(
      this.emitWord.define((_, word) => [
        t.store(t.memory().add(length.toUnsigned("i64")), word, { offset: OUTPUT }),
        setWord(VECTOR + 4, length.add(8)),
      ]),
    );
    this.addDeoptimizer();
  }

  emit(value) {
    return this.emitWord.call([bitsOf(value)]);
  }

  /** Declares and defines a function. */
  function(name: string, parameters, result, build, options = {}) {
    const declaration = this.declare(name, parameters, result);
    this.add(declaration.define(build), options);
    return declaration;
  }

  /** Adds the program's `_start`, and gives a function that builds and runs it. */
  finish(main) {
    const flush = [setWord(VECTOR, t.i32(OUTPUT)), this.write.call([1, VECTOR, 1, WRITTEN])];
    this.add(this.declare("_start", [], "none", { export: true }).define((scope) => [main(scope), flush]));
    const unit = this.encode();
    return async (target: string, optimizationLevel = 2) => {
      const path = join(temporaryDirectory(), "program");
      writeFileSync(path, await compile(unit, { target, optimizationLevel }), { mode: 0o755 });
      const [program, ...args] = [...launcherFor(target), path];
      const { status, stdout, stderr } = spawnSync(program, args, { maxBuffer: OUTPUT_BYTES, timeout: 60_000 });
      if (status !== 0) throw new Error(`the program exited with ${status}: ${stderr}`);
      return new Output([...new BigInt64Array(Uint8Array.from(stdout).buffer)]);
    };
  }

  private addDeoptimizer() {
    const handler = this.declare("deoptimizer", ["address", "address"], Array(MOST_RESULTS).fill("i64"));
    this.setDeoptimizer(handler);
    const body = handler.define((scope, description, values) => {
      const [frames, count] = [scope.local("i32"), scope.local("i32")];
      const word = t.load("i32", description);
      const next = [this.emit(word), description.set(description.add(4))];
      const value = [next, this.emit(t.load("i64", values)), values.set(values.add(8))];
      const list = t.for([count.set(word), next], count, count.set(count.sub(1)), value);
      const eachFrame = t.for([frames.set(word), next], frames, frames.set(frames.sub(1)), [next, next, list, list]);
      return [next, next, eachFrame, t.return(...Array(MOST_RESULTS).fill(t.i64(DEOPTIMIZED)))];
    });
    this.add(body);
  }
}

export class Output {
  private position = 0;

  constructor(readonly words: bigint[]) {}

  get rest() {
    return this.words.slice(this.position).map(Number);
  }

  next(type = "i64") {
    return fromBits(type, this.words[this.position++]);
  }

  /** What the deoptimizer has emitted. */
  exit() {
    const [cause, reason] = [CAUSES[this.next("i32")], this.next("i32")];
    const frames = Array.from({ length: this.next("i32") }, () => {
      const [index, point, locals] = [this.next("i32"), this.next("i32"), Object.fromEntries(this.list())];
      const [context, ...stack] = this.list().map(([, value]) => value);
      return { function: index, point, locals, context, stack };
    });
    return { cause, reason, frames };
  }

  private list() {
    return Array.from({ length: this.next("i32") }, () => {
      const word = this.next("i32");
      return [word >> 8, this.next(TYPES[word & 0xff])];
    });
  }
}
