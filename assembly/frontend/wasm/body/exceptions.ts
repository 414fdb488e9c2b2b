// Builds throws and handlers, for both encodings. The exception in flight lies in a record of the runtime's context. A
// throw whose handler is in the same function is a jump; any other goes to the runtime's unwinder, which resumes behind the
// nearest call that has a handler. There the tags are tested, and what none takes is thrown on.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { jumpUnless } from "../../../ir/builder/control";
import { Environment } from "../../../ir/builder/environment";
import { compare } from "../../../ir/builder/fold";
import { Label } from "../../../ir/builder/label";
import { TryBuilder } from "../../../ir/builder/try";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Likelihood } from "../../../ir/graph/operator";
import { Access, isTraced, Signature, Type } from "../../../ir/graph/type";
import { Context } from "../../../model/abi/context";
import { EXCEPTION_HEADER_BYTES, ExceptionRecord, ExceptionState } from "../../../model/abi/exception";
import { CELL_BYTES } from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { Stub, SymbolKind, symbolFor } from "../../../model/abi/symbol";
import { Trap } from "../../../model/abi/trap";
import { topOf } from "../../../model/abi/type-bits";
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
  /** In a handler of the legacy encoding: what it has caught, and the call that has copied that to the heap. */
  exception: Node | null;
  private capture: Node | null;
  private isRethrown: bool;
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

  /** Goes on with the exceptions of one tag, or all, and pushes their values. Only a `rethrow` will tell if it must copy one. */
  beginCatch(tag: i32): void {
    const exception = this.beginHandler(tag, true)!;
    this.exception = exception;
    this.capture = this.body.environment.isReachable ? exception : null;
    this.isRethrown = false;
  }

  /** In a handler that `beginCatch` has begun. */
  rethrow(body: Body): void {
    this.isRethrown = true;
    raise(body, this.exception!);
  }

  /** What no handler takes goes to `onward`. */
  end(onward: Label | null): void {
    const environment = this.body.environment;
    for (let i = 0; i < this.clauses.length; i++) {
      const clause = this.clauses[i];
      const exception = this.beginHandler(clause.tag, clause.givesReference);
      if (exception) environment.stack.push(exception);
      clause.label.jump(environment);
    }
    this.endPart();
    leave(this.body, onward);
    this.builder.end(environment);
  }

  /** Ends the body or a handler, and goes on with the exceptions that are left. */
  private endPart(): void {
    const capture = this.capture;
    if (capture && !this.isRethrown) capture.replaceWith(capture.effect!);
    this.capture = null;
    this.builder.beginHandler(this.body.environment);
    this.body.handler = this.outer;
  }

  /** Returns a reference to the exception, if that is wanted. */
  private beginHandler(tag: i32, wantsReference: bool): Node | null {
    const body = this.body;
    const environment = body.environment;
    this.endPart();
    const record = exceptionInFlight(body);
    if (tag !== NO_INDEX) {
      const found = environment.load(Type.I64, Access.Whole, record, offsetof<ExceptionRecord>("tag") as u32);
      const matches = compare(environment, Condition.Equal, found, body.instance.tagAddress(tag));
      jumpUnless(environment, matches, this.builder.unhandled, Likelihood.Unknown);
    }
    const types = valuesOfTag(body, tag);
    for (let i = 0; i < types.length; i++) {
      environment.stack.push(environment.load(machineType(types[i]), Access.Whole, record, cellOffset(i)));
    }
    if (wantsReference) {
      environment.stack.push(body.instance.address);
      body.instance.callRuntime(RuntimeFunction.captureException, Type.Reference);
    }
    storeWord(environment, record, offsetof<ExceptionRecord>("state"), ExceptionState.Caught);
    return wantsReference ? environment.stack.pop() : null;
  }
}

/** The tag's values are on top of the stack, and stay there. */
export function buildThrow(body: Body, tag: i32): void {
  const environment = body.environment;
  const stack = environment.stack;
  const types = valuesOfTag(body, tag);
  const count = types.length;
  const record = exceptionInFlight(body);
  const hasReferences = types.some((type: ValueType): bool => isTraced(machineType(type)));
  environment.store(Access.Whole, record, offsetof<ExceptionRecord>("tag") as u32, body.instance.tagAddress(tag));
  storeWord(environment, record, offsetof<ExceptionRecord>("tagIndex"), ((count as i64) << 32) | tag);
  storeWord(environment, record, offsetof<ExceptionRecord>("handle"), 0);
  for (let i = 0; i < count; i++) {
    environment.store(Access.Whole, record, cellOffset(i), stack[stack.length - count + i]);
    if (hasReferences)
      environment.store(
        Access.Unsigned8,
        record,
        cellOffset(count) + i,
        environment.constant(Type.I32, topOf(types[i])),
      );
  }
  const state = hasReferences ? ExceptionState.ThrownWithReferences : ExceptionState.Thrown;
  storeWord(environment, record, offsetof<ExceptionRecord>("state"), state);
  leave(body, body.handler);
}

/** Throws an exception that exists already, and is not null. */
export function raise(body: Body, exception: Node): void {
  body.environment.stack.push(body.instance.address);
  body.environment.stack.push(exception);
  body.instance.callRuntime(RuntimeFunction.restoreException);
  leave(body, body.handler);
}

function storeWord(environment: Environment, record: Node, offset: usize, bits: i64): void {
  environment.store(Access.Whole, record, offset as u32, environment.constant(Type.I64, bits));
}

/** With no handler in this function, the exception in flight goes to the caller. */
function leave(body: Body, handler: Label | null): void {
  if (handler) {
    handler.jump(body.environment);
  } else {
    const unused = body.environment.constant(Type.I32, 0);
    callWithRegistersExposed(body.environment, RuntimeFunction.findHandler, contextOf(body), unused);
    body.environment.trap(Trap.Unreachable);
  }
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
