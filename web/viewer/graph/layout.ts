// Places the boxes of a graph inside those of their loops, and finds the routes' points. Dagre does the work.

import { Graph, layout } from "@dagrejs/dagre";
import type { Loop } from "../flow.js";
import type { Stage } from "../stage.js";
import {
  type Box,
  type Folds,
  LINE_HEIGHT,
  type Point,
  type Rectangle,
  type Route,
  type Sketch,
  sketch,
  TITLE_HEIGHT,
} from "./boxes.js";

const SPACING = { nodesep: 22, ranksep: 40, edgesep: 12, marginx: 24, marginy: 24 };
const TIGHT_LOOP_WIDTH = 20;

export interface Placement extends Sketch {
  width: number;
  height: number;
  /** Those that are not folded, outer ones first. */
  loops: (Rectangle & { loop: Loop })[];
}

export function place(stage: Stage, folds: Folds): Placement {
  const { boxes, routes, boxOf } = sketch(stage, folds);
  const loops = stage.flow.loops.filter((loop) => !boxOf.get(loop.header)?.foldedLoop);
  const repeating = new Set(routes.filter(({ from, to }) => from === to).map(({ from }) => from));
  const placed = routes.filter(({ from, to, isFar }) => from !== to && !isFar);

  const graph = new Graph({ compound: true, multigraph: true });
  graph.setGraph({ ...SPACING });
  for (const loop of loops) {
    graph.setNode(nameOf(loop), {});
    if (loop.parent) graph.setParent(nameOf(loop), nameOf(loop.parent));
  }
  for (const box of boxes) {
    const { block, foldedLoop, width, height } = box;
    const loop = foldedLoop ? foldedLoop.parent : block.loop;
    graph.setNode(`${block.index}`, { width: width + (repeating.has(box) ? TIGHT_LOOP_WIDTH : 0), height });
    if (loop) graph.setParent(`${block.index}`, nameOf(loop));
  }
  for (const route of placed) graph.setEdge(edgeOf(route), {});
  layout(graph);

  const rectangleOf = (name: string): Rectangle => {
    const { x, y, width, height } = graph.node(name);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  for (const box of boxes) {
    const { x, y, width } = rectangleOf(`${box.block.index}`);
    Object.assign(box, { x: x + width - box.width, y });
  }
  for (const route of placed) route.points = pointsOf(route, graph.edge(edgeOf(route)).points);
  for (const route of routes) if (route.from === route.to) route.points = routeAround(route.from);
  const { width, height } = graph.graph();
  return { width, height, boxes, routes, boxOf, loops: loops.map((loop) => ({ ...rectangleOf(nameOf(loop)), loop })) };
}

function nameOf(loop: Loop): string {
  return `loop ${loop.header.index}`;
}

/** A back edge is turned round, so that headers stay on top. */
function edgeOf({ from, to }: Route): { v: string; w: string; name: string } {
  const [a, b] = [from.block.index, to.block.index];
  return { v: `${Math.min(a, b)}`, w: `${Math.max(a, b)}`, name: `${a}` };
}

/** Dagre lets an edge meet a box at any side. Control reads better from the bottom of one to the top of the next. */
function pointsOf({ from, to }: Route, points: Point[]): Point[] {
  const isUpward = from.block.index > to.block.index;
  const [upper, lower] = isUpward ? [to, from] : [from, to];
  const between = points.slice(1, -1);
  const portOf = ({ x, width }: Box, toward: Point | undefined, y: number): Point => ({
    x: x + width / 2 + 0.42 * width * Math.tanh(((toward?.x ?? x) - x - width / 2) / width),
    y,
  });
  const down = [portOf(upper, between[0], upper.y + upper.height), ...between, portOf(lower, between.at(-1), lower.y)];
  return isUpward ? down.reverse() : down;
}

/** For a block that is its own successor: dagre misplaces such an edge inside a loop's box. */
function routeAround({ x, y, height }: Box): Point[] {
  const [left, top, bottom] = [x - TIGHT_LOOP_WIDTH, y + TITLE_HEIGHT / 2, y + height - LINE_HEIGHT / 2];
  const rounding = Math.min(LINE_HEIGHT, (bottom - top) / 2);
  const side = [bottom, bottom - rounding, top + rounding, top].map((y) => ({ x: left, y }));
  return [{ x, y: bottom }, ...side, { x, y: top }];
}
