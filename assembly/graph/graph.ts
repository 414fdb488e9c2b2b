// The sea of nodes of one function. Ids are topological: every edge points to a lower id, but for the back edges of
// loops and their phis. So passes run forwards, and the order of ids within a block is a valid schedule.

import { allocate } from "../support/arena";
import { Vector } from "../support/vector";
import { Node, Origin } from "./node";
import { Op } from "./operator";
import { Signature, Type } from "./type";

@unmanaged
export class Graph {
  /** Indexed by id: the start comes first, and the end last. */
  nodes: Vector<Node>;
  /** Given to the nodes that are added. */
  origin: Origin;
  /** The size of the part of the frame that `FrameAddress` nodes point into. */
  frameBytes: i32;
  signature: Signature;

  static create(signature: Signature, expectedNodes: i32): Graph {
    const graph = allocate<Graph>();
    graph.nodes = Vector.create<Node>(expectedNodes);
    graph.signature = signature;
    return graph;
  }

  get start(): Node {
    return this.nodes[0];
  }

  get end(): Node {
    return this.nodes.last;
  }

  /** Appends a node whose edges the caller then sets. */
  add(op: Op, type: Type, inputCount: i32): Node {
    const node = Node.create(op, type, inputCount);
    node.id = this.nodes.length;
    node.origin = this.origin;
    this.nodes.push(node);
    return node;
  }
}
