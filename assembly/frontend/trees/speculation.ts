// Checkpoints, guards, and the test behind a call that finds its code invalidated.

import { compareWithConstant, withConstant } from "../../ir/builder/fold";
import { checked, deoptimizeIf, frameState, stateValues } from "../../ir/builder/frame-state";
import { Condition } from "../../ir/graph/condition";
import { Node } from "../../ir/graph/node";
import { Op } from "../../ir/graph/operator";
import { Access, AliasClass, Type } from "../../ir/graph/type";
import { Cause } from "../../model/abi/deoptimization";
import { Kind, NO_OFFSET } from "../../model/trees/format";
import { allocate } from "../../support/arena";
import { Vector } from "../../support/vector";
import { Activation, State } from "./activation";
import { LocalSet } from "./local-set";
import { operationOf } from "./operations";
import { TreeNode } from "./tree";

/** The activation as it is now, with the locals that are not live blanked. */
export function captureState(activation: Activation, point: u32, live: LocalSet): State {
  const environment = activation.environment;
  const body = activation.tree.body;
  const outer = activation.outer!;
  const state = allocate<State>();
  const values = Vector.create<Node | null>(body.localTypes.length);
  state.size = outer.size;
  for (let i = 0; i < body.localTypes.length; i++) {
    values.push(null);
    if (!live.has(i)) continue;
    values[i] = environment.locals.get(i);
    state.size++;
  }
  const locals = stateValues(environment, values);
  values.push(activation.contexts.innermost);
  for (let i = activation.stackBase; i < environment.stack.length; i++) values.push(environment.stack[i]);
  state.size += values.length;
  activation.build.spend(body.localTypes.length + values.length);
  state.node = frameState(environment, body.owner.index, point, locals, stateValues(environment, values), outer.node);
  return state;
}

/** A guard, or a `deoptimize`. */
export function buildGuard(activation: Activation, node: TreeNode): void {
  const environment = activation.environment;
  const holds = node.kind === Kind.Guard ? environment.stack.pop() : environment.constant(Type.I32, 0);
  const state = stateForGuard(activation, node);
  deoptimizeIf(environment, compareWithConstant(environment, Condition.Equal, holds, 0), state, Cause.Guard, node.a);
}

export function buildChecked(activation: Activation, node: TreeNode): Node {
  const environment = activation.environment;
  const right = environment.stack.pop();
  const left = environment.stack.pop();
  let state: Node | null = null;
  if (node.checkpoint) state = stateForGuard(activation, node);
  return checked(environment, operationOf(node.kind, false) as Op, left, right, state, node.a);
}

export function isWatched(activation: Activation, call: TreeNode): bool {
  return call.isResumable && activation.build.trees[0].body.watchOffset !== NO_OFFSET;
}

/** Right behind a watched call, whose result or exception is on the stack. */
export function leaveIfInvalid(activation: Activation, call: TreeNode, cause: Cause): void {
  const environment = activation.environment;
  if (!environment.isReachable) return;
  const address = addressInMemory(activation, activation.build.trees[0].body.watchOffset);
  const isInvalid = environment.load(Type.I32, Access.Whole, address, 0);
  const state = captureState(activation, call.b, call.liveAfter!);
  activation.build.spend(state.size);
  deoptimizeIf(environment, isInvalid, state.node, cause, 0);
}

/** Also counts the guard, where the embedder wants to make one fail. */
function stateForGuard(activation: Activation, node: TreeNode): Node {
  const environment = activation.environment;
  const state = activation.scopeOf(node.checkpoint!).get<State>();
  const offset = activation.build.trees[0].body.countdownOffset;
  activation.build.spend(state.size);
  if (offset === NO_OFFSET) return state.node;
  const address = addressInMemory(activation, offset);
  const count = environment.load(Type.I64, Access.Whole, address, 0, AliasClass.Globals);
  const left = withConstant(environment, Op.Add, count, -1);
  environment.store(Access.Whole, address, 0, left, AliasClass.Globals);
  deoptimizeIf(
    environment,
    compareWithConstant(environment, Condition.Equal, left, 0),
    state.node,
    Cause.Guard,
    node.a,
  );
  return state.node;
}

function addressInMemory(activation: Activation, offset: i32): Node {
  const environment = activation.environment;
  return withConstant(environment, Op.Add, activation.build.linkage.memory(environment), offset);
}
