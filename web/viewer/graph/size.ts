// Which graphs are drawn. The layout takes time with the blocks, and each level of loops adds rows between them all.

import { loopsAround } from "../flow.js";
import type { Stage } from "../stage.js";
import { count } from "../words.js";

const MOST_NODES = 8000;
const MOST_BLOCKS = 1500;
const MOST_BLOCK_LEVELS = 4000;

/** What it has too much of, if anything. */
export function whyNotDrawn(stage: Stage): string | undefined {
  if (stage.nodes.length > MOST_NODES) return count(stage.nodes.length, "node");
  const { blocks, loops } = stage.flow;
  if (blocks.length > MOST_BLOCKS) return count(blocks.length, "block");
  const depth = Math.max(0, ...loops.map((loop) => loopsAround(loop.header).length));
  return blocks.length * (depth + 1) > MOST_BLOCK_LEVELS
    ? `${count(blocks.length, "block")} in loops ${depth} deep`
    : undefined;
}
