// Drives the control builders for the nodes that do something between their children.

import { BlockBuilder, IfBuilder, jumpUnless, LoopBuilder } from "../../ir/builder/control";
import { compareWithConstant } from "../../ir/builder/fold";
import { Label } from "../../ir/builder/label";
import { jumpByValue } from "../../ir/builder/switch";
import { FinallyBuilder, TryBuilder } from "../../ir/builder/try";
import { Condition } from "../../ir/graph/condition";
import { Likelihood } from "../../ir/graph/operator";
import { Type } from "../../ir/graph/type";
import { COPIES_LOOPS } from "../../model/optimizations";
import { DEFAULT, FALL_THROUGH, Kind } from "../../model/trees/format";
import { allocate } from "../../support/arena";
import { Slice } from "../../support/vector";
import { Activation, ControlScope, State } from "./activation";
import { enterFinalizer, replayJumps, typesHeldByFinalizer } from "./jumps";
import { captureState } from "./speculation";
import { TreeNode } from "./tree";

export function beginControl(activation: Activation, node: TreeNode): void {
  const environment = activation.environment;
  const scope = allocate<ControlScope>();
  activation.scopes[node.index] = scope;
  switch (node.kind) {
    case Kind.Block:
    case Kind.Switch:
      if (hasExit(node)) scope.exit = scope.hold(BlockBuilder.begin(environment, 0, 0)).exit;
      break;
    case Kind.While:
    case Kind.Do:
    case Kind.For:
      scope.exit = scope.hold(LoopBuilder.begin(environment, node.list!, 0, 0, marksExits(activation))).exit;
      scope.next = newLabel(activation);
      break;
    case Kind.TryCatch:
      scope.hold(TryBuilder.begin(environment, 0, 0, 1));
      break;
    case Kind.TryFinally:
      scope.hold(FinallyBuilder.begin(environment, typesHeldByFinalizer(activation).length));
      break;
    case Kind.Checkpoint:
      if (node.isUsed) scope.hold<State>(captureState(activation, node.a, node.liveBefore!));
      break;
  }
}

/** Between a child and the one before it. */
export function beginChild(activation: Activation, node: TreeNode, child: TreeNode): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const scope = activation.scopeOf(node);
  const isSecond = child.position === 1;
  switch (node.kind) {
    case Kind.If: {
      const outputs = i32(node.type !== Type.None);
      if (isSecond) scope.hold(IfBuilder.begin(environment, stack.pop(), node.flags as Likelihood, 0, outputs));
      else scope.get<IfBuilder>().beginElse(environment);
      break;
    }
    case Kind.AndThen:
    case Kind.OrElse:
      beginSecondOperand(activation, node);
      break;
    case Kind.While:
    case Kind.Do:
    case Kind.For:
      if (child === node.loopBody) jumpUnless(environment, stack.pop(), scope.exit!, Likelihood.Unknown);
      else fallInto(activation, scope.next!);
      break;
    case Kind.Switch:
      if (isSecond) dispatch(activation, node);
      fallInto(activation, activation.scopeOf(child).next!);
      break;
    case Kind.TryCatch:
      scope.get<TryBuilder>().beginHandler(environment);
      environment.locals.set(node.a, stack.pop());
      break;
    case Kind.TryFinally:
      enterFinalizer(activation, scope.get<FinallyBuilder>(), FALL_THROUGH);
      scope.get<FinallyBuilder>().beginFinalizer(environment);
      break;
    case Kind.Scope:
      if (!child.next) activation.contexts.push(node.childCount - 2);
      break;
  }
}

/** Returns false for a loop that is to be gone through again: see builder/osr.ts. */
export function endControl(activation: Activation, node: TreeNode): bool {
  const environment = activation.environment;
  const stack = environment.stack;
  const scope = activation.scopeOf(node);
  switch (node.kind) {
    case Kind.Block:
    case Kind.Switch:
      if (node.kind === Kind.Switch && node.childCount === 1) stack.pop();
      if (hasExit(node)) scope.get<BlockBuilder>().end(environment);
      break;
    case Kind.AndThen:
    case Kind.OrElse:
      stack.push(compareWithConstant(environment, Condition.NotEqual, stack.pop(), 0));
      scope.get<IfBuilder>().beginElse(environment);
      stack.push(environment.constant(Type.I32, i64(node.kind === Kind.OrElse)));
      scope.get<IfBuilder>().end(environment);
      break;
    case Kind.If:
      scope.get<IfBuilder>().end(environment);
      break;
    case Kind.While:
    case Kind.Do:
    case Kind.For:
      return endLoop(activation, node);
    case Kind.TryCatch:
      scope.get<TryBuilder>().end(environment);
      break;
    case Kind.TryFinally:
      replayJumps(activation, node);
      break;
    case Kind.Scope:
      activation.contexts.pop();
      break;
  }
  return true;
}

function hasExit(node: TreeNode): bool {
  return node.isUsed || node.kind === Kind.Switch;
}

function marksExits(activation: Activation): bool {
  return (activation.build.optimizations & COPIES_LOOPS) !== 0;
}

function newLabel(activation: Activation): Label {
  return Label.create(activation.environment, activation.environment.stack.length, 0);
}

function fallInto(activation: Activation, label: Label): void {
  label.jump(activation.environment);
  label.bind(activation.environment);
}

function beginSecondOperand(activation: Activation, node: TreeNode): void {
  const environment = activation.environment;
  const first = environment.stack.pop();
  const goesOn = node.kind === Kind.AndThen ? first : compareWithConstant(environment, Condition.Equal, first, 0);
  activation.scopeOf(node).hold(IfBuilder.begin(environment, goesOn, Likelihood.Unknown, 0, 1));
}

function endLoop(activation: Activation, node: TreeNode): bool {
  const environment = activation.environment;
  const scope = activation.scopeOf(node);
  const loop = scope.get<LoopBuilder>();
  if (node.kind === Kind.While) fallInto(activation, scope.next!);
  if (node.kind === Kind.Do) jumpUnless(environment, environment.stack.pop(), loop.exit, Likelihood.Unknown);
  loop.next.jump(environment);
  if (!loop.lacksHeader) {
    loop.end(environment);
    return true;
  }
  loop.rewind(environment);
  loop.beginBody(environment, node.list!, 0, marksExits(activation));
  scope.next = newLabel(activation);
  return false;
}

/** Gives each case a label, as its scope's `next`, and jumps to the right one. */
function dispatch(activation: Activation, node: TreeNode): void {
  const value = activation.environment.stack.pop();
  let otherwise = activation.scopeOf(node).exit!;
  for (let child = node.first!.next; child !== null; child = child!.next) {
    const scope = allocate<ControlScope>();
    activation.scopes[child.index] = scope;
    scope.next = newLabel(activation);
    if (child.flags === DEFAULT) otherwise = scope.next!;
  }
  const cases = node.list!;
  const values = Slice.create<i32>(cases.length);
  const labels = Slice.create<Label>(cases.length);
  for (let i = 0; i < cases.length; i++) {
    values[i] = activation.tree.nodes[cases[i]].a;
    labels[i] = activation.scopes[cases[i]].next!;
  }
  jumpByValue(activation.environment, value, values, labels, otherwise);
}
