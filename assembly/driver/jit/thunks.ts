// The graphs of the functions in which a session's code meets its host. Values cross in cells of 8 bytes: the context
// and the arguments on the way in, and the result or the exception, in the first, on the way out.

import { THUNK_NODES } from "../../frontend/trees/front-end";
import { Declaration } from "../../frontend/trees/unit";
import { IfBuilder } from "../../ir/builder/control";
import { Environment } from "../../ir/builder/environment";
import { choose, compareWithConstant, unary } from "../../ir/builder/fold";
import { Condition } from "../../ir/graph/condition";
import { Graph } from "../../ir/graph/graph";
import { Likelihood, Op } from "../../ir/graph/operator";
import { Access, Signature, Type } from "../../ir/graph/type";
import { Context } from "../../model/abi/context";
import { Stub, SymbolId, SymbolKind, symbolFor } from "../../model/abi/symbol";
import { Trap } from "../../model/abi/trap";
import { CALLBACK_OFFSET, SessionLinkage } from "./linkage";

const CELL_BYTES: i32 = 8;
const START = new Signature([Type.I64, Type.I64], [Type.I64], true);
const PROCESSOR_TEST = new Signature([], [Type.I32]);
const INVOKER = new Signature([Type.I64, Type.I64], []);
const CALLBACK = new Signature([Type.I64, Type.I64, Type.I64], [Type.I64], true);

/** Those that `buildStart` refers to. */
export const RUNTIME_STUBS: StaticArray<Stub> = [Stub.Enter, Stub.Leave, Stub.IsProcessorSupported];

export function stubSymbol(stub: Stub): SymbolId {
  return symbolFor(SymbolKind.Stub, stub);
}

/** `start(callback, stackBytes)`: sets the state up, and gives the way in, or 0 if the processor is too old. */
export function buildStart(linkage: SessionLinkage): Graph {
  const environment = Environment.create(START, 0, THUNK_NODES);
  const callback = environment.parameter(0);
  const stackBytes = environment.parameter(1);
  const state = linkage.state(environment);
  const leave = environment.symbolAddress(stubSymbol(Stub.Leave));
  environment.store(Access.Whole, state, CALLBACK_OFFSET, callback);
  environment.store(Access.Whole, state, offsetof<Context>("stackBytes") as u32, stackBytes);
  environment.store(Access.Whole, state, offsetof<Context>("trapExit") as u32, leave);
  environment.call(PROCESSOR_TEST, stubSymbol(Stub.IsProcessorSupported));
  const enter = environment.symbolAddress(stubSymbol(Stub.Enter));
  environment.stack.push(choose(environment, environment.stack.pop(), enter, environment.constant(Type.I64, 0)));
  environment.return();
  return environment.finish();
}

/** `invoker(code, cells)`: calls code of the signature. */
export function buildInvoker(linkage: SessionLinkage, signature: Signature): Graph {
  const environment = Environment.create(INVOKER, 0, THUNK_NODES);
  const stack = environment.stack;
  const code = environment.parameter(0);
  const cells = environment.parameter(1);
  for (let i = 0; i < signature.parameters.length; i++) {
    stack.push(environment.load(signature.parameters[i], Access.Whole, cells, i * CELL_BYTES));
  }
  environment.callIndirect(signature, code);
  if (stack.length > 1) environment.store(Access.Whole, cells, 0, stack.pop());
  const threw = IfBuilder.begin(environment, stack.pop(), Likelihood.Unlikely, 0, 0);
  environment.store(Access.Whole, cells, 0, linkage.loadException(environment));
  environment.trap(Trap.UncaughtException);
  threw.end(environment);
  environment.return();
  return environment.finish();
}

/** Stands in for a function, and has the host's `callback(index, state, cells)` do its work. */
export function buildCallback(linkage: SessionLinkage, callee: Declaration): Graph {
  const signature = linkage.signatureOf(callee);
  const environment = Environment.create(signature, 0, THUNK_NODES);
  const stack = environment.stack;
  const state = linkage.state(environment);
  for (let i = 0; i < signature.parameters.length; i++) stack.push(environment.parameter(i));
  const cells = environment.reserveFrameBytes(stack.length * CELL_BYTES);
  while (stack.length > 0) environment.store(Access.Whole, cells, (stack.length - 1) * CELL_BYTES, stack.pop());
  stack.push(environment.constant(Type.I64, callee.index));
  stack.push(state);
  stack.push(cells);
  environment.callIndirect(CALLBACK, environment.load(Type.I64, Access.Whole, state, CALLBACK_OFFSET));

  const status = unary(environment, Op.Wrap, Type.I32, stack.pop());
  const failed = IfBuilder.begin(environment, status, Likelihood.Unlikely, 0, 0);
  environment.trapIf(
    compareWithConstant(environment, Condition.NotEqual, status, Trap.UncaughtException),
    Trap.HostError,
  );
  linkage.storeException(environment, environment.load(Type.I64, Access.Whole, cells, 0));
  failed.end(environment);
  stack.push(compareWithConstant(environment, Condition.NotEqual, status, 0));
  if (callee.result !== Type.None) stack.push(environment.load(callee.result, Access.Whole, cells, 0));
  environment.return();
  return environment.finish();
}
