// Break, continue, return and throw. Each goes outwards to the first control scope that stops it: a finally, which
// replays it afterwards, a catch, its target, or the function's end. Labels drop the stack slots in between.

import { FinallyBuilder, TryBuilder } from "../../ir/builder/try";
import { Type } from "../../ir/graph/type";
import { Kind, RETURN, THROW } from "../../model/trees/format";
import { Vector } from "../../support/vector";
import { Activation } from "./activation";
import { fromBits, toBits } from "./arithmetic";
import { isContinue, Jump, TreeNode, targetOf } from "./tree";

/** Takes what is returned or thrown, if anything is, off the stack. */
export function performJump(activation: Activation, source: TreeNode, jump: Jump): void {
  const environment = activation.environment;
  const count = jump === RETURN ? activation.tree.body.owner.results.length : i32(jump === THROW);
  const height = environment.stack.length - count;
  const interceptor = source.interceptorOf(jump);
  if (!environment.isReachable) {
    environment.stack.length = height;
    return;
  }
  if (interceptor !== null && interceptor.kind === Kind.TryFinally) {
    enterFinalizer(activation, activation.scopeOf(interceptor).get<FinallyBuilder>(), jump);
  } else if (jump === THROW) {
    (interceptor ? activation.scopeOf(interceptor).get<TryBuilder>().unhandled : activation.threw).jump(environment);
  } else if (jump !== RETURN) {
    const scope = activation.scopes[targetOf(jump)];
    (isContinue(jump) ? scope.next! : scope.exit!).jump(environment);
  } else if (activation.returned) {
    activation.returned!.jump(environment);
  } else {
    for (let i = count - 1; i > 0; i--) activation.build.linkage.handOver(environment, i, environment.stack.pop());
    environment.insertBelow(min(count, 1), environment.constant(Type.I32, 0));
    environment.return();
  }
  environment.stack.length = height;
}

/**
 * What lies above a finalizer's token. One I64 holds an exception or a result. But a collector must see references as
 * such, and several results need more room, so those have places of their own behind it.
 */
export function typesHeldByFinalizer(activation: Activation): Vector<Type> {
  const results = activation.tree.body.owner.results;
  const types = Vector.create<Type>();
  types.push(Type.I64);
  if (tracesExceptions(activation)) types.push(Type.External);
  for (let i = 0; keepsResultsApart(activation) && i < results.length; i++) types.push(results[i]);
  return types;
}

/** What the jump carries is on the stack, and stays there. */
export function enterFinalizer(activation: Activation, builder: FinallyBuilder, jump: Jump): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const types = typesHeldByFinalizer(activation);
  const count = activation.tree.body.owner.results.length;
  const top = stack.length;
  for (let i = 0; i < types.length; i++) stack.push(environment.constant(types[i], 0));
  if (jump === THROW) {
    stack[top + i32(tracesExceptions(activation))] = stack[top - 1];
  } else if (jump === RETURN && keepsResultsApart(activation)) {
    for (let i = 1; i <= count; i++) stack[stack.length - i] = stack[top - i];
  } else if (jump === RETURN && count > 0) {
    stack[top] = toBits(environment, stack[top - 1]);
  }
  builder.enter(environment, jump);
}

/** At the end of a finally's body, whose token and values are on the stack. */
export function replayJumps(activation: Activation, node: TreeNode): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const builder = activation.scopeOf(node).get<FinallyBuilder>();
  const results = activation.tree.body.owner.results;
  const jumps = node.jumps!;
  const held = builder.endFinalizer(environment);
  for (let i = 0; i < jumps.length && environment.isReachable; i++) {
    const replay = builder.beginReplay(environment, jumps[i]);
    if (jumps[i] === THROW) stack.push(held[i32(tracesExceptions(activation))]);
    for (let j = 0; jumps[i] === RETURN && j < results.length; j++) {
      stack.push(
        keepsResultsApart(activation)
          ? held[held.length - results.length + j]
          : fromBits(environment, held[0], results[j]),
      );
    }
    performJump(activation, node, jumps[i]);
    replay.end(environment);
  }
}

function tracesExceptions(activation: Activation): bool {
  return activation.build.linkage.unit.exceptionType === Type.External;
}

function keepsResultsApart(activation: Activation): bool {
  const owner = activation.tree.body.owner;
  return owner.results.length > 1 || owner.result === Type.External;
}
