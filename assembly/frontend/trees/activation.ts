// The state that the parts of the front end share: one `Build` for a graph, and in it one `Activation` for its function
// and for each call that is inlined.

import { Environment } from "../../ir/builder/environment";
import { Label } from "../../ir/builder/label";
import { OsrEntry } from "../../ir/builder/osr";
import { Inlining } from "../../ir/graph/graph";
import { Node, Origin } from "../../ir/graph/node";
import { Optimizations } from "../../model/optimizations";
import { MAX_WORK } from "../../model/trees/limits";
import { FailureKind } from "../../support/failure";
import { Slice, Vector } from "../../support/vector";
import { ContextChain } from "./contexts";
import { Linkage } from "./linkage";
import { Tree, TreeNode } from "./tree";

@unmanaged
export class Build {
  linkage: Linkage;
  environment: Environment;
  optimizations: Optimizations;
  /** The function's own comes first, and then those that have been inlined. */
  trees: Vector<Tree>;
  /** By ascending origin. */
  activations: Vector<Activation>;
  instance: Node;
  /** These two are null unless the function is entered at a loop. */
  buffer: Node | null;
  entry: OsrEntry | null;
  /** In the frame, where the stack slots for references come first. */
  firstSlotOffset: i32;
  /** Leaves the function with a callee's status, if no try will look at it. */
  propagate: Label;
  /** Whether a call has been built that no test of the code's validity follows. */
  hasUnwatchedCall: bool;
  nextOrigin: Origin;
  private work: i32;

  spend(work: i32): void {
    this.work = min(this.work + work, MAX_WORK + 1);
    if (this.work <= MAX_WORK) return;
    const tree = this.trees[0];
    tree.reject(tree.root, "needs more frame states or copies of loops than the limit allows", FailureKind.Limit);
  }

  /** The one whose tree has the origin. */
  activationAt(origin: Origin): Activation {
    let low = 0;
    for (let high = this.activations.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (this.activations[middle].firstOrigin <= origin) low = middle;
      else high = middle - 1;
    }
    return this.activations[low];
  }
}

/** A frame state, with the number of values in all its frames. */
@unmanaged
export class State {
  node: Node;
  size: i32;
}

/** What is under way for a node of control. */
@unmanaged
export class ControlScope {
  /** Where a break goes, and where a continue does. */
  exit: Label | null;
  next: Label | null;
  /** One of the control builders, or a checkpoint's `State`. */
  private content: usize;

  @inline
  get<T>(): T {
    return changetype<T>(this.content);
  }

  @inline
  hold<T>(content: T): T {
    this.content = changetype<usize>(content);
    return content;
  }
}

@unmanaged
export class Activation {
  build: Build;
  environment: Environment;
  tree: Tree;
  contexts: ContextChain;
  /** By node index. */
  scopes: Slice<ControlScope>;
  /** The values below are its callers'. */
  stackBase: i32;
  /** The caller's state, or the deoptimizer. Null if it cannot deoptimize. */
  outer: State | null;
  /** Takes an exception that no try of its own does. */
  threw: Label;
  /** Whether its call lies in a try. */
  isProtected: bool;
  /** These two are null unless it is inlined. */
  returned: Label | null;
  inlining: Inlining | null;
  depth: i32;
  /** That of its root. */
  firstOrigin: Origin;

  scopeOf(node: TreeNode): ControlScope {
    return this.scopes[node.index];
  }

  /** Gives the nodes that are built next their origin. */
  moveTo(node: TreeNode): void {
    this.environment.graph.origin = node.index + this.firstOrigin;
  }
}
