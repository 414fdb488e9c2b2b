// Builds throws and handlers, for both encodings. The exception in flight lies in the runtime's context. A throw whose
// handler is in the same function is a jump; any other goes to the runtime's unwinder, which resumes behind the nearest
// call that has a handler. There the tags are tested, and what none takes is thrown again.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { jumpUnless } from "../../../ir/builder/control";
import { Environment } from "../../../ir/builder/environment";
import { compare } from "../../../ir/builder/fold";
import { Label } from "../../../ir/builder/label";
import { TryBuilder } from "../../../ir/builder/try";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Likelihood } from "../../../ir/graph/operator";
import { Access, Signature, Type } from "../../../ir/graph/type";
import { Context } from "../../../model/abi/context";
import { EXCEPTION_HEADER_BYTES, ExceptionRecord } from "../../../model/abi/exception";
import { CELL_BYTES } from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { Stub, SymbolKind, symbolFor } from "../../../model/abi/symbol";
import { Trap } from "../../../model/abi/trap";
import { allocateScaffolding } from "../../../support/arena";
import { Vector } from "../../../support/vector";
import { NO_INDEX, ValueType } from "../module/module";
import { machineType } from "../scan/opcodes";
import { Body } from "./body";

const EXPOSING_SIGNATURE = new Signature([Type.I64, Type.I32, Type.I64], []);
const NO_VALUES: StaticArray<ValueType> = [];

/** `tag` is `NO_INDEX` for a handler of all exceptions. */
export function valuesOfTag(body: Body, tag: i32): StaticArray<ValueType> {
  return tag === NO_INDEX ? NO_VALUES : body.module.types[body.module.tags[tag]].parameters;
}

/** One of a `try_table`. */
@unmanaged
export class Clause {
  tag: i32;
  givesReference: bool;
  label: Label;
}

@unmanaged
export class Try {
  builder: TryBuilder;
  /** The handler around this try. */
  outer: Label | null;
  /** Null until the body has ended. */
  exception: Node | null;
  private body: Body;
  private clauses: Vector<Clause>;

  static begin(body: Body, inputs: i32, outputs: i32, clauses: Vector<Clause>): Try {
    const attempt = allocateScaffolding<Try>();
    attempt.builder = TryBuilder.begin(body.environment, inputs, outputs);
    attempt.outer = body.handler;
    attempt.body = body;
    attempt.clauses = clauses;
    body.handler = attempt.builder.unhandled;
    return attempt;
  }

  /** Goes on with the exceptions of one tag, or all, and pushes their values. */
  beginCatch(tag: i32): void {
    const body = this.body;
    const environment = body.environment;
    this.builder.beginHandler(environment);
    body.handler = this.outer;
    if (!this.exception) this.exception = exceptionInFlight(body);
    if (tag === NO_INDEX) return;
    const exception = this.exception!;
    const found = environment.load(Type.I64, Access.Whole, exception, offsetof<ExceptionRecord>("tag") as u32);
    const matches = compare(environment, Condition.Equal, found, body.instance.tagAddress(tag));
    jumpUnless(environment, matches, this.builder.unhandled, Likelihood.Unknown);
    const types = valuesOfTag(body, tag);
    for (let i = 0; i < types.length; i++) {
      environment.stack.push(environment.load(machineType(types[i]), Access.Whole, exception, cellOffset(i)));
    }
  }

  /** What no handler takes goes to `onward`. */
  end(onward: Label | null): void {
    const environment = this.body.environment;
    for (let i = 0; i < this.clauses.length; i++) {
      const clause = this.clauses[i];
      this.beginCatch(clause.tag);
      if (clause.givesReference) environment.stack.push(this.exception!);
      clause.label.jump(environment);
    }
    this.beginCatch(NO_INDEX);
    raise(this.body, this.exception!, onward);
    this.builder.end(environment);
  }
}

/** The tag's values are on top of the stack, and stay there. */
export function buildThrow(body: Body, tag: i32): void {
  const environment = body.environment;
  const stack = environment.stack;
  const count = valuesOfTag(body, tag).length;
  callWithContext(body, RuntimeFunction.createException, cellOffset(count));
  const exception = exceptionInFlight(body);
  environment.store(Access.Whole, exception, offsetof<ExceptionRecord>("tag") as u32, body.instance.tagAddress(tag));
  const index = environment.constant(Type.I32, tag);
  environment.store(Access.Whole, exception, offsetof<ExceptionRecord>("tagIndex") as u32, index);
  for (let i = 0; i < count; i++)
    environment.store(Access.Whole, exception, cellOffset(i), stack[stack.length - count + i]);
  leave(body, body.handler);
}

/** Throws an exception that exists already. With no handler in this function, it goes to the caller. */
export function raise(body: Body, exception: Node, handler: Label | null): void {
  body.environment.store(Access.Whole, contextOf(body), offsetof<Context>("exception") as u32, exception);
  leave(body, handler);
}

function leave(body: Body, handler: Label | null): void {
  if (handler) {
    handler.jump(body.environment);
  } else {
    callWithContext(body, RuntimeFunction.findHandler, 0);
    body.environment.trap(Trap.Unreachable);
  }
}

function callWithContext(body: Body, callee: RuntimeFunction, argument: u32): void {
  const environment = body.environment;
  callWithRegistersExposed(environment, callee, contextOf(body), environment.constant(Type.I32, argument));
}

/** Calls a function of the runtime through `Stub.ExposeRegisters`, with an I64 and an I32. */
export function callWithRegistersExposed(
  environment: Environment,
  callee: RuntimeFunction,
  first: Node,
  second: Node,
): void {
  environment.stack.push(first);
  environment.stack.push(second);
  environment.stack.push(environment.symbolAddress(symbolFor(SymbolKind.RuntimeFunction, callee)));
  environment.call(EXPOSING_SIGNATURE, symbolFor(SymbolKind.Stub, Stub.ExposeRegisters));
}

function exceptionInFlight(body: Body): Node {
  return body.environment.load(Type.I64, Access.Whole, contextOf(body), offsetof<Context>("exception") as u32);
}

/** A plain load: it is not worth a register between throws. */
function contextOf(body: Body): Node {
  return body.environment.load(
    Type.I64,
    Access.Whole,
    body.instance.address,
    offsetof<InstanceHeader>("context") as u32,
  );
}

function cellOffset(index: i32): u32 {
  return EXCEPTION_HEADER_BYTES + index * CELL_BYTES;
}
