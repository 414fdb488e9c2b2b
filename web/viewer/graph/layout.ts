// Places a graph's blocks as boxes, inside the boxes of their loops. Dagre does the work.

import { Graph, layout } from "@dagrejs/dagre";
import type { NodeRecord } from "../../../host/explain/record.js";
import { type Block, type Loop, loopsAround } from "../flow.js";
import type { Stage } from "../stage.js";
import { count, iterationName } from "../words.js";

export const LETTER_WIDTH = 7.25;
export const LINE_HEIGHT = 17;
export const TITLE_HEIGHT = 21;
/** Room for effect edges on the left of a block's lines, and for value edges on the right. */
export const LEFT_GUTTER = 20;
export const RIGHT_GUTTER = 34;
export const MOST_LETTERS = 46;
const TIGHT_LOOP_WIDTH = 20;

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
}

export interface Route {
  from: Box;
  to: Box;
  /** In the direction of control. */
  points: Point[];
  kind: "forward" | "back" | "exit";
  /** The blocks that it passes through, which have nothing but their heads. */
  passes: Block[];
}

export interface Placement {
  width: number;
  height: number;
  boxes: Box[];
  /** Outer ones first. */
  loops: (Rectangle & { loop: Loop })[];
  routes: Route[];
  /** For every block. One that a route passes through has the box that it comes from. */
  boxOf: Map<Block, Box>;
}

/** By the keys of heads. */
export interface Folds {
  loops: Set<number>;
  blocks: Set<number>;
}

export function place(stage: Stage, folds: Folds): Placement {
  const { blocks, loops } = stage.flow;
  const boxOf = new Map<Block, Box>();
  for (const block of blocks) {
    const folded = loopsAround(block).findLast((loop) => folds.loops.has(loop.header.head.key));
    const owner = folded?.header ?? (isPassage(block) ? block.predecessors[0] : undefined);
    boxOf.set(block, (owner && boxOf.get(owner)) ?? newBox(stage, block, folded, folds));
  }
  const boxes = [...new Set(boxOf.values())];
  const openLoops = loops.filter((loop) => !boxOf.get(loop.header)?.foldedLoop);
  const routes = findRoutes(blocks, boxOf);

  const graph = new Graph({ compound: true, multigraph: true });
  graph.setGraph({ nodesep: 22, ranksep: openLoops.length > 0 ? 44 : 36, edgesep: 12, marginx: 24, marginy: 24 });
  const nameOf = (loop: Loop): string => `loop ${loop.header.index}`;
  for (const loop of openLoops) {
    graph.setNode(nameOf(loop), {});
    if (loop.parent) graph.setParent(nameOf(loop), nameOf(loop.parent));
  }
  const isTight = ({ from, to }: Route): boolean => from === to;
  const repeating = new Set(routes.filter(isTight).map(({ from }) => from));
  for (const box of boxes) {
    const { block, foldedLoop, height } = box;
    const width = box.width + (repeating.has(box) ? TIGHT_LOOP_WIDTH : 0);
    const loop = foldedLoop ? foldedLoop.parent : block.loop;
    graph.setNode(`${block.index}`, { width, height });
    if (loop) graph.setParent(`${block.index}`, nameOf(loop));
  }
  const edgeOf = ({ from, to }: Route, i: number): { v: string; w: string; name: string } => ({
    v: `${Math.min(from.block.index, to.block.index)}`,
    w: `${Math.max(from.block.index, to.block.index)}`,
    name: `${i}`,
  });
  for (const [i, route] of routes.entries()) if (!isTight(route)) graph.setEdge(edgeOf(route, i), {});
  layout(graph);

  const rectangleOf = (name: string): Rectangle => {
    const { x, y, width, height } = graph.node(name);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  for (const box of boxes) {
    const { x, y, width } = rectangleOf(`${box.block.index}`);
    Object.assign(box, { x: x + width - box.width, y });
  }
  for (const [i, route] of routes.entries()) {
    const points = isTight(route) ? routeAround(route.from) : graph.edge(edgeOf(route, i)).points;
    route.points = route.from.block.index > route.to.block.index ? points.toReversed() : points;
  }
  const { width, height } = graph.graph();
  return {
    width,
    height,
    boxes,
    routes,
    boxOf,
    loops: openLoops.map((loop) => ({ ...rectangleOf(nameOf(loop)), loop })),
  };
}

/** For a block that is its own successor: dagre misplaces such an edge inside a loop's box. */
function routeAround({ x, y, height }: Box): Point[] {
  const [left, top, bottom] = [x - TIGHT_LOOP_WIDTH, y + TITLE_HEIGHT / 2, y + height - LINE_HEIGHT / 2];
  const rounding = Math.min(LINE_HEIGHT, (bottom - top) / 2);
  const side = [bottom, bottom - rounding, top + rounding, top].map((y) => ({ x: left, y }));
  return [{ x, y: bottom }, ...side, { x, y: top }];
}

/** Half of all blocks only keep an edge from being critical. They are drawn as that edge. */
function isPassage({ nodes, head, predecessors, successors }: Block): boolean {
  return nodes.length === 1 && head.op !== "loop_exit" && predecessors.length === 1 && successors.length === 1;
}

function newBox(stage: Stage, block: Block, foldedLoop: Loop | undefined, folds: Folds): Box {
  const { head } = block;
  const isFolded = foldedLoop !== undefined || folds.blocks.has(head.key);
  const hidden = foldedLoop ? count(foldedLoop.blocks.length, "block") : count(block.nodes.length - 1, "node");
  const words = [`b${block.index}`, head.op, head.op === "case" && head.details];
  const iterations = new Set(block.nodes.flatMap(({ iteration }) => (iteration ? iterationName(iteration) : [])));
  for (const name of iterations) words.push(head.iteration ? `· ${name}` : `· with ${name} code`);
  if (isFolded) words.push(`· ${hidden}`);
  const title = words.filter(Boolean).join(" ");
  const nodes = isFolded ? [] : block.nodes.slice(1);
  const letters = nodes.reduce((most, node) => Math.max(most, stage.textOf(node).length), title.length);
  const width = Math.min(letters, MOST_LETTERS) * LETTER_WIDTH + LEFT_GUTTER + (nodes.length > 0 ? RIGHT_GUTTER : 12);
  const height = TITLE_HEIGHT + (nodes.length > 0 ? nodes.length * LINE_HEIGHT + 6 : 0);
  return { block, foldedLoop, title, nodes, x: 0, y: 0, width, height };
}

/** The cases of a switch that go to one place share a route. */
function findRoutes(blocks: readonly Block[], boxOf: Map<Block, Box>): Route[] {
  const routes = new Map<string, Route>();
  for (const block of blocks) {
    const to = boxOf.get(block) as Box;
    if (to.block !== block && isPassage(block)) continue;
    for (const predecessor of block.predecessors) {
      const from = boxOf.get(predecessor) as Box;
      if (from === to && (to.foldedLoop || to.block !== block)) continue;
      const passes: Block[] = [];
      for (
        let passed = predecessor;
        passed !== from.block && isPassage(passed);
        passed = passed.predecessors[0] as Block
      ) {
        passes.unshift(passed);
      }
      const leaves = from.block.loop !== undefined && !loopsAround(block).includes(from.block.loop);
      const kind = block.index <= predecessor.index ? "back" : leaves ? "exit" : "forward";
      const name = `${from.block.index} ${to.block.index}`;
      const route = routes.get(name) ?? { from, to, points: [], kind, passes: [] };
      route.passes.push(...passes);
      routes.set(name, route);
    }
  }
  return [...routes.values()];
}
