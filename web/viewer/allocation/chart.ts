// Live ranges by register and slot, over the instructions in the schedule's order. Loops and calls are shaded. Only
// what is in sight is drawn.

import type { AllocationRecord, PieceRecord, Position } from "../../../host/explain/record.js";
import { addTo, lastAtMost } from "../collections.js";
import { append, classes, fill, html, svg } from "../dom.js";
import { type Model, NOTHING, type Select, type Selection } from "../model.js";
import { valueName } from "../words.js";

const LABEL_WIDTH = 54;
const AXIS_HEIGHT = 17;
const LANE_HEIGHT = 14;
const LETTER_WIDTH = 6.2;
/** In pixels per position. */
const READING_SCALE = 6;
const MOST_SCALE = 40;
/** Below so many pixels per position, uses run together. */
const USES_SCALE = 2;
const MOST_DRAWN_POSITIONS = 8000;
const AREAS = ["general", "vector", "stack"];

export class Chart {
  readonly element: HTMLElement;
  private readonly canvas = svg("svg");
  private readonly extent = html("div", "extent", {}, this.canvas);
  private model: Model | undefined;
  private lanes: PieceRecord[][] = [];
  private selection = NOTHING;
  private scale = 1;
  /** What the reader has asked for. A wide pane stretches the chart beyond that. */
  private wantedScale = READING_SCALE;

  constructor(private readonly select: Select) {
    const label = "Live ranges. Arrows go from one to the next.";
    this.element = html("div", "chart", { tabindex: 0, role: "application", "aria-label": label }, this.extent);
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("keydown", (event) => this.handleKey(event));
    new ResizeObserver(() => this.zoom(1)).observe(this.element);
  }

  show(model: Model): void {
    const { pieces } = model.explanation.allocation;
    const byPlace = new Map<string, PieceRecord[]>();
    const inOrder = (a: PieceRecord, b: PieceRecord): number =>
      AREAS.indexOf(a.area) - AREAS.indexOf(b.area) || a.index - b.index || a.start - b.start;
    for (const piece of pieces.toSorted(inOrder)) addTo(byPlace, piece.place, piece);
    this.model = model;
    this.lanes = [...byPlace.values()];
    this.wantedScale = READING_SCALE;
    this.extent.style.height = `${AXIS_HEIGHT + this.lanes.length * LANE_HEIGHT + 2}px`;
    this.zoom(1);
  }

  mark(selection: Selection): void {
    this.selection = selection;
    const pieces = selection.piece
      ? [selection.piece]
      : [...selection.nodes].flatMap((key) => this.model?.piecesByValue.get(key) ?? []);
    const [first, end] = this.positionsInSight();
    const position = selection.piece?.start ?? selection.position ?? pieces[0]?.start;
    const isSeen = position !== selection.position && pieces.some((piece) => piece.start < end && piece.end > first);
    if (position !== undefined && !isSeen && (position < first || position >= end)) {
      this.element.scrollLeft = (position - (end - first) / 3) * this.scale;
    }
    const top = this.lanes.findIndex((lane) => lane[0]?.place === pieces[0]?.place) * LANE_HEIGHT;
    const { scrollTop, clientHeight } = this.element;
    if (top >= 0 && (top < scrollTop || top + AXIS_HEIGHT + LANE_HEIGHT > scrollTop + clientHeight)) {
      this.element.scrollTop = top - clientHeight / 2;
    }
    this.draw();
  }

  /** It never gets narrower than its pane. */
  zoom(factor: number): void {
    const positions = this.model?.explanation.allocation.positionCount ?? 1;
    const room = this.element.clientWidth - LABEL_WIDTH - 1;
    const middle = (this.element.scrollLeft + room / 2) / this.scale;
    if (factor !== 1) this.wantedScale = Math.min(this.scale * factor, MOST_SCALE);
    this.scale = Math.max(this.wantedScale, room / Math.min(positions, MOST_DRAWN_POSITIONS));
    this.extent.style.width = `${Math.floor(LABEL_WIDTH + positions * this.scale)}px`;
    if (factor !== 1) this.element.scrollLeft = middle * this.scale - room / 2;
    this.draw();
  }

  private positionsInSight(): [first: Position, end: Position] {
    const { scrollLeft, clientWidth } = this.element;
    return [scrollLeft / this.scale, (scrollLeft + clientWidth - LABEL_WIDTH) / this.scale];
  }

  private x(position: Position): number {
    return LABEL_WIDTH + position * this.scale - this.element.scrollLeft;
  }

