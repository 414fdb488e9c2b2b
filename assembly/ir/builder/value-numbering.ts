// Finds the node that already computes a value. A node is shared only where its own block dominates: sharing it
// between the arms of a branch would run it on paths that never needed it.

import { allocate, allocateScaffolding } from "../../support/arena";
import { TreePath } from "../../support/tree-path";
import { Slice } from "../../support/vector";
import { Graph } from "../graph/graph";
import { Node } from "../graph/node";
import { Op } from "../graph/operator";
import { Type } from "../graph/type";

const FEWEST_BUCKETS: i32 = 16;

@unmanaged
class Entry {
  node: Node;
  next: Entry | null;
  scope: TreePath;
  stretch: i32;
}

/** @inline Cheaper to compute again than to keep in a register across a call or a branch. */
function isCheap(op: Op, second: Node | null): bool {
  return second
    ? op === Op.Compare || (op === Op.Add && second.isConstant)
    : op === Op.Wrap || op === Op.ZeroExtend32 || op === Op.SmallReference || op === Op.InstanceAddress;
}

/** @inline */
function mix(hash: u32, value: u32): u32 {
  return (rotl<u32>(hash, 13) ^ value) * 0x9e37_79b1;
}

@unmanaged
export class ValueNumbering {
  private graph: Graph;
  private buckets: Slice<Entry | null>;
  private shift: u32;
  /** The head of the block being built, and its place in the dominator tree. */
  control: Node;
  scope: TreePath;
  /** Counts runs of code without a call or a branch. */
  private stretch: i32;

  static create(graph: Graph, expectedNodes: i32): ValueNumbering {
    const numbering = allocate<ValueNumbering>();
    numbering.graph = graph;
    numbering.shift = clz<u32>(max(expectedNodes / 2, FEWEST_BUCKETS) - 1);
    numbering.buckets = Slice.create<Entry | null>(1 << (32 - numbering.shift));
    return numbering;
  }

  @inline
  beginStretch(): void {
    this.stretch++;
  }

  unplaced(op: Op, type: Type, bits: i64): Node {
    const bucket = mix(mix(type, (bits >>> 32) as u32), bits as u32) >> this.shift;
    let entry = this.buckets[bucket];
    while (entry) {
      const node = entry.node;
      if (node.immediate === bits && node.op === op && node.type === type) return node;
      entry = entry.next;
    }
    const node = this.graph.add(op, type, 0);
    node.immediate = bits;
    this.addEntry(bucket).node = node;
    return node;
  }

  /** The floating node with these details and these up to three inputs. */
  floating(op: Op, type: Type, variant: i32, immediate: i64, a: Node | null, b: Node | null, c: Node | null): Node {
    let hash = mix((op << 8) | variant, immediate as u32);
    if (a) hash = mix(hash, a.id);
    if (b) hash = mix(hash, b.id);
    if (c) hash = mix(hash, c.id);
    const bucket = hash >> this.shift;
    let entry = this.buckets[bucket];
    while (entry) {
      const node = entry.node;
      const sameOperation = node.op === op && node.type === type && node.variant === variant;
      if (sameOperation && node.immediate === immediate && hasInputs(node, a, b, c)) {
        if (isCheap(op, b) ? entry.stretch === this.stretch : entry.scope.contains(this.scope)) return node;
        break;
      }
      entry = entry.next;
    }

    const node = this.graph.add(op, type, c ? 3 : b ? 2 : a ? 1 : 0);
    node.variant = variant as u8;
    node.immediate = immediate;
    node.control = this.control;
    if (a) node.setInput(0, a);
    if (b) node.setInput(1, b);
    if (c) node.setInput(2, c);
    // An equal node that was out of reach gives up its entry, which keeps the chains short.
    const place = entry ? entry : this.addEntry(bucket);
    place.node = node;
    place.scope = this.scope;
    place.stretch = this.stretch;
    return node;
  }

  @inline
  private addEntry(bucket: i32): Entry {
    const entry = allocateScaffolding<Entry>();
    entry.next = this.buckets[bucket];
    this.buckets[bucket] = entry;
    return entry;
  }
}

/** @inline A load from an object has a third input only if its offset varies. */
function hasInputs(node: Node, a: Node | null, b: Node | null, c: Node | null): bool {
  if ((node.inputCount === 3) !== (c !== null)) return false;
  return (!a || node.input(0) === a) && (!b || node.input(1) === b) && (!c || node.input(2) === c);
}
