// A position in a tree that grows at its leaves, such as a dominator tree. Besides its parent each position keeps one
// jump pointer, spaced like skew-binary numbers, which makes ancestor queries logarithmic however deep the tree is.

import { allocate } from "./arena";

@unmanaged
export class TreePath {
  /** The root is its own parent. */
  parent: TreePath;
  private jump: TreePath;
  depth: i32;
  /** For the owner to say what stands here. */
  key: i32;

  static root(key: i32 = 0): TreePath {
    const root = allocate<TreePath>();
    root.parent = root;
    root.jump = root;
    root.key = key;
    return root;
  }

  addChild(key: i32 = 0): TreePath {
    const child = allocate<TreePath>();
    const jump = this.jump;
    child.parent = this;
    child.jump = this.depth - jump.depth === jump.depth - jump.jump.depth ? jump.jump : this;
    child.depth = this.depth + 1;
    child.key = key;
    return child;
  }

  /** Whether `other` is this position or lies below it. */
  @inline
  contains(other: TreePath): bool {
    return other.ancestorAt(this.depth) === this;
  }

  commonAncestor(other: TreePath): TreePath {
    let left = this.ancestorAt(other.depth);
    let right = other.ancestorAt(this.depth);
    while (left !== right) {
      const canJump = left.jump !== right.jump;
      left = canJump ? left.jump : left.parent;
      right = canJump ? right.jump : right.parent;
    }
    return left;
  }

  /** This position itself if it lies no deeper than `depth`. */
  ancestorAt(depth: i32): TreePath {
    let path: TreePath = this;
    while (path.depth > depth) path = path.jump.depth >= depth ? path.jump : path.parent;
    return path;
  }
}