  private draw(): void {
    if (!this.model) return;
    const { clientWidth: width, clientHeight: height, scrollTop } = this.element;
    const [first, end] = this.positionsInSight();
    const firstLane = Math.floor(scrollTop / LANE_HEIGHT);
    const lanes = this.lanes.slice(firstLane, firstLane + Math.ceil(height / LANE_HEIGHT));
    const topOf = (i: number): number => AXIS_HEIGHT + (firstLane + i) * LANE_HEIGHT - scrollTop;
    const isSeen = (piece: PieceRecord): boolean => piece.start < end && piece.end > first;
    this.canvas.setAttribute("width", `${width}`);
    this.canvas.setAttribute("height", `${Math.min(height, this.extent.clientHeight)}`);
    append(fill(this.canvas), [
      ...this.drawShades(this.model, height).filter((shade) => shade !== undefined),
      ...lanes.flatMap((lane, i) => lane.filter(isSeen).map((piece) => this.drawPiece(piece, topOf(i)))),
      svg("rect", "margin", { width: LABEL_WIDTH - 2, height }),
      ...lanes.map((lane, i) => svg("text", "place", { x: LABEL_WIDTH - 7, y: topOf(i) + 10.5 }, lane[0]?.place)),
      svg("rect", "margin", { width, height: AXIS_HEIGHT - 1 }),
      ...this.drawAxis(this.model.explanation.allocation),
    ]);
  }

  private drawShades({ explanation: { allocation }, schedule }: Model, height: number): (SVGElement | undefined)[] {
    const [first, end] = this.positionsInSight();
    const startOf = (block: number): Position => allocation.blockStarts[block] ?? allocation.positionCount;
    const shade = (kind: string, from: Position, to: Position): SVGElement | undefined =>
      from < end && to > first
        ? svg("rect", kind, { x: this.x(from), width: (to - from) * this.scale, height })
        : undefined;
    const { position } = this.selection;
    return [
      ...schedule.flow.loops.map(({ header, blocks }) =>
        shade("loop", startOf(header.index), startOf((blocks.at(-1) ?? header).index + 1)),
      ),
      ...allocation.calls.map((call) => shade("call", call, call + 2)),
      position === undefined ? undefined : shade("here", position & ~1, (position & ~1) + 2),
    ];
  }

  private drawAxis({ blockStarts }: AllocationRecord): SVGElement[] {
    const [first, end] = this.positionsInSight();
    const marks: SVGElement[] = [];
    let free = LABEL_WIDTH;
    for (let block = lastAtMost(blockStarts, first); (blockStarts[block] ?? end) < end; block++) {
      const x = this.x(blockStarts[block] as number);
      if (x < free) continue;
      marks.push(
        svg("path", "tick", { d: `M${x},3V${AXIS_HEIGHT}` }),
        svg("text", "", { x: x + 3, y: 12 }, `b${block}`),
      );
      free = x + (`${block}`.length + 2) * LETTER_WIDTH;
    }
    return marks;
  }

  private drawPiece(piece: PieceRecord, top: number): SVGElement {
    const { value, start, end, area, uses } = piece;
    const name = valueName(value);
    const x = Math.max(this.x(start), LABEL_WIDTH - 4);
    const width = Math.max(1, this.x(end) - x - 1);
    const isMarked = this.selection.nodes.has(value);
    const ticks = this.scale < USES_SCALE ? [] : uses.map((use) => `M${this.x(use + 0.5) - 0.5},${top + 13}v-2`);
    const element = svg(
      "g",
      classes("piece", area, isMarked && "marked", piece === this.selection.piece && "cursor"),
      { "data-key": value },
      svg("title", "", {}, `${name} in ${piece.place}`),
      svg("rect", "", { x, y: top + 1, width, height: LANE_HEIGHT - 2, rx: 2 }),
      ticks.length > 0 && svg("path", "use", { d: ticks.join("") }),
      width > name.length * LETTER_WIDTH + 6 && svg("text", "", { x: x + 5, y: top + 10 }, name),
    );
    element.addEventListener("click", () => this.choose(piece));
    return element;
  }

  private choose(piece: PieceRecord | undefined): void {
    if (piece && this.model) this.select({ ...this.model.selectNodes([piece.value]), piece });
  }

  private handleKey(event: KeyboardEvent): void {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const { piece } = this.selection;
    const row = this.lanes.findIndex((lane) => lane[0]?.place === piece?.place);
    const lane = this.lanes[row];
    const step = event.key === "ArrowLeft" || event.key === "ArrowUp" ? -1 : 1;
    const other = this.lanes[row + step];
    if (!piece || !lane) this.choose(this.lanes[0]?.[0]);
    else if (event.key === "ArrowLeft" || event.key === "ArrowRight") this.choose(lane[lane.indexOf(piece) + step]);
    else this.choose(other?.find(({ end }) => end > piece.start) ?? other?.at(-1));
  }
}
