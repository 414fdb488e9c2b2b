// Gives each node a key that it keeps through all passes, although ids are renumbered and graphs are copied. A record
// never moves, so within one graph its address says which node it is. A copy takes over its original's key, unless it
// belongs to a peeled or unrolled iteration.

import { Graph } from "../../ir/graph/graph";
import { Node, Origin } from "../../ir/graph/node";
import { BLOCK_HEAD, Op, UNPLACED } from "../../ir/graph/operator";
import { Descent } from "../../optimize/lineage";

export const NO_KEY: i32 = -1;

export class Identity {
  /** The key of the node that this repeats, and in which iteration. */
  original: i32 = NO_KEY;
  iteration: i32 = 0;

  constructor(
    readonly key: i32,
    readonly origin: Origin,
  ) {}
}

export class Identities {
  private readonly known: Map<Node, Identity> = new Map<Node, Identity>();
  /** For the nodes that the builder makes of its own accord: see `roleOf`. */
  private readonly byRole: Map<string, Identity> = new Map<string, Identity>();
  private count: i32 = 0;

  of(node: Node): Identity {
    return this.known.get(node.resolved);
  }

  keyOf(node: Node): i32 {
    return this.of(node).key;
  }

  /** Names the nodes that a pass has added. `descents` are those of the copy that it made, if any. */
  update(graph: Graph, descents: Descent[]): void {
    const parents = this.findParents(descents);
    const taken = new Set<i32>();
    for (let id = 0; id < graph.nodes.length; id++) {
      const node = graph.nodes[id];
      if (node.op === Op.Identity || this.known.has(node)) continue;
      const role = this.roleOf(node);
      const descent = parents.has(node) ? parents.get(node) : null;
      let identity = this.byRole.has(role) ? this.byRole.get(role) : null;
      if (!identity && descent && descent.iteration === 0 && isAlike(descent)) identity = this.of(descent.original);
      if (!identity || taken.has(identity.key)) identity = this.create(node, descent);
      taken.add(identity.key);
      this.known.set(node, identity);
      if (role !== "") this.byRole.set(role, identity);
    }
  }

  /** For each copy, the first original that is like it, or else the one that it was made for. */
  private findParents(descents: Descent[]): Map<Node, Descent> {
    const parents = new Map<Node, Descent>();
    for (let i = 0; i < descents.length; i++) {
      const descent = descents[i];
      const copy = descent.copy;
      if (!parents.has(copy) || (isAlike(descent) && !isAlike(parents.get(copy)))) parents.set(copy, descent);
    }
    return parents;
  }

  private create(node: Node, descent: Descent | null): Identity {
    if (!descent || node.is(UNPLACED)) return new Identity(this.count++, node.origin);
    const original = this.of(descent.original);
    const identity = new Identity(this.count++, original.origin);
    const isRepetition = descent.iteration !== 0;
    identity.iteration = isRepetition ? descent.iteration : original.iteration;
    if (isAlike(descent)) identity.original = isRepetition ? original.key : original.original;
    return identity;
  }

  /** Says what a node is for, if the graph can have only one such. Else empty. */
  private roleOf(node: Node): string {
    switch (node.op) {
      case Op.Start:
      case Op.End:
      case Op.Constant:
      case Op.MemoryBase:
      case Op.Parameter:
        return `${node.op} ${node.type} ${node.immediate}`;
      case Op.IfTrue:
      case Op.IfFalse:
      case Op.Case:
      case Op.Projection:
      case Op.EffectPhi:
      case Op.KeepAlive: {
        const anchor = node.is(BLOCK_HEAD) || node.op === Op.Projection ? node.left : node.control!;
        return `${node.op} ${node.immediate} of ${this.keyOf(anchor)}`;
      }
      default:
        return "";
    }
  }
}

function isAlike(descent: Descent): bool {
  return descent.copy.op === descent.original.op && descent.copy.type === descent.original.type;
}
