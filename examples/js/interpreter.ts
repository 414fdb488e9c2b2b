// The first tier. It notes the kinds of values that it meets, and can take up a frame at any statement.

import { Field, HOLE, isInt, Reference, Tag, type Value } from "./heap.js";
import { operate, type World } from "./operations.js";
import {
  type Access,
  type Block,
  type Call,
  type Expression,
  GuestError,
  type GuestFunction,
  type Loop,
  type Site,
  type Statement,
} from "./program.js";

export const Seen = { int: 1, double: 2, boolean: 4, array: 8, other: 16 };

/** How a statement ended, if not by going on to the next. */
export type Completion = Block | { kind: "return" | "throw"; value: Value } | undefined;

/** A guest's exception on its way out of a function. */
export class Exception {
  constructor(readonly value: Value) {}
}

export class Frame {
  /** The number of the statement to go on at. Those before it are skipped. */
  resumeAt = 0;
  /** Gives the result of that statement, if it is a call that was under way. */
  finishCall: (() => Value) | undefined;
  /** What each running `finally` has interrupted, outermost first. */
  interrupted: Completion[] = [];

  constructor(
    readonly owner: GuestFunction,
    public context: number,
    readonly locals: Value[],
  ) {}
}

/** The ways out of the interpreter. */
export interface Tiers {
  referenceTo(target: GuestFunction): number;
  call(target: GuestFunction, context: number, args: Value[]): Value;
  /** Called at each iteration. It may give a function that finishes the frame from there. */
  visitLoop(loop: Loop, frame: Frame): (() => Value) | undefined;
}

/** `enter` abandons the statements around a loop, and leaves the frame as it is, for compiled code to finish. */
type Outcome = Completion | { kind: "enter"; finish: () => Value };

export function note(site: Site, value: Value): Value {
  if (typeof value === "number") site.seen |= isInt(value) ? Seen.int : Seen.double;
  else if (typeof value === "boolean") site.seen |= Seen.boolean;
  else site.seen |= value?.tag === Tag.array ? Seen.array : Seen.other;
  return value;
}

export class Interpreter {
  constructor(
    private readonly world: World,
    private readonly tiers: Tiers,
  ) {}

  run(frame: Frame): Value {
    const completion = this.statements(frame.owner.body, frame, 0);
    if (completion?.kind === "throw") throw new Exception(completion.value);
    if (completion?.kind === "enter") return completion.finish();
    return completion?.kind === "return" ? completion.value : undefined;
  }

  callValue(callee: Value, args: Value[], site?: Call): Value {
    const { heap, functions } = this.world;
    if (!(callee instanceof Reference) || callee.tag !== Tag.closure) throw new GuestError("this is not a function");
    const target = functions[heap.getInt(callee.address + Field.functionId)];
    const padded = Array.from({ length: target.arity }, (_, index) => args[index]);
    site?.targets.add(target);
    return this.tiers.call(target, heap.getAddress(callee.address + Field.context), padded);
  }

  /** `finallies` is the number of running `finally` blocks around them. */
  private statements(statements: Statement[], frame: Frame, finallies: number): Outcome {
    for (const statement of statements) {
      if (statement.last < frame.resumeAt) continue;
      if (statement.number === frame.resumeAt) frame.resumeAt = 0;
      statement.hasRun = true;
      try {
        const outcome = this.statement(statement, frame, finallies);
        if (outcome) return outcome;
      } catch (error) {
        if (error instanceof Exception) return { kind: "throw", value: error.value };
        if (error instanceof RangeError) throw new GuestError(error.message, statement.position);
        if (error instanceof GuestError) error.position ??= statement.position;
        throw error;
      }
    }
    return undefined;
  }

  private statement({ action }: Statement, frame: Frame, finallies: number): Outcome {
    const { heap } = this.world;
    const run = (statements: Statement[]): Outcome => this.statements(statements, frame, finallies);
    switch (action.kind) {
      case "assign": {
        const { variable } = action.target;
        const value = this.evaluate(action.value, frame);
        if (variable.slot === undefined) frame.locals[variable.index] = note(variable, value);
        else heap.set(this.slotAddress(action.target, frame, !action.initializes), value);
        return undefined;
      }
      case "call": {
        const { finishCall } = frame;
        const evaluate = (operand: Expression): Value => this.evaluate(operand, frame);
        frame.finishCall = undefined;
        frame.locals[action.result.index] = finishCall
          ? finishCall()
          : this.callValue(evaluate(action.callee), action.args.map(evaluate), action);
        return undefined;
      }
      case "block": {
        const outcome = run(action.body);
        return outcome === action ? undefined : outcome;
      }
      case "loop":
        for (;;) {
          const finish = frame.resumeAt === 0 && this.tiers.visitLoop(action, frame);
          const outcome: Outcome = finish ? { kind: "enter", finish } : run(action.body);
          if (outcome) return outcome;
        }
      case "leave":
        return Boolean(this.evaluate(action.test, frame)) === action.outcome ? action.block : undefined;
      case "return":
      case "throw":
        return { kind: action.kind, value: this.evaluate(action.value, frame) };
      case "catch": {
        const outcome = run(action.body);
        if (outcome?.kind === "throw") frame.locals[action.exception.index] = outcome.value;
        return outcome?.kind === "throw" || frame.resumeAt > 0 ? run(action.handler) : outcome;
      }
      case "finally": {
        const outcome = run(action.body);
        if (outcome?.kind === "enter") return outcome;
        if (frame.resumeAt === 0) frame.interrupted.splice(finallies, Infinity, outcome);
        return this.statements(action.handler, frame, finallies + 1) ?? frame.interrupted[finallies];
      }
      case "scope": {
        const { slotCount } = action.scope;
        if (slotCount > 0 && frame.resumeAt === 0) frame.context = heap.createContext(frame.context, slotCount);
        const outcome = run(action.body);
        if (slotCount > 0 && outcome?.kind !== "enter") frame.context = heap.getAddress(frame.context);
        return outcome;
      }
    }
  }

  private evaluate(expression: Expression, frame: Frame): Value {
    const { heap } = this.world;
    switch (expression.kind) {
      case "constant":
        return expression.value;
      case "variable": {
        const { slot, index } = expression.variable;
        const value = slot === undefined ? frame.locals[index] : heap.get(this.slotAddress(expression, frame, true));
        return note(expression.site, value);
      }
      case "operation": {
        const operands = expression.operands.map((operand) => this.evaluate(operand, frame));
        return note(expression.site, operate(this.world, expression.name, operands));
      }
      case "closure": {
        const { target } = expression;
        return heap.createClosure(this.tiers.referenceTo(target), frame.context, target.id, target.arity);
      }
    }
  }

  private slotAddress({ variable, from }: Access, frame: Frame, mustBeDeclared: boolean): number {
    const { heap } = this.world;
    let { context } = frame;
    for (let depth = from.depthOf(variable.scope); depth > 0; depth--) context = heap.getAddress(context);
    const address = context + 8 * (1 + (variable.slot as number));
    if (mustBeDeclared && heap.get(address) === HOLE)
      throw new GuestError(`${variable.name} is used before its declaration`);
    return address;
  }
}
