// Draws a placed graph. Control runs between the boxes, effects down their left side and values down their right. Edges
// of those two kinds between boxes would hide all else, so only the selected nodes show theirs.

import type { Key, NodeRecord } from "../../../host/explain/record.js";
import { append, classes, fill, svg } from "../dom.js";
import { type Block, loopsAround } from "../flow.js";
import type { Stage } from "../stage.js";
import { clipped } from "../words.js";
import {
  type Box,
  LEFT_GUTTER,
  LINE_HEIGHT,
  MOST_LETTERS,
  type Point,
  type Rectangle,
  RIGHT_GUTTER,
  type Route,
  signpostText,
  TITLE_HEIGHT,
} from "./boxes.js";
import type { Placement } from "./layout.js";

const EFFECT_X = 9;
const MOST_TRACED_EDGES = 200;
const ARROWS = ["forward", "back", "exit", "value", "effect"];

export class Picture {
  readonly element: SVGGElement;
  private readonly traces = svg("g", "traces");
  private readonly lines = new Map<Key, { element: SVGGElement; rectangle: Rectangle }>();
  private readonly boxes = new Map<Box, SVGGElement>();
  private marked: Element[] = [];

  constructor(
    private readonly stage: Stage,
    readonly placement: Placement,
  ) {
    this.element = append(svg("g"), [
      svg("defs", "", {}, ...ARROWS.map(drawArrow)),
      ...placement.loops.map(drawLoop),
      ...placement.routes.filter(({ isFar }) => !isFar).map(drawRoute),
      ...placement.boxes.map((box) => this.drawBox(box)),
      this.traces,
    ]);
  }

  /** Its line, or the box that it is folded into. */
  rectangleOf(key: Key): Rectangle | undefined {
    return this.lines.get(key)?.rectangle ?? this.boxOf(key);
  }

  mark(keys: ReadonlySet<Key>): void {
    for (const element of this.marked) element.classList.remove("marked", "neighbour");
    this.marked = [];
    const edges: SVGElement[] = [];
    for (const key of keys) {
      const node = this.stage.byKey.get(key);
      if (!node) continue;
      this.highlight(key, "marked");
      for (const [from, to, kind] of this.edgesAt(node)) {
        this.highlight(from === key ? to : from, "neighbour");
        if (edges.length < MOST_TRACED_EDGES) edges.push(...this.trace(from, to, kind));
      }
    }
    const isSelected = ({ block }: Box): boolean => keys.has(block.head.key);
    const routes = this.placement.routes.filter(({ from, to }) => isSelected(from) || isSelected(to));
    fill(this.traces, ...edges, ...routes.map(traceRoute));
  }

  private boxOf(key: Key): Box | undefined {
    return this.placement.boxOf.get(this.stage.flow.blockOf.get(key) as Block);
  }

  private highlight(key: Key, name: string): void {
    const element = this.lines.get(key)?.element ?? this.boxes.get(this.boxOf(key) as Box);
    element?.classList.add(name);
    if (element) this.marked.push(element);
  }

  private *edgesAt(node: NodeRecord): Generator<[from: Key, to: Key, kind: string]> {
    const kindOf = (user: NodeRecord): string => (user.type || !user.op.includes("effect") ? "value" : "effect");
    const isData = (user: NodeRecord): boolean => user.block !== undefined && user.block !== user.key;
    if (isData(node)) for (const input of new Set(node.inputs)) yield [input, node.key, kindOf(node)];
    if (node.effect !== undefined) yield [node.effect, node.key, "effect"];
    for (const user of this.stage.users.get(node.key) ?? []) if (isData(user)) yield [node.key, user.key, kindOf(user)];
    for (const user of this.stage.effectUsers.get(node.key) ?? []) yield [node.key, user.key, "effect"];
  }

  private trace(from: Key, to: Key, kind: string): SVGElement[] {
    const [source, target] = [this.rectangleOf(from), this.rectangleOf(to)];
    if (!source || !target || source === target) return [];
    const isValue = kind === "value";
    const portOf = ({ x, y, width, height }: Rectangle): Point => ({
      x: isValue ? x + width - RIGHT_GUTTER + 6 : x + 4,
      y: y + height / 2,
    });
    const [a, b] = [portOf(source), portOf(target)];
    const bulge = Math.min(110, 22 + Math.abs(b.y - a.y) / 5) * (isValue ? 1 : -1);
    return [svg("path", `edge trace ${kind}`, { d: arc(a, b, bulge), "marker-end": `url(#${kind}-arrow)` })];
  }

  private drawBox(box: Box): SVGGElement {
    const { x, y, width, height, block, nodes, title, foldedLoop } = box;
    const { head } = block;
    const names = classes(
      "box",
      head.iteration !== undefined && "repeated",
      foldedLoop && "folded-loop",
      `is-${head.op}`,
    );
    const element = svg("g", names, {}, svg("rect", "frame", { x, y, width, height, rx: 5 }));
    const heading = this.drawLine(head, { x, y, width, height: TITLE_HEIGHT }, [svg("tspan", "", {}, title)]);
    heading.classList.add("title");
    if (foldedLoop || block.nodes.length > 1) {
      const attributes = { x: x + 4, y: y + 15, [foldedLoop ? "data-loop" : "data-block"]: head.key };
      heading.append(svg("text", "fold", attributes, nodes.length > 0 ? "▾" : "▸"));
    }
    element.append(heading);
    for (const [i, node] of nodes.entries()) {
      const rectangle = { x, y: y + TITLE_HEIGHT + 3 + i * LINE_HEIGHT, width, height: LINE_HEIGHT };
      element.append(this.drawLine(node, rectangle, this.drawWords(node)));
      if (node.iteration === undefined) continue;
      element.append(svg("rect", "copy-mark", { x: x - 4, y: rectangle.y, width: 4, height: LINE_HEIGHT }));
    }
    this.boxes.set(box, append(element, [...this.drawInnerEdges(box), ...drawSignposts(box)]));
    return element;
  }

