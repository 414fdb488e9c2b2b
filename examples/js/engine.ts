// Decides which tier runs what. Hot functions and loops are compiled; code whose guard fails is thrown away, and the
// interpreter finishes its frames and learns more for the next attempt.

import { createJit, type Entry, type Exit, GyreError, type Jit, type JitOptions, type Label } from "gyre/jit";
import { shapesOf, Translation } from "./compile.js";
import { fromNative, toNative } from "./frames.js";
import { HEAP_BYTES, Heap, type Value } from "./heap.js";
import { Host } from "./host.js";
import { Exception, Frame, Interpreter, Seen, type Tiers } from "./interpreter.js";
import { lowerProgram } from "./lower.js";
import { show, type World } from "./operations.js";
import { GuestError, type GuestFunction, type Loop } from "./program.js";

const HOT_CALLS = 50;
const HOT_ITERATIONS = 200;
/** Below so many interpreted calls every function is hot: Node's stack holds only a few hundred of them. */
const MOST_INTERPRETED_DEPTH = 64;

export interface Settings {
  print(line: string): void;
  /** How many calls or iterations make something hot. Fewer compile sooner, on less knowledge. */
  hotCalls?: number;
  hotIterations?(line: number): number;
  /** For tests: which guard from now on is made to fail, if any. It is asked again after each failure. */
  nextFailure?(): number | undefined;
  jit?: JitOptions;
}

export interface Statistics {
  compiles: number;
  osr: number;
  deopts: number;
}

export async function runProgram(source: string, settings: Settings, statistics: Statistics): Promise<void> {
  const functions = lowerProgram(source);
  const jit = await createJit({
    ...settings.jit,
    memoryBytes: HEAP_BYTES,
    countGuards: settings.nextFailure !== undefined,
    deoptimize: (exit) => engine.deoptimize(exit),
  });
  const world: World = { heap: new Heap(jit.memory, jit.memoryAddress), functions, print: settings.print };
  const engine: Engine = new Engine(jit, world, settings, statistics);
  try {
    engine.start();
  } catch (error) {
    throw error instanceof Exception ? new GuestError(`uncaught ${show(world, [error.value])}`) : error;
  } finally {
    jit.dispose();
  }
}

class Engine implements Tiers {
  private readonly interpreter: Interpreter;
  private readonly host: Host;
  private readonly heat = new Map<GuestFunction | Loop, number>();
  private readonly entries = new Map<Loop, { entry: Entry; translation: Translation }>();
  private interpretedDepth = 0;

  constructor(
    private readonly jit: Jit,
    private readonly world: World,
    private readonly settings: Settings,
    private readonly statistics: Statistics,
  ) {
    this.interpreter = new Interpreter(world, this);
    this.host = new Host(jit, world, {
      interpret: (target, context, args) => this.call(target, context, args),
      callValue: (callee, args) => this.interpreter.callValue(callee, args),
    });
  }

  start(): void {
    // The program's context is the first thing that it allocates.
    this.host.globalContext = this.world.heap.allocate(0);
    this.armFailure();
    this.interpreter.run(new Frame(this.world.functions[0], 0, []));
  }

  referenceTo(target: GuestFunction): number {
    return this.host.declarationOf(target).reference;
  }

  call(target: GuestFunction, context: number, args: Value[]): Value {
    const { host } = this;
    const declared = host.declarationOf(target);
    const threshold = this.settings.hotCalls ?? (this.interpretedDepth < MOST_INTERPRETED_DEPTH ? HOT_CALLS : 1);
    if (!declared.code && this.isHot(target, threshold)) this.compile(target);
    if (declared.code)
      return host.request(() => this.jit.call(declared, context, ...args.map((value) => host.heap.box(value))));
    this.interpretedDepth++;
    try {
      return this.interpreter.run(new Frame(target, context, args));
    } finally {
      this.interpretedDepth--;
    }
  }

  visitLoop(loop: Loop, frame: Frame): (() => Value) | undefined {
    const { owner } = frame;
    const old = this.entries.get(loop);
    // The interpreter may since have put a value into a local that the entry's shape for it cannot hold.
    if (old?.entry.isValid && `${old.translation.shapes}` !== `${shapesOf(owner)}`) old.entry.invalidate();
    // An entry costs as much to compile as its whole function.
    const threshold = this.settings.hotIterations?.(loop.line) ?? HOT_ITERATIONS + owner.statementCount;
    if (!old?.entry.isValid && this.isHot(loop, threshold)) this.compileEntry(loop, owner);
    const { entry, translation } = this.entries.get(loop) ?? {};
    if (!entry?.isValid || !translation) return undefined;
    this.statistics.osr++;
    return () => this.host.request(() => entry.enter(toNative(this.world.heap, frame, translation, entry)));
  }

  /** Each outer frame waits at a call, which the next one's result finishes. */
  deoptimize({ cause, reason, code, frames }: Exit): bigint {
    const { host } = this;
    const { heap } = this.world;
    if (cause === "guard") {
      const site = host.sites[reason];
      site.hasFailed = true;
      const place = host.points[frames[frames.length - 1].point];
      if (!place.statement.hasRun) place.translation.owner.surprises++;
      // Compiled code may have stored a whole number as a double, which the interpreter would not notice.
      if (site.seen === Seen.int) site.seen |= Seen.double;
      for (const { point } of frames) host.declarationOf(host.points[point].translation.owner).code?.invalidate();
      code.invalidate();
      this.armFailure();
    }
    this.statistics.deopts++;
    const finish = (depth: number): Value => {
      if (depth === frames.length) {
        const value = heap.unbox(frames[depth - 1].stack.at(-1) as bigint);
        if (cause === "throw") throw new Exception(value);
        return value;
      }
      const { translation, statement } = host.points[frames[depth].point];
      const frame = fromNative(heap, frames[depth], translation);
      frame.resumeAt = statement.number;
      if (depth < frames.length - 1 || cause !== "guard") frame.finishCall = () => finish(depth + 1);
      return this.interpreter.run(frame);
    };
    return host.serve(() => finish(0));
  }

  private isHot(key: GuestFunction | Loop, threshold: number): boolean {
    const heat = (this.heat.get(key) ?? 0) + 1;
    this.heat.set(key, heat < threshold ? heat : 0);
    return heat >= threshold;
  }

  /** Gyre inlines what it has compiled, so callees come first. */
  private translate(target: GuestFunction, callers: GuestFunction[]): Translation {
    const translation = new Translation(this.host, target);
    const chain = [...callers, target];
    for (const callee of translation.inlined) {
      if (!chain.includes(callee) && !this.host.declarationOf(callee).code) this.compile(callee, chain);
    }
    this.statistics.compiles++;
    return translation;
  }

  private compile(target: GuestFunction, callers: GuestFunction[] = []): void {
    this.withinLimits(target, () => this.jit.compile(this.translate(target, callers).body));
  }

  private compileEntry(loop: Loop, owner: GuestFunction): void {
    this.withinLimits(loop, () => {
      const translation = this.translate(owner, []);
      const entry = this.jit.compileEntry(translation.body, translation.labels.get(loop) as Label);
      this.entries.set(loop, { entry, translation });
    });
  }

  /** What is too large for a tree stays in the interpreter. */
  private withinLimits(key: GuestFunction | Loop, compile: () => void): void {
    try {
      compile();
    } catch (error) {
      if (!(error instanceof GyreError && error.kind === "limit")) throw error;
      this.heat.set(key, -Infinity);
    }
  }

  private armFailure(): void {
    const count = this.settings.nextFailure?.();
    if (count) this.jit.failGuardAfter(count);
  }
}
