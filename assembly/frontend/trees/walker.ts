// Walks a tree in the order of evaluation and has each node built. Values wait for their parent on the environment's
// stack. Only inlining recurses, and its depth is bounded.

import { Label } from "../../ir/builder/label";
import { Locals } from "../../ir/builder/locals";
import { Type } from "../../ir/graph/type";
import { Trap } from "../../model/abi/trap";
import { Kind, RETURN, THROW } from "../../model/trees/format";
import { allocate } from "../../support/arena";
import { hasFailed } from "../../support/failure";
import { Slice } from "../../support/vector";
import { buildAccess } from "./accesses";
import { Activation, Build, ControlScope } from "./activation";
import { buildArithmetic } from "./arithmetic";
import { buildCall, buildForeignCall, deliverResults, returnFromCall, throwFromCall, treeToInline } from "./calls";
import { ContextChain } from "./contexts";
import { beginChild, beginControl, endControl } from "./control";
import { enterLoop } from "./entry";
import { performJump } from "./jumps";
import { buildChecked, buildGuard, captureState } from "./speculation";
import { jumpOf, Tree, TreeNode } from "./tree";
import { areEqual, resultList } from "./types";

/** Takes a context and the arguments off the stack. The environment's locals are the tree's. */
export function beginActivation(build: Build, tree: Tree, caller: Activation | null): Activation {
  const environment = build.environment;
  const types = tree.body.localTypes;
  const parameterCount = tree.body.owner.parameters.length;
  const activation = allocate<Activation>();
  for (let i = types.length - 1; i >= 0; i--) {
    environment.locals.set(i, i < parameterCount ? environment.stack.pop() : environment.constant(types[i], 0));
  }
  activation.build = build;
  activation.environment = environment;
  activation.tree = tree;
  activation.contexts = ContextChain.create(environment, environment.stack.pop(), caller === null);
  activation.scopes = Slice.create<ControlScope>(tree.nodes.length);
  activation.stackBase = environment.stack.length;
  activation.threw = Label.createExit(environment, activation.stackBase, 1);
  activation.depth = caller ? caller.depth + 1 : 0;
  activation.firstOrigin = build.nextOrigin;
  build.nextOrigin += tree.nodes.length;
  build.activations.push(activation);
  return activation;
}

/** Leaves the environment unreachable. */
export function walk(activation: Activation): void {
  const environment = activation.environment;
  const root = activation.tree.root;
  let node = root;
  // Each round goes down to a node without children to build, and then up as far as the next sibling.
  while (!hasFailed()) {
    const isBuilt = begin(activation, node);
    if (isBuilt && node.first) {
      node = node.first!;
      continue;
    }
    const next = climb(activation, node, isBuilt);
    if (!next) break;
    node = next;
  }
  if (hasFailed()) return;
  const results = activation.tree.body.owner.results;
  if (results.length === 0 || areEqual(results, resultList(root.type))) performJump(activation, root, RETURN);
  else environment.trap(Trap.Unreachable);
}

/** Returns false if the node is passed over, since nothing can reach it. */
function begin(activation: Activation, node: TreeNode): bool {
  const environment = activation.environment;
  const entry = activation.build.entry;
  activation.moveTo(node);
  activation.build.spend(1);
  if (node.position > 0 && node.parent!.isControl) beginChild(activation, node.parent!, node);
  if (!environment.isReachable) {
    const loop = activation.tree.body.entryLoop;
    if (!entry || entry.isEntered || !node.contains(loop)) {
      if (node.type !== Type.None) environment.stack.push(environment.placeholder);
      return false;
    }
    if (node.index === loop) enterLoop(activation, node);
  }
  if (node.isControl) beginControl(activation, node);
  return true;
}

/** Ends a node and the ancestors that end with it. Gives the node to begin next. */
function climb(activation: Activation, leaf: TreeNode, isLeafBuilt: bool): TreeNode | null {
  for (let node: TreeNode | null = leaf; node !== null && !hasFailed(); node = node.parent) {
    activation.moveTo(node);
    if (node !== leaf || isLeafBuilt) {
      if (!node.isControl) buildOperation(activation, node);
      else if (!endControl(activation, node)) return node.first;
    }
    if (node.isDropped) activation.environment.stack.pop();
    if (node.next) return node.next;
  }
  return null;
}

/** Replaces the values of the node's children with its own. */
function buildOperation(activation: Activation, node: TreeNode): void {
  const environment = activation.environment;
  const stack = environment.stack;
  const kind = node.kind;
  if (!environment.isReachable) {
    stack.length -= node.childCount;
    if (node.type !== Type.None) stack.push(environment.placeholder);
  } else if (kind <= Kind.Address) {
    buildAccess(activation, node);
  } else if (kind >= Kind.Add) {
    const isChecked = kind >= Kind.AddChecked && kind <= Kind.MultiplyChecked;
    stack.push(isChecked ? buildChecked(activation, node) : buildArithmetic(environment, node));
  } else if (kind === Kind.CallC) {
    buildForeignCall(activation, node);
  } else if (node.isCall) {
    const callee = treeToInline(activation, node);
    if (callee) buildInlined(activation, node, callee);
    else buildCall(activation, node);
    if (!hasFailed()) deliverResults(activation, node);
  } else if (kind <= Kind.Deoptimize) {
    buildGuard(activation, node);
  } else if (kind === Kind.Trap) {
    environment.trap(Trap.Unreachable);
  } else {
    performJump(activation, node, jumpOf(node));
  }
}

function buildInlined(caller: Activation, call: TreeNode, tree: Tree): void {
  const build = caller.build;
  const environment = caller.environment;
  const callerLocals = environment.locals;
  const ownLocals = Locals.create(tree.body.localTypes.length);
  const inlining = environment.graph.addInlining(
    build.linkage.codeIndex(tree.body.owner),
    build.nextOrigin,
    caller.inlining,
  );

  environment.locals = ownLocals;
  const callee = beginActivation(build, tree, caller);
  environment.locals = callerLocals;
  if (tree.hasStates) callee.outer = captureState(caller, call.b, call.liveAfter!);
  callee.inlining = inlining;
  callee.isProtected = caller.isProtected || call.handler !== null;
  callee.returned = Label.createExit(environment, callee.stackBase, tree.body.owner.results.length);
  const hadUnwatchedCall = build.hasUnwatchedCall;
  build.hasUnwatchedCall = false;
  environment.locals = ownLocals;
  walk(callee);
  if (hasFailed()) return;
  const mayBeInvalid = build.hasUnwatchedCall;
  build.hasUnwatchedCall = hadUnwatchedCall;

  caller.moveTo(call);
  environment.locals = callerLocals;
  callee.threw.bind(environment);
  if (mayBeInvalid) throwFromCall(caller, call);
  else performJump(caller, call, THROW);
  callee.returned!.bind(environment);
  if (mayBeInvalid) returnFromCall(caller, call);
}
