// One pass over a flat tree that validates it, links its nodes, and notes what building it will have to know ahead:
// the locals that each loop assigns, the jumps that cross each finally, the order of each switch's cases.

import { LoopAssignments } from "../../ir/builder/loop-assignments";
import { MOST_ENCLOSING_LOOPS } from "../../ir/builder/osr";
import { Type } from "../../ir/graph/type";
import { DEFAULT, HOLDS_REFERENCES, INLINE, Kind, NODE_BYTES, THROW, TypeCode } from "../../model/trees/format";
import { USES_A, USES_B } from "../../model/trees/kinds";
import { MAX_NESTING } from "../../model/trees/limits";
import { allocate } from "../../support/arena";
import { blameFunction, FailureKind, fail, hasFailed } from "../../support/failure";
import { Slice, Vector } from "../../support/vector";
import { findLiveness } from "./liveness";
import { FlatNode, Jump, jumpOf, rowOf, Tree, TreeNode } from "./tree";
import { typeOfCode } from "./types";
import { checkNode, checkReceivers } from "./typing";
import { Body, NONE, Unit } from "./unit";

/** Only so many of a finally's latest jumps are searched for an equal one. A repeated one costs a test. */
const SEARCH_DEPTH: i32 = 32;

/** Null after a failure. */
export function validateTree(unit: Unit, body: Body): Tree | null {
  const tree = allocate<Validator>().run(unit, body);
  if (!hasFailed() && (tree.hasStates || body.isEntry)) findLiveness(tree);
  if (!hasFailed()) return tree;
  blameFunction(body.owner.index);
  return null;
}

@unmanaged
class Validator {
  private unit: Unit;
  private tree: Tree;
  private assignments: LoopAssignments;
  private loops: Vector<TreeNode>;
  private loopDepth: i32;
  private finallyDepth: i32;

  run(unit: Unit, body: Body): Tree {
    const tree = allocate<Tree>();
    const count = body.nodes.byteLength / NODE_BYTES;
    tree.body = body;
    tree.nodes = Slice.create<TreeNode>(count);
    this.unit = unit;
    this.tree = tree;
    this.assignments = LoopAssignments.create(body.localTypes.length);
    this.loops = Vector.create<TreeNode>();
    let open: TreeNode | null = null;
    for (let index = 0; index < count && !hasFailed(); index++) {
      let node: TreeNode | null = this.read(index, open);
      if (!hasFailed()) this.begin(node);
      for (; node !== null && isComplete(node) && !hasFailed(); node = node.parent) this.complete(node, index + 1);
      open = node;
    }
    if (open) tree.reject(open, "lacks children: the tree ends", FailureKind.Malformed);
    if (body.isEntry && !hasFailed()) this.checkEntry(body.entryLoop);
    for (let i = 0; i < this.loops.length && !hasFailed(); i++) this.loops[i].list = this.assignments.takeNext();
    return tree;
  }

  private read(index: i32, parent: TreeNode | null): TreeNode {
    const tree = this.tree;
    const flat = changetype<FlatNode>(changetype<usize>(tree.body.nodes) + index * NODE_BYTES);
    const node = allocate<TreeNode>();
    tree.nodes[index] = node;
    node.index = index;
    node.kind = flat.kind as Kind;
    const type = (flat.typeAndFlags & 15) as i32;
    node.type = type <= TypeCode.Reference ? typeOfCode(type) : Type.None;
    node.flags = flat.typeAndFlags >> 4;
    node.childCount = flat.childCount;
    node.a = flat.a;
    node.b = flat.b;
    if (parent) adopt(parent, node);
    const problem = type > TypeCode.Reference ? `has the unknown type ${type}` : malformationOf(node);
    if (problem !== null) tree.reject(node, problem, FailureKind.Malformed);
    return node;
  }

