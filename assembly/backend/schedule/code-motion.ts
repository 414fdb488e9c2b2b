// Global code motion. A floating node stays where the front end computed it, unless a move pays for the register that
// it costs: out of a loop that does not change it, or down to the cold code or the one branch that needs it. Within a
// block, nodes keep the order of their ids.

import { Block } from "../../ir/flow/block";
import { Node } from "../../ir/graph/node";
import { BARRIER, BLOCK_END, BLOCK_HEAD, FLOATING, ON_OBJECT, Op, UNPLACED } from "../../ir/graph/operator";
import { Slice } from "../../support/vector";
import { Schedule } from "./schedule";

/** A node sinks to a block that runs at most this share as often. A higher one lengthens more lives of inputs. */
const SINKING_SHARE: f32 = 1.0 / 4;

export function hoistInvariants(schedule: Schedule): void {
  const nodes = schedule.graph.nodes;
  const blockOf = schedule.blockOf;
  for (let id = 0; id < nodes.length; id++) {
    const node = nodes[id];
    if (!node.is(FLOATING) || blockOf[id].loop.depth === 0 || isFolded(node) || node.is(ON_OBJECT)) continue;
    let best = blockOf[id];
    // Across a call the value would be reloaded, which is no cheaper than computing it.
    for (let loop = best.loop; loop.depth > 0 && !loop.hasCalls && !loop.hasSideEntries; loop = loop.parent!) {
      if (lastInputIndex(node, blockOf) >= loop.header.index) break;
      if (loop.preheader.frequency < best.frequency) best = loop.preheader;
    }
    if (best !== blockOf[id]) hoist(node, best, blockOf);
  }
}

/** A folded input does not leave the loop for its own sake, but comes along. */
function hoist(node: Node, target: Block, blockOf: Slice<Block>): void {
  blockOf[node.id] = target;
  for (let i = 0; i < node.inputCount; i++) {
    const input = node.input(i);
    if (isFolded(input) && blockOf[input.id].index > target.index) blockOf[input.id] = target;
  }
}

/** Whether the node usually becomes part of its user's instruction. */
function isFolded(node: Node): bool {
  const isAddress = node.op === Op.FrameAddress || node.op === Op.InstanceAddress;
  return isAddress || node.op === Op.Compare || (node.op === Op.Add && node.right.isConstant);
}

function lastInputIndex(node: Node, blockOf: Slice<Block>, takesFolded: bool = true): i32 {
  let last = 0;
  for (let i = 0; i < node.inputCount; i++) {
    const input = node.input(i);
    if (takesFolded && isFolded(input)) last = max(last, lastInputIndex(input, blockOf, false));
    else if (!input.is(UNPLACED)) last = max(last, blockOf[input.id].index);
  }
  return last;
}

export function sinkIntoColdCode(schedule: Schedule): void {
  const nodes = schedule.graph.nodes;
  const blockOf = schedule.blockOf;
  // By node id: the block that dominates all uses so far.
  const latest = Slice.create<Block | null>(nodes.length);
  const blocks = schedule.blocks;
  for (let i = 1; i < blocks.length; i++) {
    if (blocks[i].isLoopHeader) pinBackValues(schedule, blocks[i], latest);
  }
  for (let id = nodes.length - 2; id > 0; id--) {
    const node = nodes[id];
    if (node.is(FLOATING) && shouldSink(node, blockOf[id], latest[id]!)) blockOf[id] = latest[id]!;
    for (let i = 0; i < node.inputCount; i++) {
      const input = node.input(i);
      if (!input.is(FLOATING) || latest[input.id] === blockOf[input.id]) continue;
      const use = node.op === Op.Phi ? blockOf[id].predecessors[i] : blockOf[id];
      const others = latest[input.id];
      latest[input.id] = !others || others === use ? use : blockOf[others.dominance.commonAncestor(use.dominance).key];
    }
  }
}

/** The sweep meets the inputs on a back edge before their phi, so those stay where they are. */
function pinBackValues(schedule: Schedule, header: Block, latest: Slice<Block | null>): void {
  const nodes = schedule.graph.nodes;
  for (let id = header.head.id + 1; nodes[id].op === Op.Phi || nodes[id].op === Op.EffectPhi; id++) {
    const value = nodes[id].right;
    latest[value.id] = schedule.blockOf[value.id];
  }
}

/** @inline */
function shouldSink(node: Node, home: Block, latest: Block): bool {
  if (latest === home || !latest.loop.contains(home)) return false;
  if (node.op === Op.Compare && node.useCount === 1) return latest.loop === home.loop;
  return latest.isCold ? !home.isCold : latest.loop === home.loop && latest.frequency <= home.frequency * SINKING_SHARE;
}

/** Lists the nodes of each block, and numbers the epochs. */
export function orderNodes(schedule: Schedule): void {
  const nodes = schedule.graph.nodes;
  const previous = Slice.create<Node | null>(nodes.length);
  const epochs = Slice.create<i32>(nodes.length);
  // By block index. An epoch is named after the head or barrier that begins it.
  const current = Slice.create<i32>(schedule.blocks.length);
  for (let i = 0; i < current.length; i++) current[i] = schedule.blocks[i].head.id;
  for (let id = 1; id < nodes.length - 1; id++) {
    const node = nodes[id];
    const op = node.op;
    if (op === Op.EffectPhi || op === Op.KeepAlive || node.is(BLOCK_HEAD | UNPLACED)) continue;
    const block = schedule.blockOf[id];
    epochs[id] = current[block.index];
    if (op === Op.Phi) {
      previous[id] = block.lastPhi;
      block.lastPhi = node;
    } else if (!node.is(BLOCK_END)) {
      previous[id] = block.lastNode;
      block.lastNode = node;
      if (node.is(BARRIER)) current[block.index] = id;
    }
  }
  schedule.previous = previous;
  schedule.epochs = epochs;
}
