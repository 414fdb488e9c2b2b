// Which node of a copied graph stands for which of the original, kept only while a function is being explained.

import { Graph } from "../ir/graph/graph";
import { Node } from "../ir/graph/node";

/** Iterations of an unrolled loop count from 0, which is also for all that lies outside loops. */
export const PEELED: i32 = -1;

export class Descent {
  constructor(
    readonly original: Node,
    readonly copy: Node,
    readonly iteration: i32,
  ) {}
}

export class Lineage {
  static current: Lineage | null = null;

  /** A copy may be only a part of what its original has folded to. */
  descents: Descent[] = [];
  /** Of the loop whose body is being copied. */
  iteration: i32 = 0;
  private graph: Graph | null = null;
  private attributed: i32 = 0;

  /** The nodes that the copy has gained since the last call were made for `original`. */
  attribute(original: Node, graph: Graph): void {
    if (graph !== this.graph) this.attributed = 0;
    this.graph = graph;
    for (; this.attributed < graph.nodes.length; this.attributed++) this.pair(original, graph.nodes[this.attributed]);
  }

  pair(original: Node, copy: Node): void {
    this.descents.push(new Descent(original, copy, this.iteration));
  }
}
