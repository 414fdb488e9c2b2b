// Finds the locals that some continuation still reads, so that frame states can blank the others. A sweep goes through
// the tree backwards. Only a loop's header is needed before it is known, so sweeps repeat until none has changed.

import { Kind, RETURN, THROW } from "../../model/trees/format";
import { MAX_WORK } from "../../model/trees/limits";
import { allocate } from "../../support/arena";
import { FailureKind } from "../../support/failure";
import { LocalSet, wordsForLocals } from "./local-set";
import { isContinue, Jump, jumpOf, Tree, TreeNode, targetOf } from "./tree";

/** Sets `liveBefore` for checkpoints and loops, and `liveAfter` for resumable calls. */
export function findLiveness(tree: Tree): void {
  if (tree.nodes.length * wordsForLocals(tree.body.localTypes.length) > MAX_WORK) {
    tree.reject(tree.root, "has too many locals for a tree of its size that deoptimizes", FailureKind.Limit);
  } else {
    allocate<Liveness>().run(tree);
  }
}

@unmanaged
class Liveness {
  private tree: Tree;
  private live: LocalSet;
  private hasChanged: bool;

  run(tree: Tree): void {
    this.tree = tree;
    this.live = this.newSet();
    do {
      this.hasChanged = false;
      this.live.clear();
      this.sweep();
    } while (this.hasChanged);
  }

  private sweep(): void {
    const root = this.tree.root;
    for (let node = root; ; node = node.previous!) {
      for (this.passEnd(node); node.hasFlow && node.last !== null; this.passEnd(node)) node = node.last!;
      this.addReadsInside(node);
      for (this.passStart(node); node !== root && !node.previous; this.passStart(node)) node = node.parent!;
      if (node === root) return;
    }
  }

  /** Most nodes lie in subtrees with no flow, where the order does not matter. */
  private addReadsInside(subtree: TreeNode): void {
    const nodes = this.tree.nodes;
    for (let i = subtree.index + 1; i < subtree.end; i++)
      if (nodes[i].kind === Kind.Get) this.live.put(nodes[i].a, true);
  }

  private passStart(node: TreeNode): void {
    if (node.kind === Kind.Get) this.live.put(node.a, true);
    if (!isLandmark(node)) return;
    if (!node.liveBefore) node.liveBefore = this.newSet();
    if (node.liveBefore!.addAll(this.live) && node.isLoop) this.hasChanged = true;
  }

  private passEnd(node: TreeNode): void {
    const live = this.live;
    if (node.parent !== null && node.parent!.isControl) this.joinSuccessors(node, node.parent!);
    if (node.isTailCall) live.clear();
    if (node.isCall && node.kind !== Kind.CallC) this.addJump(node, THROW);
    if (isLandmark(node) || node.isResumable) {
      if (!node.liveAfter) node.liveAfter = this.newSet();
      node.liveAfter!.addAll(live);
    }
    if (node.kind === Kind.Set) live.put(node.a, false);
    for (let i: u32 = 0; node.kind === Kind.Receive && i < node.b; i++) live.put(node.a + i, false);
    if (node.kind >= Kind.Break && node.kind <= Kind.Trap) live.clear();
    if (node.kind >= Kind.Break && node.kind <= Kind.Throw) this.addJump(node, jumpOf(node));
  }

  /** So far the set is that of what comes next in the text. Control may go elsewhere from a child's end. */
  private joinSuccessors(node: TreeNode, parent: TreeNode): void {
    const live = this.live;
    const isFirst = node.position === 0;
    switch (parent.kind) {
      case Kind.If:
        if (!isFirst) live.clear();
        live.addAll(isFirst ? parent.last!.liveBefore : parent.liveAfter);
        break;
      case Kind.AndThen:
      case Kind.OrElse:
        live.addAll(parent.liveAfter);
        break;
      case Kind.While:
      case Kind.For:
        if (!node.next) live.clear();
        if (isFirst || !node.next) live.addAll(isFirst ? parent.liveAfter : parent.liveBefore);
        break;
      case Kind.Do:
        if (!isFirst) live.addAll(parent.liveBefore);
        break;
      case Kind.Switch:
        if (!isFirst) break;
        for (let other = node.next; other !== null; other = other!.next) live.addAll(other.liveBefore);
        if (parent.list!.length === parent.childCount - 1) live.addAll(parent.liveAfter);
        break;
      case Kind.TryCatch:
        live.clear();
        live.addAll(parent.liveAfter);
        break;
      case Kind.TryFinally:
        for (let i = 0; !isFirst && i < parent.jumps!.length; i++) this.addJump(parent, parent.jumps![i]);
        break;
    }
  }

  private addJump(source: TreeNode, jump: Jump): void {
    const live = this.live;
    const interceptor = source.interceptorOf(jump);
    if (interceptor) {
      const hidesLocal = interceptor.kind === Kind.TryCatch && !live.has(interceptor.a);
      live.addAll(interceptor.last!.liveBefore);
      if (hidesLocal) live.put(interceptor.a, false);
    } else if (jump !== THROW && jump !== RETURN) {
      const target = this.tree.nodes[targetOf(jump)];
      live.addAll((isContinue(jump) ? target.loopBody : target).liveAfter);
    }
  }

  private newSet(): LocalSet {
    return LocalSet.create(this.tree.body.localTypes.length);
  }
}

/** Whether control can come to its start or its end from elsewhere. */
function isLandmark(node: TreeNode): bool {
  const parent = node.parent;
  return node.isControl || (parent !== null && parent.isControl && parent.kind !== Kind.Block);
}
