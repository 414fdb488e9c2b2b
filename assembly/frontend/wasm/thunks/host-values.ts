// Converts the references in cells between the forms that a guest and its host know: see runtime/heap/handles.ts.
// `instance` is what the runtime finds the store by.

import { RuntimeFunction } from "../../../../build/generated/runtime-functions";
import { IfBuilder } from "../../../ir/builder/control";
import { Environment } from "../../../ir/builder/environment";
import { compareWithConstant, withConstant } from "../../../ir/builder/fold";
import { Condition } from "../../../ir/graph/condition";
import { Node } from "../../../ir/graph/node";
import { Likelihood, Op } from "../../../ir/graph/operator";
import { Access, isTraced, Type } from "../../../ir/graph/type";
import { EXTERNAL_TAG } from "../../../model/abi/heap";
import { CELL_BYTES } from "../../../model/abi/instance";
import { ModuleContext } from "../instance/context";
import { callRuntime } from "../instance/instance";

/** What a host has for a value of the type. */
export function hostType(type: Type): Type {
  return isTraced(type) ? Type.I64 : type;
}

/** Pushes the values of the cells, for the types from `first` on. */
export function loadFromHost(
  environment: Environment,
  context: ModuleContext,
  instance: Node,
  cells: Node,
  types: StaticArray<Type>,
  first: i32,
): void {
  const stack = environment.stack;
  const start = stack.length - first;
  // All handles are read before anything is allocated: one that the host has released lasts only until then.
  for (let i = first; i < types.length; i++) {
    if (isTraced(types[i]))
      convertCell(environment, context, RuntimeFunction.passFromHost, instance, cells, (i - first) * CELL_BYTES);
  }
  for (let i = first; i < types.length; i++) {
    stack.push(
      environment.load(isTraced(types[i]) ? Type.External : types[i], Access.Whole, cells, (i - first) * CELL_BYTES),
    );
  }
  for (let i = first; i < types.length; i++) {
    if (types[i] === Type.Reference) stack[start + i] = convert(environment, context, instance, stack[start + i]);
  }
}

export function storeForHost(
  environment: Environment,
  context: ModuleContext,
  instance: Node,
  cells: Node,
  index: i32,
  value: Node,
): void {
  const stored = value.type === Type.Reference ? convert(environment, context, instance, value) : value;
  environment.store(Access.Whole, cells, index * CELL_BYTES, stored);
  if (isTraced(value.type))
    convertCell(environment, context, RuntimeFunction.passToHost, instance, cells, index * CELL_BYTES);
}

/** Between a reference and an `externref`, either way. */
export function convert(environment: Environment, context: ModuleContext, instance: Node, value: Node): Node {
  const isInward = value.type === Type.External;
  environment.stack.push(instance);
  environment.stack.push(value);
  const callee = isInward ? RuntimeFunction.anyFromExtern : RuntimeFunction.externForHost;
  callRuntime(environment, context, callee, isInward ? Type.Reference : Type.External);
  return environment.stack.pop();
}

/** The host's own pointers stay as they are, at the price of one comparison. */
function convertCell(
  environment: Environment,
  context: ModuleContext,
  callee: RuntimeFunction,
  instance: Node,
  cells: Node,
  offset: u32,
): void {
  const upperHalf = environment.load(Type.I32, Access.Whole, cells, offset + 4);
  const isTagged = compareWithConstant(environment, Condition.Equal, upperHalf, EXTERNAL_TAG);
  const conditional = IfBuilder.begin(environment, isTagged, Likelihood.Unknown, 0, 0);
  environment.stack.push(instance);
  environment.stack.push(withConstant(environment, Op.Add, cells, offset));
  callRuntime(environment, context, callee, Type.None);
  conditional.end(environment);
}
