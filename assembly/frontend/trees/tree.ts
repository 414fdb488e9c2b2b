// A validated tree, in the function arena. Its nodes are linked every way, so that no walk needs a stack.

import { Type } from "../../ir/graph/type";
import { FIRST_BREAK, Kind, NODE_BYTES, RESUMABLE, RETURN, TAIL, THROW } from "../../model/trees/format";
import { allKinds, KindRow } from "../../model/trees/kinds";
import { FailureKind, fail } from "../../support/failure";
import { Slice, Vector } from "../../support/vector";
import { LocalSet } from "./local-set";
import { resultList } from "./types";
import { Body } from "./unit";

const ROWS = new StaticArray<KindRow | null>(256);
allKinds().forEach((row: KindRow): void => {
  ROWS[row.kind] = row;
});

/** @inline Null for a number that is no kind. */
export function rowOf(kind: Kind): KindRow | null {
  return ROWS[kind];
}

/** A node as it arrives. Its children follow it, each with its own. */
@unmanaged
export class FlatNode {
  kind: u8;
  typeAndFlags: u8;
  childCount: u16;
  a: u32;
  b: u32;
}

/** `FALL_THROUGH`, `THROW`, `RETURN`, or a break or continue with its target. */
export type Jump = i32;

export function jumpOf(node: TreeNode): Jump {
  if (node.kind === Kind.Return) return RETURN;
  return node.kind === Kind.Throw ? THROW : FIRST_BREAK + 2 * node.a + i32(node.kind === Kind.Continue);
}

/** The index of the node that a break or continue names. Negative for the other jumps. */
export function targetOf(jump: Jump): i32 {
  return (jump - FIRST_BREAK) >> 1;
}

export function isContinue(jump: Jump): bool {
  return (jump & 1) !== 0;
}

@unmanaged
export class TreeNode {
  index: i32;
  kind: Kind;
  type: Type;
  flags: i32;
  a: u32;
  b: u32;
  childCount: i32;
  /** Among its parent's children. */
  position: i32;
  /** The index behind its last descendant; 0 while validation is inside it. */
  end: i32;
  parent: TreeNode | null;
  first: TreeNode | null;
  last: TreeNode | null;
  next: TreeNode | null;
  previous: TreeNode | null;
  /** The innermost try, and the innermost try-finally, whose first child this lies in. */
  handler: TreeNode | null;
  finalizer: TreeNode | null;
  checkpoint: TreeNode | null;
  /** The innermost `position` around it. */
  source: TreeNode | null;
  /** It is a statement with a value. */
  isDropped: bool;
  /** A break names it, or a guard leaves through it. */
  isUsed: bool;
  /** It or a descendant sets a local, calls, branches or jumps. Any other subtree only reads locals. */
  hasFlow: bool;
  /** Of a loop: the locals that it sets. Of a switch: its cases' nodes, by value and without the default. */
  list: Slice<i32> | null;
  /** Of a try-finally: those that leave its first child. */
  jumps: Vector<Jump> | null;
  /** Set where liveness is needed. */
  liveBefore: LocalSet | null;
  liveAfter: LocalSet | null;

  get isLoop(): bool {
    return this.kind >= Kind.While && this.kind <= Kind.For;
  }

  get isCall(): bool {
    return (
      this.kind >= Kind.Call && this.kind <= Kind.CallC && this.kind !== Kind.Guard && this.kind !== Kind.Deoptimize
    );
  }

  get isTailCall(): bool {
    return this.isCall && this.flags === TAIL;
  }

  get isResumable(): bool {
    return this.isCall && (this.flags & RESUMABLE) !== 0;
  }

  /** It does something between its children. */
  get isControl(): bool {
    return this.kind >= Kind.Block && this.kind <= Kind.Receive;
  }

  /** Of a loop: the child that a continue leaves. */
  get loopBody(): TreeNode {
    return this.kind === Kind.Do ? this.first! : this.first!.next!;
  }

  contains(index: i32): bool {
    return this.index <= index && index < this.end;
  }

  /** The try that stops a jump from here on its way, if any. */
  interceptorOf(jump: Jump): TreeNode | null {
    const interceptor = jump === THROW ? this.handler : this.finalizer;
    if (interceptor !== null && interceptor.index < targetOf(jump)) return null;
    return interceptor;
  }
}

@unmanaged
export class Tree {
  body: Body;
  nodes: Slice<TreeNode>;
  /** It has a guard or a resumable call. */
  hasStates: bool;
  /** How far its stack slots reach: those for references, and the others. */
  rootBytes: i32;
  slotBytes: i32;

  get root(): TreeNode {
    return this.nodes[0];
  }

  /** What a call's callee gives. */
  resultsOf(call: TreeNode): StaticArray<Type> {
    const parent = call.parent;
    if (call.isTailCall) return this.body.owner.results;
    if (parent === null || parent.kind !== Kind.Receive) return resultList(call.type);
    return this.body.localTypes.slice<StaticArray<Type>>(parent.a, parent.a + parent.b);
  }

  reject(node: TreeNode, problem: string, kind: FailureKind = FailureKind.Invalid): void {
    const row = rowOf(node.kind);
    const name = `node ${node.index}${row ? ` (${row.name})` : ""} of "${this.body.owner.name}"`;
    fail(kind, `${name} ${problem}`, this.body.fileOffset + node.index * NODE_BYTES);
  }
}
