// The graphs of the functions in which a library meets C. Results travel through pointers, and so do vectors.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { IfBuilder } from "../../../ir/builder/control";
import { Environment } from "../../../ir/builder/environment";
import { compareWithConstant, unary, withConstant } from "../../../ir/builder/fold";
import { Condition } from "../../../ir/graph/condition";
import { Graph } from "../../../ir/graph/graph";
import { Node } from "../../../ir/graph/node";
import { Likelihood, Op } from "../../../ir/graph/operator";
import { Access, isFloat, Signature, Type } from "../../../ir/graph/type";
import { EMBEDDER_WORD_BYTES } from "../../../model/abi/embedder";
import { CELL_BYTES, HostFunction } from "../../../model/abi/instance";
import { InstanceHeader } from "../../../model/abi/instance-header";
import { Stub, SymbolKind, symbolFor } from "../../../model/abi/symbol";
import { Trap } from "../../../model/abi/trap";
import { Slice } from "../../../support/vector";
import { callWithRegistersExposed } from "../body/exceptions";
import { ModuleContext, widenAll } from "../instance/context";
import { CALL_HOST_SIGNATURE } from "../instance/embedder-call";
import { ValueType } from "../module/module";
import { machineType } from "../scan/opcodes";
import { hostType, loadFromHost, storeForHost } from "./host-values";

const EXPECTED_NODES: i32 = 32;
export const ENTER_SIGNATURE = new Signature([Type.I64, Type.I64, Type.I64, Type.I64, Type.I64, Type.I64], [Type.I32]);
const UNTYPED_CALLBACK = new Signature([Type.I64, Type.I64, Type.I64], [Type.I64], true);
const GETTER_SIGNATURE = new Signature([Type.I64], [Type.I64], true);

/** So many pointers, then what follows the instance in a function's own signature; the result is a status. */
function foreignSignature(context: ModuleContext, pointerCount: i32, own: Signature, status: Type): Signature {
  const count = own.parameters.length - 1;
  const parameters = new StaticArray<Type>(pointerCount + count + own.results.length).fill(Type.I64);
  for (let i = 0; i < count; i++) {
    if (isFloat(own.parameters[i + 1])) parameters[pointerCount + i] = own.parameters[i + 1];
  }
  return context.retain(new Signature(parameters, [status], true));
}

function parametersOf(environment: Environment): Slice<Node> {
  const parameters = Slice.create<Node>(environment.graph.signature.parameters.length);
  for (let i = 0; i < parameters.length; i++) parameters[i] = environment.parameter(i);
  return parameters;
}

function loadWord(environment: Environment, address: Node, offset: usize): Node {
  return environment.load(Type.I64, Access.Whole, address, offset as u32);
}

/** `status(instance, arguments..., result pointers...)`: enters the guest with the arguments in cells. */
export function buildExportThunk(context: ModuleContext, functionIndex: i32): Graph {
  const callee = context.signatureOfFunction(functionIndex);
  const count = callee.parameters.length - 1;
  const environment = Environment.create(foreignSignature(context, 1, callee, Type.I32), 0, EXPECTED_NODES);
  const stack = environment.stack;
  const parameters = parametersOf(environment);
  const instance = parameters[0];
  const cells = environment.reserveFrameBytes(max(count, callee.results.length) * CELL_BYTES);
  for (let i = 0; i < count; i++) {
    const type = callee.parameters[i + 1];
    let value = parameters[i + 1];
    if (type === Type.V128) value = environment.load(type, Access.Whole, value, 0);
    environment.store(Access.Whole, cells, i * CELL_BYTES, value);
  }

  const unused = environment.constant(Type.I64, 0);
  stack.push(withConstant(environment, Op.Add, instance, context.layout.function(functionIndex)));
  stack.push(cells);
  stack.push(unused);
  stack.push(unused);
  stack.push(loadWord(environment, instance, offsetof<InstanceHeader>("context")));
  const type = context.module.typeOfFunction(functionIndex).canonicalIndex;
  stack.push(environment.symbolAddress(symbolFor(SymbolKind.Entry, type)));
  environment.call(ENTER_SIGNATURE, symbolFor(SymbolKind.Stub, Stub.Enter));

  const failure = IfBuilder.begin(environment, stack.last, Likelihood.Unlikely, 0, 0);
  failure.beginElse(environment);
  for (let i = 0; i < callee.results.length; i++) {
    const value = environment.load(hostType(callee.results[i]), Access.Whole, cells, i * CELL_BYTES);
    environment.store(Access.Whole, parameters[count + 1 + i], 0, value);
  }
  failure.end(environment);
  environment.return();
  return environment.finish();
}

/** `status(instance, arguments...)` of a component's library: enters a function of the glue with the arguments in words. */
export function buildComponentThunk(context: ModuleContext, functionIndex: i32, types: ValueType[]): Graph {
  const own = new StaticArray<Type>(1 + types.length).fill(Type.I64);
  for (let i = 0; i < types.length; i++) if (isFloat(machineType(types[i]))) own[1 + i] = machineType(types[i]);
  const environment = Environment.create(context.retain(new Signature(own, [Type.I32], true)), 0, EXPECTED_NODES);
  const stack = environment.stack;
  const parameters = parametersOf(environment);
  const instance = parameters[0];
  const words = environment.reserveFrameBytes(max(types.length, 1) * EMBEDDER_WORD_BYTES);
  for (let i = 0; i < types.length; i++)
    environment.store(Access.Whole, words, i * EMBEDDER_WORD_BYTES, parameters[1 + i]);

  const isNull = compareWithConstant(environment, Condition.Equal, instance, 0);
  const refusal = IfBuilder.begin(environment, isNull, Likelihood.Unlikely, 0, 1);
  stack.push(environment.constant(Type.I32, Trap.BadArgument));
  refusal.beginElse(environment);
  const unused = environment.constant(Type.I64, 0);
  stack.push(instance);
  stack.push(words);
  stack.push(unused);
  stack.push(unused);
  stack.push(loadWord(environment, instance, offsetof<InstanceHeader>("context")));
  stack.push(environment.symbolAddress(symbolFor(SymbolKind.Function, functionIndex)));
  environment.call(ENTER_SIGNATURE, symbolFor(SymbolKind.Stub, Stub.Enter));
  refusal.end(environment);
  environment.return();
  return environment.finish();
}