  private drawLine(node: NodeRecord, rectangle: Rectangle, words: SVGElement[]): SVGGElement {
    const { x, y, width, height } = rectangle;
    const element = svg(
      "g",
      classes("node", this.stage.changes.get(node.key), node.iteration !== undefined && "copy"),
      { "data-key": node.key },
      svg("rect", "", { x: x + 1, y: y + (height === TITLE_HEIGHT ? 1 : 0), width: width - 2, height, rx: 3 }),
      svg("text", "", { x: x + LEFT_GUTTER, y: y + height / 2 + 4.5 }, ...words),
    );
    this.lines.set(node.key, { element, rectangle });
    return element;
  }

  private drawWords(node: NodeRecord): SVGElement[] {
    let room = MOST_LETTERS;
    return this.stage.wordsOf(node).flatMap(([kind, text]) => {
      const word = room > 0 ? [svg("tspan", kind, {}, `${clipped(text, room)} `)] : [];
      room -= text.length + 1;
      return word;
    });
  }

  private drawInnerEdges({ x, y, width, nodes }: Box): SVGElement[] {
    const rows = new Map(nodes.map((node, i) => [node.key, i]));
    const middleOf = (row: number): number => y + TITLE_HEIGHT + 3 + (row + 0.5) * LINE_HEIGHT;
    const right = x + width - RIGHT_GUTTER + 6;
    const paths = { value: "", effect: "", dots: "" };
    for (const [row, node] of nodes.entries()) {
      for (const input of node.inputs) {
        const from = rows.get(input);
        if (from === undefined || from >= row) continue;
        const bulge = Math.min(RIGHT_GUTTER - 2, 8 + 3 * (row - from));
        paths.value += arc({ x: right, y: middleOf(from) }, { x: right, y: middleOf(row) }, bulge);
      }
      if (node.effect === undefined && !this.stage.effectUsers.has(node.key)) continue;
      const from = rows.get(node.effect as Key);
      paths.effect += `M${x + EFFECT_X},${from === undefined ? y + TITLE_HEIGHT : middleOf(from)}V${middleOf(row)}`;
      paths.dots += `M${x + EFFECT_X},${middleOf(row)}h0`;
    }
    return Object.entries(paths).flatMap(([kind, d]) => (d ? [svg("path", `edge ${kind}`, { d })] : []));
  }
}

function arc(a: Point, b: Point, bulge: number): string {
  const x = (bulge > 0 ? Math.max(a.x, b.x) : Math.min(a.x, b.x)) + bulge;
  return `M${a.x},${a.y}C${x},${a.y} ${x},${b.y} ${b.x},${b.y}`;
}

function drawArrow(kind: string): SVGElement {
  const size = { markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse" };
  const attributes = { id: `${kind}-arrow`, viewBox: "0 0 8 8", refX: 7, refY: 4, orient: "auto", ...size };
  return svg("marker", "", attributes, svg("path", `arrow ${kind}`, { d: "M0,0L8,4L0,8z" }));
}

function drawLoop({ x, y, width, height, loop }: Placement["loops"][number]): SVGElement {
  const label = `▾ loop b${loop.header.index}, depth ${loopsAround(loop.header).length}`;
  return svg(
    "g",
    "loop",
    {},
    svg("rect", "", { x, y, width, height, rx: 10 }),
    svg("text", "fold", { x: x + 8, y: y + 15, "data-loop": loop.header.head.key }, label),
  );
}

/** The corners of the route are rounded off. */
function drawRoute({ points, kind }: Route): SVGElement {
  const [first, ...rest] = points as [Point, ...Point[]];
  let d = `M${first.x},${first.y}`;
  for (const [i, corner] of rest.slice(0, -1).entries()) {
    const next = rest[i + 1] as Point;
    const end = i + 2 < rest.length ? { x: (corner.x + next.x) / 2, y: (corner.y + next.y) / 2 } : next;
    d += `Q${corner.x},${corner.y} ${end.x},${end.y}`;
  }
  return svg("path", `edge control ${kind}`, { d, "marker-end": `url(#${kind}-arrow)` });
}

/** Over all else, and straight where the layout has not placed it. */
function traceRoute(route: Route): SVGElement {
  const { from, to } = route;
  const a = { x: from.x + from.width / 2, y: from.y + from.height };
  const b = { x: to.x + to.width / 2, y: to.y };
  const points = route.isFar
    ? [a, { x: a.x, y: a.y + TITLE_HEIGHT }, { x: b.x, y: b.y - TITLE_HEIGHT }, b]
    : route.points;
  const path = drawRoute({ ...route, points });
  path.classList.add("trace", route.isFar ? "distant" : "near");
  return path;
}

function drawSignposts({ x, y, nodes, signposts }: Box): SVGElement[] {
  const drawLink = (route: Route): SVGElement =>
    svg("tspan", route.kind, { "data-key": route.to.block.head.key }, signpostText(route));
  return signposts.map((line, i) => {
    const baseline = y + TITLE_HEIGHT + (nodes.length + i + 1) * LINE_HEIGHT - 1;
    return svg("text", "signposts", { x: x + LEFT_GUTTER, y: baseline }, ...line.map(drawLink));
  });
}