  private begin(node: TreeNode): void {
    const tree = this.tree;
    if (node.isLoop) {
      this.assignments.beginLoop();
      this.loops.push(node);
      if (node.checkpoint) tree.reject(node, `lies in a checkpoint, node ${node.checkpoint!.index}`);
      this.loopDepth++;
    } else if (node.kind === Kind.TryFinally) {
      node.jumps = Vector.create<Jump>();
      this.finallyDepth++;
    } else if (node.kind === Kind.Receive) {
      checkReceivers(tree, node);
    }
    if (max(this.loopDepth, this.finallyDepth) > MAX_NESTING) {
      tree.reject(node, `lies in ${MAX_NESTING} others of its kind, which is the limit`, FailureKind.Limit);
    }
  }

  private complete(node: TreeNode, end: i32): void {
    node.end = end;
    checkNode(this.tree, this.unit, node);
    if (hasFailed()) return;
    if (isFlow(node.kind)) node.hasFlow = true;
    if (node.hasFlow && node.parent !== null) node.parent!.hasFlow = true;
    switch (node.kind) {
      case Kind.Set:
      case Kind.TryCatch:
        if (this.loopDepth > 0) this.assignments.assign(node.a);
        break;
      case Kind.Receive:
        for (let i: u32 = 0; i < node.b && this.loopDepth > 0; i++) this.assignments.assign(node.a + i);
        break;
      case Kind.StackSlot:
        if (node.flags === HOLDS_REFERENCES) this.tree.rootBytes = max(this.tree.rootBytes, (node.a + node.b) as i32);
        else this.tree.slotBytes = max(this.tree.slotBytes, (node.a + node.b) as i32);
        break;
      case Kind.While:
      case Kind.Do:
      case Kind.For:
        this.assignments.endLoop();
        this.loopDepth--;
        break;
      case Kind.Switch:
        this.sortCases(node);
        break;
      case Kind.TryFinally:
        for (let i = 0; i < node.jumps!.length; i++) noteJump(node, node.jumps![i]);
        this.finallyDepth--;
        break;
      case Kind.Break:
      case Kind.Continue:
        this.checkTarget(node);
        break;
      case Kind.Return:
      case Kind.Throw:
        noteJump(node, jumpOf(node));
        break;
      case Kind.Call:
      case Kind.CallIndirect:
      case Kind.CallClosure:
      case Kind.CallC:
        if (node.kind !== Kind.CallC) noteJump(node, THROW);
        if (node.isResumable) this.needStates(node);
        break;
      case Kind.Guard:
      case Kind.Deoptimize:
        if (node.checkpoint) this.useCheckpoint(node);
        else this.tree.reject(node, "lies in no checkpoint");
        break;
      case Kind.AddChecked:
      case Kind.SubtractChecked:
      case Kind.MultiplyChecked:
        if (node.checkpoint) this.useCheckpoint(node);
        break;
    }
  }

  private checkTarget(node: TreeNode): void {
    const tree = this.tree;
    if (node.a >= (node.index as u32) || tree.nodes[node.a].end !== 0) {
      tree.reject(node, `names node ${node.a}, which it does not lie in`);
      return;
    }
    const target = tree.nodes[node.a];
    if (node.kind === Kind.Continue) {
      const isInBody = target.isLoop && target.last!.position === i32(target.kind !== Kind.Do);
      if (!isInBody) tree.reject(node, `names node ${node.a}, but is not in the body of such a loop`);
    } else if (target.isLoop || target.kind === Kind.Switch || (target.kind === Kind.Block && !target.type)) {
      target.isUsed = true;
    } else {
      tree.reject(node, `names node ${node.a}, which is no loop, switch or block without a value`);
    }
    noteJump(node, jumpOf(node));
  }

  private sortCases(node: TreeNode): void {
    const keys: i64[] = [];
    let defaults = 0;
    for (let child = node.first!.next; child !== null; child = child!.next) {
      if (child.flags !== DEFAULT) keys.push(((child.a as i64) << 32) | (child.index as i64));
      else if (++defaults > 1) this.tree.reject(child, "is its switch's second default");
    }
    keys.sort();
    const cases = Slice.create<i32>(keys.length);
    for (let i = 0; i < keys.length; i++) {
      cases[i] = keys[i] as i32;
      if (i > 0 && keys[i] >> 32 === keys[i - 1] >> 32) {
        this.tree.reject(this.tree.nodes[cases[i]], `repeats the value of node ${cases[i - 1]}`);
      }
    }
    node.list = cases;
  }

