// Builds calls, each of which forks into a success and an exception path, and decides which are inlined.

import { IfBuilder, jumpWhen } from "../../ir/builder/control";
import { compareWithConstant, unary } from "../../ir/builder/fold";
import { Condition } from "../../ir/graph/condition";
import { Node } from "../../ir/graph/node";
import { Likelihood, Op } from "../../ir/graph/operator";
import { Access, AliasClass, Signature, Type } from "../../ir/graph/type";
import { Cause } from "../../model/abi/deoptimization";
import { enables, Optimization } from "../../model/optimizations";
import { INLINE, Kind, NODE_BYTES, RETURN, THROW, VARIADIC } from "../../model/trees/format";
import { Vector } from "../../support/vector";
import { Activation } from "./activation";
import { CLOSURE_CONTEXT_OFFSET } from "./contexts";
import { performJump } from "./jumps";
import { EXCEPTION_WORD, THREW } from "./linkage";
import { isWatched, leaveIfInvalid } from "./speculation";
import { Tree, TreeNode } from "./tree";
import { resultList } from "./types";
import { validateTree } from "./validator";

/** These two bound what the embedder's wishes can cost, recursion included. */
const MOST_INLINING_DEPTH: i32 = 4;
const MOST_INLINED_NODES: i32 = 4000;

/** The callee's tree, if it is to be built in place of the call. */
export function treeToInline(activation: Activation, call: TreeNode): Tree | null {
  const build = activation.build;
  const trees = build.trees;
  if (call.kind !== Kind.Call || !(call.flags & INLINE) || activation.depth === MOST_INLINING_DEPTH) return null;
  const own = trees[0].body;
  const body = own.owner.index === call.a ? own : build.linkage.unit.functions[call.a].body;
  // An entry has the body of another function.
  if (!body || body.owner.index !== call.a || !enables(build.optimizations, Optimization.Inlining)) return null;
  if (build.nextOrigin - trees[0].nodes.length + body.nodes.byteLength / NODE_BYTES > MOST_INLINED_NODES) return null;
  let known = 0;
  while (known < trees.length && trees[known].body !== body) known++;
  if (known === trees.length) {
    const tree = validateTree(build.linkage.unit, body);
    if (!tree) return null;
    trees.push(tree);
  }
  if ((trees[known].hasStates && !call.isResumable) || trees[known].rootBytes + trees[known].slotBytes > 0) return null;
  return trees[known];
}

/** Replaces the values of the node's children, which are on the stack, with its results. */
export function buildCall(activation: Activation, call: TreeNode): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const linkage = activation.build.linkage;
  const results = activation.tree.resultsOf(call);
  const base = stack.length - call.childCount;
  // An inlined function has no frame to give up.
  const isTail = call.isTailCall && activation.depth === 0;
  if (call.kind === Kind.Call) linkage.call(environment, linkage.unit.functions[call.a], isTail);
  else callThroughReference(activation, call, results.length > 0 ? results[0] : Type.None, isTail);
  const status = stack[base];
  const first = stack.last;
  stack.length = base;
  forkOnStatus(activation, call, status);
  for (let i = 0; i < results.length; i++) stack.push(i === 0 ? first : linkage.receive(environment, i, results[i]));
  returnFromCall(activation, call);
}

/** Likewise for a function of C, which cannot throw. */
export function buildForeignCall(activation: Activation, call: TreeNode): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const address = takeFromBelow(stack, call.childCount - 1);
  const results = resultList(call.type === Type.I32 ? Type.I64 : call.type);
  const signature = new Signature(typesOnTop(stack, call.childCount - 1), results, true, (call.flags & VARIADIC) !== 0);
  environment.callIndirect(activation.build.linkage.keep(signature), address);
  if (call.type === Type.I32) stack.push(unary(environment, Op.Wrap, Type.I32, stack.pop()));
  returnFromCall(activation, call);
}

/** The exception is on the stack. */
export function throwFromCall(activation: Activation, call: TreeNode): void {
  if (isWatched(activation, call)) leaveIfInvalid(activation, call, Cause.Throw);
  performJump(activation, call, THROW);
}

export function returnFromCall(activation: Activation, call: TreeNode): void {
  if (isWatched(activation, call)) leaveIfInvalid(activation, call, Cause.Return);
  else activation.build.hasUnwatchedCall = true;
}

/** The results are on the stack. Takes them off, unless the call itself has a value. */
export function deliverResults(activation: Activation, call: TreeNode): void {
  const environment = activation.environment;
  const parent = call.parent;
  if (call.isTailCall) performJump(activation, call, RETURN);
  if (parent === null || parent.kind !== Kind.Receive) return;
  for (let i = (parent.b as i32) - 1; i >= 0; i--) environment.locals.set(parent.a + i, environment.stack.pop());
}

function forkOnStatus(activation: Activation, call: TreeNode, status: Node): void {
  const environment = activation.environment;
  const linkage = activation.build.linkage;
  if (call.handler === null && !activation.isProtected) {
    propagateIf(activation, status, status);
    return;
  }
  const fork = IfBuilder.begin(environment, status, Likelihood.Unlikely, 0, 0);
  if (linkage.returnsTraps)
    propagateIf(activation, compareWithConstant(environment, Condition.NotEqual, status, THREW), status);
  environment.stack.push(linkage.receive(environment, EXCEPTION_WORD, linkage.unit.exceptionType));
  throwFromCall(activation, call);
  fork.end(environment);
}

function propagateIf(activation: Activation, condition: Node, status: Node): void {
  const environment = activation.environment;
  environment.stack.push(activation.build.linkage.returnsTraps ? status : environment.constant(Type.I32, THREW));
  jumpWhen(environment, condition, activation.build.propagate, Likelihood.Unlikely);
  environment.stack.pop();
}

function callThroughReference(activation: Activation, call: TreeNode, result: Type, isTail: bool): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const linkage = activation.build.linkage;
  const count = call.childCount - 1 - i32(call.kind === Kind.CallIndirect);
  let reference = takeFromBelow(stack, call.childCount - 1);
  if (call.kind === Kind.CallClosure) {
    const closure = reference;
    environment.insertBelow(
      count,
      environment.load(closure.type, Access.Whole, closure, CLOSURE_CONTEXT_OFFSET, AliasClass.Immutable),
    );
    reference = environment.load(Type.I64, Access.Whole, closure, 0, AliasClass.Immutable);
  }
  linkage.callReference(environment, linkage.signature(typesOnTop(stack, count), result), reference, isTail);
}

/** Removes the value that lies under the top `depth` values. */
function takeFromBelow(stack: Vector<Node>, depth: i32): Node {
  const value = stack[stack.length - 1 - depth];
  for (let i = stack.length - depth; i < stack.length; i++) stack[i - 1] = stack[i];
  stack.length--;
  return value;
}

function typesOnTop(stack: Vector<Node>, count: i32): StaticArray<Type> {
  const types = new StaticArray<Type>(count);
  for (let i = 0; i < count; i++) types[i] = stack[stack.length - count + i].type;
  return types;
}
