// The blocks and loops that lie in a pass's nodes.

import type { Key, NodeRecord } from "../../host/explain/record.js";

export interface Block {
  /** In the order of the heads, where only a back edge leads to an earlier one. */
  index: number;
  head: NodeRecord;
  /** The head comes first. */
  nodes: NodeRecord[];
  predecessors: Block[];
  successors: Block[];
  /** The innermost one. */
  loop?: Loop;
}

export interface Loop {
  header: Block;
  parent?: Loop;
  /** Those of inner loops too. */
  blocks: Block[];
}

export interface Flow {
  blocks: Block[];
  /** Outer loops come before those inside. */
  loops: Loop[];
  /** By the key of any node in one. */
  blockOf: Map<Key, Block>;
}

export function flowOf(nodes: readonly NodeRecord[]): Flow {
  const blocks: Block[] = nodes
    .filter((node) => node.block === node.key)
    .map((head, index) => ({ index, head, nodes: [head], predecessors: [], successors: [] }));
  const blockOf = new Map(blocks.map((block) => [block.head.key, block]));
  for (const node of nodes) {
    const block = node.block === undefined || node.block === node.key ? undefined : blockOf.get(node.block);
    if (!block) continue;
    block.nodes.push(node);
    blockOf.set(node.key, block);
  }
  for (const block of blocks) {
    block.predecessors = block.head.inputs.flatMap((input) => blockOf.get(input) ?? []);
    for (const predecessor of block.predecessors) predecessor.successors.push(block);
  }
  const headers = blocks.filter((block) => block.head.op === "loop");
  const loops = headers.reverse().map(gatherLoop).reverse();
  for (const block of blocks) for (const loop of loopsAround(block)) loop.blocks.push(block);
  return { blocks, loops, blockOf };
}

/** From the innermost out. */
export function loopsAround(block: Block): Loop[] {
  const loops: Loop[] = [];
  for (let loop = block.loop; loop; loop = loop.parent) loops.push(loop);
  return loops;
}

/** Walks back from the back edge. Inner loops have been gathered, and a side entry comes from before the header. */
function gatherLoop(header: Block): Loop {
  const loop: Loop = { header, blocks: [] };
  header.loop = loop;
  const waiting = header.predecessors.slice(1);
  for (let block = waiting.pop(); block; block = waiting.pop()) {
    const outermost = loopsAround(block).at(-1);
    if (block.index <= header.index || outermost === loop) continue;
    if (outermost) outermost.parent = loop;
    else block.loop = loop;
    for (const predecessor of (outermost?.header ?? block).predecessors) waiting.push(predecessor);
  }
  return loop;
}
