// Which graphs are drawn. The layout takes time with the blocks and with how far edges reach past others, and each
// level of loops multiplies its rows.

import { loopsAround } from "../flow.js";
import type { Stage } from "../stage.js";
import { count } from "../words.js";

const MOST_NODES = 8000;
const MOST_BLOCKS = 1500;
const MOST_LOOP_DEPTH = 12;
/** The rows that all edges cross, each of which the layout gives a point of its own. */
const MOST_CROSSED_ROWS = 60_000;

/** What it has too much of, if anything. */
export function whyNotDrawn(stage: Stage): string | undefined {
  if (stage.nodes.length > MOST_NODES) return count(stage.nodes.length, "node");
  const { blocks, loops } = stage.flow;
  if (blocks.length > MOST_BLOCKS) return count(blocks.length, "block");
  const depth = Math.max(0, ...loops.map((loop) => loopsAround(loop.header).length));
  if (depth > MOST_LOOP_DEPTH) return `loops ${depth} deep`;
  const rows: number[] = [];
  for (const { predecessors } of blocks)
    rows.push(1 + Math.max(0, ...predecessors.map(({ index }) => rows[index] ?? 0)));
  let crossed = 0;
  for (const { index, predecessors } of blocks) {
    for (const from of predecessors) crossed += Math.abs((rows[index] as number) - (rows[from.index] as number));
  }
  return crossed * (2 * depth + 1) > MOST_CROSSED_ROWS ? `${count(blocks.length, "block")} with long edges` : undefined;
}