  private useCheckpoint(node: TreeNode): void {
    node.checkpoint!.isUsed = true;
    this.needStates(node);
  }

  private needStates(node: TreeNode): void {
    const tree = this.tree;
    const unit = this.unit;
    tree.hasStates = true;
    if (unit.deoptimizer === NONE) {
      tree.reject(node, "may deoptimize, but the unit names no deoptimizer");
    } else if (unit.functions[unit.deoptimizer].results.length < tree.body.owner.results.length) {
      tree.reject(node, "may deoptimize, but the deoptimizer has fewer results than its function");
    }
  }

  private checkEntry(index: i32): void {
    const tree = this.tree;
    if (index >= tree.nodes.length) {
      fail(FailureKind.Invalid, `an entry names node ${index} of "${tree.body.owner.name}", which has no such node`);
      return;
    }
    const loop = tree.nodes[index];
    let depth = 0;
    for (let outer = loop.parent; outer !== null; outer = outer!.parent) depth += i32(outer.isLoop);
    if (!loop.isLoop) tree.reject(loop, "is named as an entry, but is no loop");
    if (depth > MOST_ENCLOSING_LOOPS) {
      tree.reject(loop, `is an entry inside more than ${MOST_ENCLOSING_LOOPS} loops`, FailureKind.Limit);
    }
  }
}

function isComplete(node: TreeNode): bool {
  return node.childCount === (node.last ? node.last!.position + 1 : 0);
}

function adopt(parent: TreeNode, node: TreeNode): void {
  const previous = parent.last;
  if (previous) previous.next = node;
  else parent.first = node;
  parent.last = node;
  node.parent = parent;
  node.previous = previous;
  node.position = previous ? previous.position + 1 : 0;
  node.checkpoint = parent.kind === Kind.Checkpoint ? parent : parent.checkpoint;
  node.source = parent.kind === Kind.Position ? parent : parent.source;
  node.handler = parent.handler;
  node.finalizer = parent.finalizer;
  if (!previous && parent.kind === Kind.TryFinally) node.finalizer = parent;
  if (!previous && (parent.kind === Kind.TryFinally || parent.kind === Kind.TryCatch)) node.handler = parent;
}

/** @inline */
function isFlow(kind: Kind): bool {
  return kind === Kind.Set || (kind >= Kind.Call && kind <= Kind.Trap && kind !== Kind.Guard && kind !== Kind.Block);
}

function malformationOf(node: TreeNode): string | null {
  const row = rowOf(node.kind);
  if (!row) return `has the unknown kind ${node.kind}`;
  if (node.index > 0 && !node.parent) return "comes after the end of the tree";
  if (node.index === 0 && node.kind === Kind.Case) return "is not among a switch's cases";
  const isIndirect = node.kind === Kind.CallIndirect || node.kind === Kind.CallClosure;
  if (node.flags > row.mostFlags || (isIndirect && (node.flags & INLINE) !== 0))
    return `has the unknown flags ${node.flags}`;
  if ((node.a !== 0 && !(row.fields & USES_A)) || (node.b !== 0 && !(row.fields & USES_B))) {
    return "has a number in a field that its kind leaves at 0";
  }
  return null;
}

/** Tells the finally that a jump from a node runs into, if any. */
function noteJump(node: TreeNode, jump: Jump): void {
  const interceptor = node.interceptorOf(jump);
  if (!interceptor || interceptor.kind !== Kind.TryFinally) return;
  const jumps = interceptor.jumps!;
  for (let i = max(0, jumps.length - SEARCH_DEPTH); i < jumps.length; i++) if (jumps[i] === jump) return;
  jumps.push(jump);
}
