// The graphs of the functions in which a session's code meets its host. Values cross in cells of 8 bytes: the context
// and the arguments on the way in, and the results or the exception on the way out.

import { toBits } from "../../frontend/trees/arithmetic";
import { THUNK_NODES } from "../../frontend/trees/front-end";
import { EXCEPTION_WORD, THREW } from "../../frontend/trees/linkage";
import { Declaration } from "../../frontend/trees/unit";
import { ENTER_SIGNATURE } from "../../frontend/wasm/thunks/foreign-thunks";
import { IfBuilder } from "../../ir/builder/control";
import { Environment } from "../../ir/builder/environment";
import { binary, choose, compare, compareWithConstant, unary } from "../../ir/builder/fold";
import { Condition } from "../../ir/graph/condition";
import { Graph } from "../../ir/graph/graph";
import { Node } from "../../ir/graph/node";
import { Likelihood, Op } from "../../ir/graph/operator";
import { Access, Signature, Type } from "../../ir/graph/type";
import { Context } from "../../model/abi/context";
import { SESSION_OFFSET, SessionState } from "../../model/abi/session";
import { Stub, SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";
import { SessionLinkage } from "./linkage";

const CELL_BYTES: i32 = 8;
const EXIT_STACK_POINTER: usize = offsetof<Context>("exitStackPointer");
const EXIT_RETURN_ADDRESS: usize = offsetof<Context>("exitReturnAddress");
const LIMITED_ENTRY: usize = SESSION_OFFSET + offsetof<SessionState>("limitedEntry");
const START = new Signature([Type.I64, Type.I64], [Type.I64], true);
const WAY_IN = new Signature(ENTER_SIGNATURE.parameters, ENTER_SIGNATURE.results, true);
const PROCESSOR_TEST = new Signature([], [Type.I32]);
const INVOKER = new Signature([Type.I64, Type.I64], []);
const LEAVE = new Signature([Type.I32], []);
const CALLBACK = new Signature([Type.I64, Type.I64, Type.I64], [Type.I64], true);
const SURVEY = new Signature([Type.I64, Type.I64], [], true);
const TRAP_HOOK = new Signature([Type.I64], [Type.I64], true);

/** What `buildTrapHook` makes. */
export const TRAP_HOOK_SYMBOL: SymbolId = symbolFor(SymbolKind.Function, 1);

/** What `buildWayIn` makes, or the stub itself where C can call that. */
export const WAY_IN_SYMBOL: SymbolId = symbolFor(SymbolKind.Function, 2);

export function stubSymbol(stub: Stub): SymbolId {
  return symbolFor(SymbolKind.Stub, stub);
}

/** `start(callback, stackBytes)`: sets the state up, and gives the way in, or 0 if the processor is too old. */
export function buildStart(linkage: SessionLinkage): Graph {
  const environment = Environment.create(START, 0, THUNK_NODES);
  const callback = environment.parameter(0);
  const stackBytes = environment.parameter(1);
  setState(linkage, environment, SESSION_OFFSET + offsetof<SessionState>("callback"), callback);
  setState(
    linkage,
    environment,
    SESSION_OFFSET + offsetof<SessionState>("onTrap"),
    environment.symbolAddress(TRAP_HOOK_SYMBOL),
  );
  setState(linkage, environment, offsetof<Context>("stackBytes"), stackBytes);
  setState(
    linkage,
    environment,
    SESSION_OFFSET + offsetof<SessionState>("surveyedBytes"),
    environment.constant(Type.I64, -1),
  );
  environment.call(PROCESSOR_TEST, stubSymbol(Stub.IsProcessorSupported));
  const enter = environment.symbolAddress(WAY_IN_SYMBOL);
  environment.stack.push(choose(environment, environment.stack.pop(), enter, environment.constant(Type.I64, 0)));
  environment.return();
  return environment.finish();
}

/** `Stub.Enter`, by C's convention. */
export function buildWayIn(): Graph {
  const environment = Environment.create(WAY_IN, 0, THUNK_NODES);
  for (let i = 0; i < WAY_IN.parameters.length; i++) environment.stack.push(environment.parameter(i));
  environment.call(ENTER_SIGNATURE, stubSymbol(Stub.Enter));
  environment.return();
  return environment.finish();
}

/** For a host that takes no backtraces. */
export function buildTrapHook(): Graph {
  const environment = Environment.create(TRAP_HOOK, 0, THUNK_NODES);
  environment.stack.push(environment.parameter(0));
  environment.return();
  return environment.finish();
}

/** `invoker(code, cells)`, which `Stub.Enter` calls: calls code with these parameters and results. */
export function buildInvoker(
  linkage: SessionLinkage,
  parameters: StaticArray<Type>,
  results: StaticArray<Type>,
): Graph {
  const signature = linkage.signature(parameters, results.length > 0 ? results[0] : Type.None);
  const environment = beginThunk(INVOKER);
  environment.graph.comesFromHost = true;
  const stack = environment.stack;
  const code = environment.parameter(0);
  const cells = environment.parameter(1);
  for (let i = 0; i < signature.parameters.length; i++) {
    stack.push(environment.load(signature.parameters[i], Access.Whole, cells, i * CELL_BYTES));
  }
  callFromHost(linkage, environment, signature, code);
  const status = stack[0];
  const failed = IfBuilder.begin(environment, status, Likelihood.Unlikely, 0, 0);
  environment.store(Access.Whole, cells, 0, exceptionOrZero(linkage, environment, status));
  stack.push(status);
  environment.call(LEAVE, stubSymbol(Stub.Leave));
  failed.end(environment);
  for (let i = 0; i < results.length; i++) {
    environment.store(
      Access.Whole,
      cells,
      i * CELL_BYTES,
      i === 0 ? stack[1] : linkage.receive(environment, i, results[i]),
    );
  }
  environment.return();
  return environment.finish();
}

/** A plain C function that calls whatever code the callee has. It gives 0 if that fails. */
export function buildPointer(linkage: SessionLinkage, callee: Declaration, takesContext: bool): Graph {
  const all = linkage.signatureOf(callee).parameters;
  const types = all.slice<StaticArray<Type>>(i32(!takesContext));
  const widened = types.slice<StaticArray<Type>>();
  for (let i = 0; i < types.length; i++) if (types[i] === Type.I32) widened[i] = Type.I64;
  const environment = beginThunk(linkage.keep(new Signature(widened, callee.results, true)));
  const stack = environment.stack;
  for (let i = 0; i < types.length; i++) stack.push(environment.parameter(i));
  for (let i = 0; i < types.length; i++)
    if (types[i] === Type.I32) stack[i] = unary(environment, Op.Wrap, Type.I32, stack[i]);
  if (!takesContext) environment.insertBelow(types.length, environment.constant(all[0], 0));
  const code = environment.load(Type.I64, Access.Whole, linkage.reference(environment, callee), 0);
  callFromHost(linkage, environment, linkage.signatureOf(callee), code);
  const status = stack[0];
  const failed = IfBuilder.begin(environment, status, Likelihood.Unlikely, 0, 0);
  setState(linkage, environment, SESSION_OFFSET + offsetof<SessionState>("pendingStatus"), toBits(environment, status));
  setState(
    linkage,
    environment,
    SESSION_OFFSET + offsetof<SessionState>("pendingException"),
    exceptionOrZero(linkage, environment, status),
  );
  if (callee.result !== Type.None) stack.push(environment.constant(callee.result, 0));
  environment.return();
  failed.end(environment);
  environment.return();
  return environment.finish();
}

/** Stands in for a function, and has the host's `callback(index, state, cells)` do its work. */
export function buildCallback(linkage: SessionLinkage, callee: Declaration): Graph {
  const signature = linkage.signatureOf(callee);
  const results = callee.results;
  const environment = beginThunk(signature);
  const stack = environment.stack;
  for (let i = 0; i < signature.parameters.length; i++) stack.push(environment.parameter(i));
  const cells = environment.reserveFrameBytes(max(stack.length, results.length) * CELL_BYTES);
  while (stack.length > 0) environment.store(Access.Whole, cells, (stack.length - 1) * CELL_BYTES, stack.pop());
  stack.push(environment.constant(Type.I64, callee.index));
  stack.push(linkage.state(environment));
  stack.push(cells);
  environment.callIndirect(
    CALLBACK,
    getState(linkage, environment, SESSION_OFFSET + offsetof<SessionState>("callback")),
  );

  const status = unary(environment, Op.Wrap, Type.I32, stack.pop());
  const failed = IfBuilder.begin(environment, status, Likelihood.Unlikely, 0, 0);
  linkage.handOver(environment, EXCEPTION_WORD, environment.load(Type.I64, Access.Whole, cells, 0));
  failed.end(environment);
  for (let i = 1; i < results.length; i++)
    linkage.handOver(environment, i, environment.load(results[i], Access.Whole, cells, i * CELL_BYTES));
  stack.push(status);
  if (callee.result !== Type.None) stack.push(environment.load(callee.result, Access.Whole, cells, 0));
  environment.return();
  return environment.finish();
}

function beginThunk(signature: Signature): Environment {
  const environment = Environment.create(signature, 0, THUNK_NODES);
  environment.graph.spillsReferences = true;
  return environment;
}

/**
 * Keeps the exit that led to the host in the first reserved bytes, where a walk goes on from it. The outermost call has
 * none, and sets the stack's limit if it comes from another depth than the last. Both kinds share one path, since a
 * branch that is taken costs more than the stores that it would save.
 */
function callFromHost(linkage: SessionLinkage, environment: Environment, signature: Signature, code: Node): void {
  const outerExit = environment.reserveFrameBytes(2 * CELL_BYTES);
  const stackPointer = getState(linkage, environment, EXIT_STACK_POINTER);
  environment.store(Access.Whole, outerExit, 0, stackPointer);
  environment.store(Access.Whole, outerExit, CELL_BYTES, getState(linkage, environment, EXIT_RETURN_ADDRESS));
  const limitedEntry = getState(linkage, environment, LIMITED_ENTRY);
  const isOutermost = compareWithConstant(environment, Condition.Equal, stackPointer, 0);
  const entry = choose(environment, isOutermost, outerExit, limitedEntry);
  const hasMoved = compare(environment, Condition.NotEqual, entry, limitedEntry);
  const moved = IfBuilder.begin(environment, hasMoved, Likelihood.Unlikely, 0, 0);
  setStackLimit(linkage, environment, outerExit);
  moved.end(environment);
  environment.callIndirect(signature, code);
  setState(linkage, environment, EXIT_STACK_POINTER, environment.load(Type.I64, Access.Whole, outerExit, 0));
  setState(linkage, environment, EXIT_RETURN_ADDRESS, environment.load(Type.I64, Access.Whole, outerExit, CELL_BYTES));
}

function setStackLimit(linkage: SessionLinkage, environment: Environment, top: Node): void {
  const start = getState(linkage, environment, SESSION_OFFSET + offsetof<SessionState>("surveyedStart"));
  const bytes = getState(linkage, environment, SESSION_OFFSET + offsetof<SessionState>("surveyedBytes"));
  const isOutside = compare(environment, Condition.AboveOrEqual, binary(environment, Op.Subtract, top, start), bytes);
  const outside = IfBuilder.begin(environment, isOutside, Likelihood.Unlikely, 0, 0);
  environment.stack.push(top);
  environment.stack.push(linkage.state(environment));
  environment.callIndirect(
    SURVEY,
    getState(linkage, environment, SESSION_OFFSET + offsetof<SessionState>("surveyStack")),
  );
  outside.end(environment);
  const floor = getState(linkage, environment, SESSION_OFFSET + offsetof<SessionState>("stackFloor"));
  const wanted = binary(environment, Op.Subtract, top, getState(linkage, environment, offsetof<Context>("stackBytes")));
  const limit = choose(environment, compare(environment, Condition.Less, wanted, floor), floor, wanted);
  setState(linkage, environment, SESSION_OFFSET + offsetof<SessionState>("stackLimit"), limit);
  setState(linkage, environment, LIMITED_ENTRY, top);
}

/** After a trap, the word may hold a reference that has long been stale. */
function exceptionOrZero(linkage: SessionLinkage, environment: Environment, status: Node): Node {
  const exception = linkage.receive(environment, EXCEPTION_WORD, Type.I64);
  return choose(
    environment,
    compareWithConstant(environment, Condition.Equal, status, THREW),
    exception,
    environment.constant(Type.I64, 0),
  );
}

function getState(linkage: SessionLinkage, environment: Environment, offset: usize): Node {
  return environment.load(Type.I64, Access.Whole, linkage.state(environment), offset as u32);
}

function setState(linkage: SessionLinkage, environment: Environment, offset: usize, value: Node): void {
  environment.store(Access.Whole, linkage.state(environment), offset as u32, value);
}
