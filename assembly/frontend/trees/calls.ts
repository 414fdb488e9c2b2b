// Builds calls, each of which forks into a success and an exception path, and decides which are inlined.

import { IfBuilder, jumpWhen } from "../../ir/builder/control";
import { Likelihood } from "../../ir/graph/operator";
import { Access, AliasClass, Type } from "../../ir/graph/type";
import { Cause } from "../../model/abi/deoptimization";
import { enables, Optimization } from "../../model/optimizations";
import { Activation } from "./activation";
import { CLOSURE_CONTEXT_OFFSET } from "./contexts";
import { INLINE, Kind } from "./format";
import { performJump } from "./jumps";
import { isWatched, leaveIfInvalid } from "./speculation";
import { NODE_BYTES, THROW, Tree, TreeNode } from "./tree";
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
  if (trees[known].hasStates && !call.isResumable) return null;
  return trees[known];
}

/** Replaces the values of the node's children, which are on the stack, with its own. */
export function buildCall(activation: Activation, call: TreeNode): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const build = activation.build;
  const base = stack.length - call.childCount;
  if (call.kind === Kind.Call) build.linkage.call(environment, build.linkage.unit.functions[call.a]);
  else callThroughReference(activation, call, base);
  const status = stack[base];
  const result = stack.last;
  stack.length = base;
  if (call.handler !== null || activation.isProtected) {
    const fork = IfBuilder.begin(environment, status, Likelihood.Unlikely, 0, 0);
    stack.push(build.linkage.loadException(environment));
    throwFromCall(activation, call);
    fork.end(environment);
  } else {
    jumpWhen(environment, status, build.propagate, Likelihood.Unlikely);
  }
  if (call.type !== Type.None) stack.push(result);
  returnFromCall(activation, call);
}

/** The exception is on the stack. */
export function throwFromCall(activation: Activation, call: TreeNode): void {
  if (isWatched(activation, call)) leaveIfInvalid(activation, call, Cause.Throw);
  performJump(activation, call, THROW, activation.environment.stack.pop());
}

export function returnFromCall(activation: Activation, call: TreeNode): void {
  if (isWatched(activation, call)) leaveIfInvalid(activation, call, Cause.Return);
  else activation.build.hasUnwatchedCall = true;
}

function callThroughReference(activation: Activation, call: TreeNode, base: i32): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const linkage = activation.build.linkage;
  let reference = stack[base];
  if (call.kind === Kind.CallClosure) {
    stack[base] = environment.load(Type.I64, Access.Whole, reference, CLOSURE_CONTEXT_OFFSET, AliasClass.Immutable);
    reference = environment.load(Type.I64, Access.Whole, reference, 0, AliasClass.Immutable);
  } else {
    for (let i = base + 1; i < stack.length; i++) stack[i - 1] = stack[i];
    stack.length--;
  }
  const parameters = new StaticArray<Type>(stack.length - base - 1);
  for (let i = 0; i < parameters.length; i++) parameters[i] = stack[base + 1 + i].type;
  linkage.callReference(environment, linkage.signature(parameters, call.type), reference);
}
