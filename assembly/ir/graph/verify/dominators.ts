// The dominator tree of any control-flow graph, irreducible ones too, by the simple method of Lengauer and Tarjan, "A
// Fast Algorithm for Finding Dominators in a Flowgraph" (1979).

import { allocate } from "../../../support/arena";
import { TreePath } from "../../../support/tree-path";
import { Slice, Vector } from "../../../support/vector";
import { Block } from "./blocks";

@unmanaged
class Vertex {
  block: Block;
  /** In the depth-first tree. The root is its own parent. */
  parent: Vertex;
  visitedSuccessors: i32;
  /** The preorder number of the semidominator; at first, the vertex's own. */
  semidominator: i32;
  dominator: Vertex;
  /** In the forest of finished vertices: one above this, and the one of least semidominator on the way there. */
  ancestor: Vertex | null;
  best: Vertex;
  /** A list of the vertices that this one semidominates. */
  firstWaiting: Vertex | null;
  nextWaiting: Vertex | null;
}

/** Each block's place in the tree, by its number. Every block is reachable from the first. */
export function findDominators(blocks: Vector<Block>): Slice<TreePath> {
  const vertices = Slice.create<Vertex | null>(blocks.length);
  const preorder = search(blocks[0], vertices);
  const trail = Vector.create<Vertex>();
  for (let i = preorder.length - 1; i > 0; i--) finish(preorder[i], vertices, preorder, trail);

  const paths = Slice.create<TreePath>(blocks.length);
  paths[0] = TreePath.root();
  for (let i = 1; i < preorder.length; i++) {
    const vertex = preorder[i];
    if (vertex.dominator !== preorder[vertex.semidominator]) vertex.dominator = vertex.dominator.dominator;
    paths[vertex.block.number] = paths[vertex.dominator.block.number].addChild();
  }
  return paths;
}

/** Fills `vertices`, and lists them in depth-first preorder. */
function search(start: Block, vertices: Slice<Vertex | null>): Vector<Vertex> {
  const preorder = Vector.create<Vertex>(vertices.length);
  let vertex = discover(start, null, vertices, preorder);
  while (preorder.length < vertices.length) {
    const successors = vertex.block.successors;
    if (vertex.visitedSuccessors === successors.length) {
      vertex = vertex.parent;
      continue;
    }
    const successor = successors[vertex.visitedSuccessors++]!;
    if (!vertices[successor.number]) vertex = discover(successor, vertex, vertices, preorder);
  }
  return preorder;
}

function discover(
  block: Block,
  parent: Vertex | null,
  vertices: Slice<Vertex | null>,
  preorder: Vector<Vertex>,
): Vertex {
  const vertex = allocate<Vertex>();
  vertex.block = block;
  vertex.parent = parent ? parent : vertex;
  vertex.semidominator = preorder.length;
  vertex.best = vertex;
  vertices[block.number] = vertex;
  preorder.push(vertex);
  return vertex;
}

/** Finds the vertex's semidominator, and for those that wait at its parent, the dominator or one that shares it. */
function finish(vertex: Vertex, vertices: Slice<Vertex | null>, preorder: Vector<Vertex>, trail: Vector<Vertex>): void {
  const predecessors = vertex.block.predecessors;
  for (let i = 0; i < predecessors.length; i++) {
    const best = bestAbove(vertices[predecessors[i].number]!, trail);
    vertex.semidominator = min(vertex.semidominator, best.semidominator);
  }
  const semidominator = preorder[vertex.semidominator];
  vertex.nextWaiting = semidominator.firstWaiting;
  semidominator.firstWaiting = vertex;

  const parent = vertex.parent;
  vertex.ancestor = parent;
  let waiting = parent.firstWaiting;
  while (waiting) {
    const best = bestAbove(waiting, trail);
    waiting.dominator = best.semidominator < waiting.semidominator ? best : parent;
    waiting = waiting.nextWaiting;
  }
  parent.firstWaiting = null;
}

/** The vertex of least semidominator from this one up to its root in the forest, exclusive. Shortens that path. */
function bestAbove(vertex: Vertex, trail: Vector<Vertex>): Vertex {
  for (let step = vertex; step.ancestor && step.ancestor!.ancestor; step = step.ancestor!) trail.push(step);
  while (trail.length > 0) {
    const step = trail.pop();
    const ancestor = step.ancestor!;
    if (ancestor.best.semidominator < step.best.semidominator) step.best = ancestor.best;
    step.ancestor = ancestor.ancestor;
  }
  return vertex.best;
}
