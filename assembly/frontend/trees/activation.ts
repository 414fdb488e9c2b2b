// The state that the parts of the front end share: one `Build` for a graph, and in it one `Activation` for its function
// and for each call that is inlined.

import { Environment } from "../../ir/builder/environment";
import { Label } from "../../ir/builder/label";
import { OsrEntry } from "../../ir/builder/osr";
import { Inlining } from "../../ir/graph/graph";
import { Node, Origin } from "../../ir/graph/node";
import { Optimizations } from "../../model/optimizations";
import { FailureKind } from "../../support/failure";
import { Slice, Vector } from "../../support/vector";
import { ContextChain } from "./contexts";
import { MAX_WORK } from "./limits";
import { Linkage } from "./linkage";
import { Tree, TreeNode } from "./tree";

@unmanaged
export class Build {
  linkage: Linkage;
  environment: Environment;
  optimizations: Optimizations;
  /** The function's own comes first, and then those that have been inlined. */
  trees: Vector<Tree>;
  instance: Node;
  /** These two are null unless the function is entered at a loop. */
  buffer: Node | null;
  entry: OsrEntry | null;
  /** Leaves the function with the exception that a callee has stored, if no try will look at it. */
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

  scopeOf(node: TreeNode): ControlScope {
    return this.scopes[node.index];
  }

  /** Gives the nodes that are built next their origin. */
  moveTo(node: TreeNode): void {
    this.environment.graph.origin = node.index + (this.inlining ? this.inlining!.firstOrigin : 0);
  }
}
