// Marks the ways out of a loop: control, the effect, and each value from inside pass a node of their own there. So all
// that a copy of the loop has to merge with is in one place. Exits times assignments can be quadratic, so past a budget
// a loop loses its markers. So does one that no pass would copy, which spares most functions the passes that look at them.

import { allocate } from "../../support/arena";
import { TreePath } from "../../support/tree-path";
import { Slice, Vector } from "../../support/vector";
import { Graph } from "../graph/graph";
import { Node } from "../graph/node";
import { BLOCK_END, BLOCK_HEAD, Op } from "../graph/operator";
import { Type } from "../graph/type";
import { Edge } from "./edge";
import { Locals } from "./locals";

/** Far more than a loop that is small enough to copy needs. */
const MOST_MARKERS: i32 = 256;
/** Likewise, with room for markers and dead code. */
const MOST_NODES: i32 = 400;

@unmanaged
export class MarkedLoop {
  private header: Node;
  /** That of the block in front of the loop. */
  private entryScope: TreePath;
  private assigned: Slice<i32>;
  private markers: Vector<Node>;

  static create(header: Node, entryScope: TreePath, assigned: Slice<i32>): MarkedLoop {
    const loop = allocate<MarkedLoop>();
    header.variant = 1;
    loop.header = header;
    loop.entryScope = entryScope;
    loop.assigned = assigned;
    loop.markers = Vector.create<Node>();
    return loop;
  }

  /** Leads an edge out of the loop. `locals` is null if none lives on. */
  markExit(graph: Graph, edge: Edge, locals: Locals | null): void {
    if (!this.header.isMarkedLoop) return;
    if (this.markers.length + this.assigned.length > MOST_MARKERS) {
      this.unmark();
      return;
    }
    const exit = this.addMarker(graph, Op.LoopExit, edge.control, null);
    edge.control = exit;
    edge.effect = this.addMarker(graph, Op.ExitEffect, edge.effect, exit);
    // Value numbering must not reach back in.
    edge.scope = this.entryScope.addChild();
    for (let i = 0; locals !== null && i < this.assigned.length; i++) {
      locals.set(this.assigned[i], this.markValue(graph, locals.get(this.assigned[i]), exit));
    }
    const values = edge.values;
    for (let i = 0; values !== null && i < values.length; i++) values[i] = this.markValue(graph, values[i], exit);
  }

  /** Called at the back edge. Only a small loop is copied, and only if its calls lead to traps. */
  close(graph: Graph): void {
    if (graph.nodes.length - this.header.id > MOST_NODES || this.callsAndGoesOn(graph)) this.unmark();
  }

  unmark(): void {
    this.header.variant = 0;
    while (this.markers.length > 0) {
      const marker = this.markers.pop();
      marker.replaceWith(marker.left);
    }
  }

  private callsAndGoesOn(graph: Graph): bool {
    let hasCalled: bool = false;
    for (let id = this.header.id; id < graph.nodes.length; id++) {
      const node = graph.nodes[id];
      if (hasCalled && node.op !== Op.Trap && node.is(BLOCK_HEAD | BLOCK_END)) return true;
      hasCalled = node.isCall || (hasCalled && node.op !== Op.Trap);
    }
    return hasCalled;
  }

  private markValue(graph: Graph, value: Node, exit: Node): Node {
    return value.id < this.header.id || value.isConstant ? value : this.addMarker(graph, Op.ExitValue, value, exit);
  }

  private addMarker(graph: Graph, op: Op, input: Node, exit: Node | null): Node {
    const marker = graph.add(op, op === Op.ExitValue ? input.type : Type.None, 1);
    marker.setInput(0, input);
    marker.control = exit;
    this.markers.push(marker);
    return marker;
  }
}
