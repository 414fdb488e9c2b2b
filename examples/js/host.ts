// What compiled code needs from the engine: declarations to call, and numbers for the places that it may give up at.

import { type Value as Cell, type Jit, type JitFunction, type Node, Thrown, Trap } from "gyre/jit";
import type { Translation } from "./compile.js";
import { type Heap, HOLE, type Value } from "./heap.js";
import { Exception } from "./interpreter.js";
import { NUMERIC, operate, type World } from "./operations.js";
import { GuestError, type GuestFunction, Site, type Statement, type Variable } from "./program.js";
import { Runtime } from "./runtime.js";
import { box, type Typed, typed } from "./typed.js";

export type Boxed = JitFunction<"i64"[], "i64">;

export interface Callbacks {
  /** Runs a function that has no code. */
  interpret(target: GuestFunction, context: number, args: Value[]): Value;
  callValue(callee: Value, args: Value[]): Value;
}

export class Host {
  readonly heap: Heap;
  readonly runtime: Runtime;
  /** By the numbers that guards and checkpoints were given. */
  readonly sites: Site[] = [new Site()];
  readonly points: { translation: Translation; statement: Statement }[] = [];
  /** That of the program's own variables. */
  globalContext = 0;
  private readonly declarations = new Map<string, Boxed>();
  private readonly numerics = new Map<string, JitFunction<"f64"[], "f64">>();

  constructor(
    private readonly jit: Jit,
    private readonly world: World,
    private readonly callbacks: Callbacks,
  ) {
    this.heap = world.heap;
    this.runtime = new Runtime(jit);
  }

  reasonFor(site: Site): number {
    return this.sites.push(site) - 1;
  }

  pointFor(translation: Translation, statement: Statement): number {
    return this.points.push({ translation, statement }) - 1;
  }

  /** A hole unless the variable is one of the program's own, and has had its only assignment. */
  constantValueOf({ scope, slot, writeCount }: Variable): Value {
    const isGlobal = scope.parent?.parent === undefined;
    return isGlobal && slot !== undefined && writeCount === 1
      ? this.heap.get(this.globalContext + 8 * (1 + slot))
      : HOLE;
  }

  declarationOf(target: GuestFunction): Boxed {
    const run = (context: number, args: Value[]): Value => this.callbacks.interpret(target, context, args);
    return this.declare(`${target.name}#${target.id}`, target.arity, run);
  }

  operate(name: string, operands: Typed[]): Typed {
    const helper = this.declare(name, operands.length, (_, values) => operate(this.world, name, values));
    return typed("any", helper.call(operands.map(box)));
  }

  callWithAnyArity(closure: Node, args: Node[], resume: number): Node {
    const helper = this.declare("call", 1 + args.length, (_, [callee, ...rest]) =>
      this.callbacks.callValue(callee, rest),
    );
    return helper.call([closure, ...args], { resume });
  }

  /** One of `NUMERIC` that gives a number. */
  compute(name: string, operands: Node[]): Node {
    const key = `${name}/${operands.length}`;
    const run = (_: number, ...numbers: number[]): number => NUMERIC[name](...numbers) as number;
    const helper =
      this.numerics.get(key) ?? this.jit.declare(key, Array<"f64">(operands.length).fill("f64"), "f64", run);
    this.numerics.set(key, helper);
    return helper.call(operands);
  }

  /** Runs the interpreter's side of a call from compiled code. */
  serve(run: () => Value): bigint {
    try {
      return this.heap.box(run());
    } catch (error) {
      throw error instanceof Exception ? new Thrown(this.heap.box(error.value)) : error;
    }
  }

  /** Runs compiled code for the interpreter. */
  request(run: () => Cell | undefined): Value {
    try {
      return this.heap.unbox(run() as bigint);
    } catch (error) {
      if (error instanceof Trap) throw new GuestError(error.message);
      throw error instanceof Thrown ? new Exception(this.heap.unbox(error.value)) : error;
    }
  }

  private declare(name: string, arity: number, run: (context: number, args: Value[]) => Value): Boxed {
    const key = `${name}/${arity}`;
    const body = (context: number, ...args: bigint[]): bigint => {
      const values = args.map((bits) => this.heap.unbox(bits));
      return this.serve(() => run(context, values));
    };
    const declared = this.declarations.get(key) ?? this.jit.declare(key, Array<"i64">(arity).fill("i64"), "i64", body);
    this.declarations.set(key, declared);
    return declared;
  }
}
