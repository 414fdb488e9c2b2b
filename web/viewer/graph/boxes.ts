// What a picture is made of before it is placed: a box for each block or folded loop, and the routes between them.

import type { Key, NodeRecord } from "../../../host/explain/record.js";
import { type Block, type Loop, loopsAround } from "../flow.js";
import type { Stage } from "../stage.js";
import { clipped, count, iterationName } from "../words.js";

export const LETTER_WIDTH = 7.25;
export const LINE_HEIGHT = 17;
export const TITLE_HEIGHT = 21;
/** Room for effect edges on the left of a block's lines, and for value edges on the right. */
export const LEFT_GUTTER = 20;
export const RIGHT_GUTTER = 34;
export const MOST_LETTERS = 54;

/** In a picture of more boxes than this, a route past so many rows is far. */
const FEW_BOXES = 30;
const MOST_NEAR_ROWS = 4;
const MOST_OUTCOME_LETTERS = 12;
const BRANCH_OUTCOMES: Record<string, string> = { if_true: "T", if_false: "F" };

export interface Point {
  x: number;
  y: number;
}

/** From its top left corner. */
export interface Rectangle extends Point {
  width: number;
  height: number;
}

/** A block, or a folded loop under its header. */
export interface Box extends Rectangle {
  block: Block;
  foldedLoop?: Loop;
  title: string;
  /** Those that have a line. */
  nodes: NodeRecord[];
  /** Lines below the nodes, with a link for each way out. Empty if the one way is plain to see. */
  signposts: Route[][];
}

export interface Route {
  from: Box;
  to: Box;
  kind: "forward" | "back" | "exit";
  /** What a branch or switch must find to take it. */
  outcomes: string[];
  /** Far routes would make the picture wide and its layout slow. They have signposts, and are drawn when selected. */
  isFar: boolean;
  /** In the direction of control. Empty for a far one. */
  points: Point[];
}

/** By the keys of heads. */
export interface Folds {
  loops: Set<Key>;
  blocks: Set<Key>;
}

export interface Sketch {
  boxes: Box[];
  routes: Route[];
  /** For every block. One that a route passes through has the box that it comes from. */
  boxOf: Map<Block, Box>;
}

export function sketch(stage: Stage, folds: Folds): Sketch {
  const { blocks } = stage.flow;
  const boxOf = new Map<Block, Box>();
  for (const block of blocks) {
    const folded = loopsAround(block).findLast((loop) => folds.loops.has(loop.header.head.key));
    const owner = folded?.header ?? (isPassage(block) ? block.predecessors[0] : undefined);
    boxOf.set(block, (owner && boxOf.get(owner)) ?? newBox(block, folded, folds));
  }
  const boxes = [...new Set(boxOf.values())];
  const routes = findRoutes(blocks, boxOf);
  if (boxes.length > FEW_BOXES) markFarRoutes(routes);
  for (const box of boxes) {
    const ways = routes.filter(({ from }) => from === box);
    if (ways.length > 1 || ways[0]?.isFar) box.signposts = wrap(ways);
    measure(stage, box);
  }
  return { boxes, routes, boxOf };
}

export function signpostText({ outcomes, to, isFar }: Route): string {
  return `${clipped(outcomes.join(","), MOST_OUTCOME_LETTERS)}${isFar ? "⇢" : "→"}b${to.block.index}  `;
}

/** Half of all blocks only keep an edge from being critical. They are drawn as that edge. */
function isPassage({ nodes, head, predecessors, successors }: Block): boolean {
  return nodes.length === 1 && head.op !== "loop_exit" && predecessors.length === 1 && successors.length === 1;
}

function outcomeOf({ head }: Block): string[] {
  const outcome = head.op === "case" ? head.details : BRANCH_OUTCOMES[head.op];
  return outcome ? [outcome] : [];
}

function newBox(block: Block, foldedLoop: Loop | undefined, folds: Folds): Box {
  const { head } = block;
  const isFolded = foldedLoop !== undefined || folds.blocks.has(head.key);
  const hidden = foldedLoop ? count(foldedLoop.blocks.length, "block") : count(block.nodes.length - 1, "node");
  const words = [`b${block.index}`, head.op, head.op === "case" && head.details];
  if (head.op === "merge") words.push(`of ${block.predecessors.length}`);
  const iterations = new Set(block.nodes.flatMap(({ iteration }) => (iteration ? iterationName(iteration) : [])));
  for (const name of iterations) words.push(head.iteration ? `· ${name}` : `· with ${name} code`);
  if (isFolded) words.push(`· ${hidden}`);
  const title = words.filter(Boolean).join(" ");
  const nodes = isFolded ? [] : block.nodes.slice(1);
  return { block, foldedLoop, title, nodes, signposts: [], x: 0, y: 0, width: 0, height: 0 };
}

function measure(stage: Stage, box: Box): void {
  const lines = [...box.nodes.map((node) => stage.textOf(node)), ...box.signposts.map(lineOf)];
  const letters = lines.reduce((most, line) => Math.max(most, Math.min(line.length, MOST_LETTERS)), box.title.length);
  box.width = letters * LETTER_WIDTH + LEFT_GUTTER + (box.nodes.length > 0 ? RIGHT_GUTTER : 12);
  box.height = TITLE_HEIGHT + (lines.length > 0 ? lines.length * LINE_HEIGHT + 6 : 0);
}

function lineOf(routes: Route[]): string {
  return routes.map(signpostText).join("");
}

function wrap(routes: Route[]): Route[][] {
  const lines: Route[][] = [];
  for (const route of routes) {
    const last = lines.at(-1);
    if (last && lineOf([...last, route]).length <= MOST_LETTERS) last.push(route);
    else lines.push([route]);
  }
  return lines;
}

/** In the order of their targets. The cases of a switch that go to one place share a route. */
function findRoutes(blocks: readonly Block[], boxOf: Map<Block, Box>): Route[] {
  const routes = new Map<string, Route>();
  for (const block of blocks) {
    const to = boxOf.get(block) as Box;
    if (to.block !== block && isPassage(block)) continue;
    for (const predecessor of block.predecessors) {
      const from = boxOf.get(predecessor) as Box;
      if (from === to && (to.foldedLoop || to.block !== block)) continue;
      let first = block;
      for (
        let passed = predecessor;
        passed !== from.block && isPassage(passed);
        passed = passed.predecessors[0] as Block
      ) {
        first = passed;
      }
      const leaves = from.block.loop !== undefined && !loopsAround(block).includes(from.block.loop);
      const kind = block.index <= predecessor.index ? "back" : leaves ? "exit" : "forward";
      const name = `${from.block.index} ${to.block.index}`;
      const route = routes.get(name) ?? { from, to, kind, outcomes: [], isFar: false, points: [] };
      route.outcomes.push(...outcomeOf(first));
      routes.set(name, route);
    }
  }
  return [...routes.values()];
}

/** A box lies one row below its lowest predecessor, so each keeps a near route that leads to it. */
function markFarRoutes(routes: Route[]): void {
  const rows = new Map<Box, number>();
  const rowOf = (box: Box): number => rows.get(box) ?? 0;
  const descending = routes.filter(({ from, to }) => from.block.index < to.block.index);
  for (const { from, to } of descending) rows.set(to, Math.max(rowOf(to), rowOf(from) + 1));
  for (const route of descending) route.isFar = rowOf(route.to) - rowOf(route.from) > MOST_NEAR_ROWS;
}