/** `extern(instance)`, for the export with an index. */
export function buildGetterThunk(context: ModuleContext, exportIndex: i32): Graph {
  const environment = Environment.create(GETTER_SIGNATURE, 0, EXPECTED_NODES);
  const runtime = context.runtime!;
  const callee = RuntimeFunction.instance_export;
  environment.stack.push(environment.parameter(0));
  environment.stack.push(environment.constant(Type.I64, exportIndex));
  const isTail = context.model.platform.sharesConventionWithC;
  environment.call(runtime.signatureOfFunction(callee), symbolFor(SymbolKind.RuntimeFunction, callee), isTail);
  if (!isTail) environment.return();
  return environment.finish();
}

/** What C calls for a function of the runtime, where their conventions differ. */
export function buildForeignAdapter(context: ModuleContext, functionIndex: i32): Graph {
  const own = context.signatureOfFunction(functionIndex);
  const signature = context.retain(new Signature(widenAll(own.parameters), own.results, true));
  const environment = Environment.create(signature, 0, EXPECTED_NODES);
  const parameters = parametersOf(environment);
  for (let i = 0; i < parameters.length; i++) {
    const isNarrow = own.parameters[i] === Type.I32;
    environment.stack.push(isNarrow ? unary(environment, Op.Wrap, Type.I32, parameters[i]) : parameters[i]);
  }
  environment.call(own, symbolFor(SymbolKind.Function, functionIndex));
  environment.return();
  return environment.finish();
}

/** The code of an import that is a `HostFunction`. It hands all values over in cells. */
export function buildCallbackThunk(context: ModuleContext, typeIndex: i32): Graph {
  const own = context.signatureOf(typeIndex);
  const count = own.parameters.length - 1;
  const environment = Environment.create(own, 0, EXPECTED_NODES);
  const stack = environment.stack;
  const parameters = parametersOf(environment);
  const host = parameters[0];
  const cells = environment.reserveFrameBytes(max(count, own.results.length) * CELL_BYTES);
  for (let i = 0; i < count; i++) storeForHost(environment, context, host, cells, i, parameters[i + 1]);
  stack.push(loadWord(environment, host, offsetof<HostFunction>("user")));
  stack.push(loadWord(environment, host, offsetof<HostFunction>("instance")));
  stack.push(cells);
  stack.push(loadWord(environment, host, offsetof<HostFunction>("callback")));
  environment.call(CALL_HOST_SIGNATURE, symbolFor(SymbolKind.Stub, Stub.CallHost));

  const status = unary(environment, Op.Wrap, Type.I32, stack.pop());
  const failure = IfBuilder.begin(environment, status, Likelihood.Unlikely, 0, 0);
  callWithRegistersExposed(environment, RuntimeFunction.failAfterCallback, host, status);
  environment.trap(Trap.Unreachable);
  failure.end(environment);
  loadFromHost(environment, context, host, cells, own.results, 0);
  environment.return();
  return environment.finish();
}

/** An untyped callback that calls a typed one. It runs on the host's stack, where C's stack arguments must be. */
export function buildTypedAdapter(context: ModuleContext, typeIndex: i32): Graph {
  const own = context.signatureOf(typeIndex);
  const environment = Environment.create(UNTYPED_CALLBACK, 0, EXPECTED_NODES);
  const stack = environment.stack;
  const parameters = parametersOf(environment);
  const host = parameters[0];
  const cells = parameters[2];
  stack.push(loadWord(environment, host, offsetof<HostFunction>("user")));
  stack.push(parameters[1]);
  for (let i = 1; i < own.parameters.length; i++) {
    const value = environment.load(hostType(own.parameters[i]), Access.Whole, cells, (i - 1) * CELL_BYTES);
    // The callback may write a result before it has read a vector, so that gets a copy.
    stack.push(value.type === Type.V128 ? copyToFrame(environment, value) : widened(environment, value));
  }
  for (let i = 0; i < own.results.length; i++) stack.push(cellAddress(environment, cells, i));
  const callback = loadWord(environment, host, offsetof<HostFunction>("callback"));
  environment.callIndirect(foreignSignature(context, 2, own, Type.I64), callback);
  environment.return();
  return environment.finish();
}

function copyToFrame(environment: Environment, value: Node): Node {
  const copy = environment.reserveFrameBytes(CELL_BYTES);
  environment.store(Access.Whole, copy, 0, value);
  return copy;
}

function cellAddress(environment: Environment, cells: Node, index: i32): Node {
  return withConstant(environment, Op.Add, cells, index * CELL_BYTES);
}

function widened(environment: Environment, value: Node): Node {
  return value.type === Type.I32 ? unary(environment, Op.ZeroExtend32, Type.I64, value) : value;
}
