// Orders blocks by measured frequencies, after Pettis and Hansen: the heaviest edges come first, and each that can joins
// two chains of blocks, and so falls through. That rotates loops too, since the lightest edge of a cycle is left over.

import { allocate } from "../../support/arena";
import { Slice, Vector } from "../../support/vector";
import { MachineBlock, MachineCode } from "./code";

/** A jump that falls through is gone, while a branch is then only not taken. */
const JUMP_WEIGHT: f32 = 1.25;
/** A chain that runs less often than this share of its loop's header goes behind those that run more. */
const RARE_SHARE: f32 = 1.0 / 64;

const enum Section {
  Usual,
  Rare,
  Cold,
}

@unmanaged
export class Chains {
  private code: MachineCode;
  private destinations: Slice<MachineBlock>;
  // By block index.
  private next: Slice<MachineBlock | null>;
  private hasPrevious: Slice<bool>;
  /** For the first and the last block of a chain: the index of the other. */
  private otherEnds: Slice<i32>;
  /** The bits of an edge's weight, and below them its source and outcome, inverted so that the earlier of equals wins. */
  private edges: Vector<u64>;

  /** For `destinations`, see `Layout`. */
  static create(code: MachineCode, destinations: Slice<MachineBlock>): Chains {
    const count = code.blocks.length;
    const chains = allocate<Chains>();
    chains.code = code;
    chains.destinations = destinations;
    chains.next = Slice.create<MachineBlock | null>(count);
    chains.hasPrevious = Slice.create<bool>(count);
    chains.otherEnds = Slice.create<i32>(count);
    chains.edges = Vector.create<u64>(2 * count);
    for (let i = 0; i < count; i++) chains.otherEnds[i] = i;
    return chains;
  }

  /** Offers the edge to a block's first or second successor as one that may fall through. */
  offer(source: MachineBlock, outcome: i32): void {
    const flow = source.flow;
    const target = this.destinations[flow.successors[outcome].index].flow;
    if (flow.isCold !== target.isCold && flow.index !== 0) return;
    const weight = flow.end ? flow.successors[outcome].frequency : flow.frequency * JUMP_WEIGHT;
    this.edges.push(((reinterpret<u32>(weight) as u64) << 32) | (~(2 * flow.index + outcome) as u32 as u64));
  }

  /** Appends all blocks that are their own destination. */
  arrange(order: Vector<MachineBlock>): void {
    const blocks = this.code.blocks;
    const edges = new StaticArray<u64>(this.edges.length);
    for (let i = 0; i < edges.length; i++) edges[i] = this.edges[i];
    edges.sort();
    for (let i = edges.length - 1; i >= 0; i--) {
      const edge = ~(edges[i] as i32);
      this.join(edge >> 1, this.destinations[blocks[edge >> 1].flow.successors[edge & 1].index]);
    }
    for (let section = Section.Usual; section <= Section.Cold; section++) {
      for (let i = 0; i < blocks.length; i++) {
        if (this.hasPrevious[i] || this.destinations[i] !== blocks[i] || this.sectionOf(blocks[i]) !== section)
          continue;
        for (let block: MachineBlock | null = blocks[i]; block !== null; block = this.next[block.flow.index])
          order.push(block);
      }
    }
  }

  private join(source: i32, target: MachineBlock): void {
    const index = target.flow.index;
    const otherEnds = this.otherEnds;
    if (this.next[source] !== null || this.hasPrevious[index] || otherEnds[source] === index) return;
    this.next[source] = target;
    this.hasPrevious[index] = true;
    const first = otherEnds[source];
    const last = otherEnds[index];
    otherEnds[first] = last;
    otherEnds[last] = first;
  }

  private sectionOf(first: MachineBlock): Section {
    if (first.flow.isCold) return Section.Cold;
    for (let block: MachineBlock | null = first; block !== null; block = this.next[block.flow.index]) {
      if (block.flow.frequency >= block.flow.loop.header.frequency * RARE_SHARE) return Section.Usual;
    }
    return Section.Rare;
  }
}
