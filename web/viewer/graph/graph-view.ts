// The pane with the graph after one pass: as a picture, or as text if the reader wants that or it is too large.

import type { Key, NodeRecord } from "../../../host/explain/record.js";
import { button, fill, html, span } from "../dom.js";
import { loopsAround } from "../flow.js";
import { type Model, NOTHING, type Select, type Selection } from "../model.js";
import { nodeRows } from "../node-rows.js";
import { pane } from "../pane.js";
import { RowList } from "../row-list.js";
import type { Stage } from "../stage.js";
import type { Folds, Rectangle } from "./boxes.js";
import { Camera } from "./camera.js";
import { place } from "./layout.js";
import { Picture } from "./picture.js";
import { SearchBox } from "./search-box.js";
import { whyNotDrawn } from "./size.js";

const ZOOM_STEP = 1.3;
const PAN_PIXELS = 120;
const LEGEND = ["control", "back edge", "loop exit", "effect", "value", "loop copy", "added", "changed"];

export class GraphView {
  readonly element: HTMLElement;
  private readonly camera = new Camera((target) => this.click(target));
  private readonly list = new RowList("Graph as text");
  private readonly notice = html("p", "notice", { role: "note" });
  private readonly search: SearchBox;
  private readonly textSwitch = button("", "Show the graph as text", () => this.switchText(), "Text");
  private readonly legend = html("footer", "legend", {}, ...LEGEND.map((name) => span(name.replace(" ", "-"), name)));
  private readonly folds: Folds = { loops: new Set(), blocks: new Set() };
  private readonly pictures = new Map<Stage, Picture>();
  private shown: { model: Model; stage: Stage } | undefined;
  private picture: Picture | undefined;
  private selection = NOTHING;
  private prefersText = false;

  constructor(private readonly select: Select) {
    this.search = new SearchBox(select, () => (this.picture ? this.camera : this.list).element.focus());
    const tools = [
      this.search.field,
      this.search.tally,
      span("spacer"),
      button("drawn", "Fold or unfold all blocks", () => this.foldAll(), "Fold"),
      button("drawn", "Zoom out (-)", () => this.camera.zoom(1 / ZOOM_STEP), "−"),
      button("drawn", "Zoom in (+)", () => this.camera.zoom(ZOOM_STEP), "+"),
      button("drawn", "Show all of the graph (0)", () => this.camera.fit(), "Fit"),
      this.textSwitch,
    ];
    this.element = pane("graph", "Graph", tools, this.notice, this.camera.element, this.list.element, this.legend);
    this.camera.element.setAttribute("aria-label", "Graph. Up and down go to the next node, left to an input.");
    this.camera.element.addEventListener("keydown", (event) => this.handleKey(event));
  }

  show(model: Model, stage: Stage): void {
    const previous = this.shown?.model;
    if (previous !== model) {
      this.selection = NOTHING;
      this.pictures.clear();
      this.folds.loops.clear();
      this.folds.blocks.clear();
    }
    this.shown = { model, stage };
    this.search.show(model, stage);
    this.draw(previous === model ? this.nodeInSight() : undefined);
  }

  mark(selection: Selection): void {
    this.selection = selection;
    this.search.mark(selection);
    this.list.mark(selection);
    const picture = this.picture;
    if (!picture) return;
    picture.mark(selection.nodes);
    const rectangles = [...selection.nodes].flatMap((key) => picture.rectangleOf(key) ?? []);
    if (rectangles[0] && !rectangles.some((rectangle) => this.camera.sees(rectangle)))
      this.camera.reveal(rectangles[0]);
  }

  focusSearch(): void {
    this.search.field.focus();
    this.search.field.select();
  }

  rewind(): void {
    this.search.clear();
    this.list.element.scrollTo(0, 0);
  }

  /** The `anchor` stays where it is on the screen. */
  private draw(anchor: Key | undefined): void {
    if (!this.shown) return;
    const { model, stage } = this.shown;
    const refusal = whyNotDrawn(stage);
    const isText = refusal !== undefined || this.prefersText;
    fill(this.notice, refusal && `This graph is too large to draw (${refusal}), so it is shown as text.`);
    this.element.classList.toggle("as-text", isText);
    this.textSwitch.disabled = refusal !== undefined;
    this.textSwitch.setAttribute("aria-pressed", `${isText}`);
    this.list.show(isText ? nodeRows(model, stage, this.select) : []);
    if (isText && this.picture) this.list.element.scrollTo(0, 0);
    const before = anchor === undefined ? undefined : this.picture?.rectangleOf(anchor);
    this.picture = isText ? undefined : (this.pictures.get(stage) ?? new Picture(stage, place(stage, this.folds)));
    if (this.picture) {
      this.pictures.set(stage, this.picture);
      this.camera.show(this.picture.element, this.picture.placement);
      this.picture.mark(this.selection.nodes);
      const after = anchor === undefined ? undefined : this.picture.rectangleOf(anchor);
      if (before && after) this.camera.pan(after.x - before.x, after.y - before.y);
      else this.camera.begin(this.picture.placement.boxes[0] as Rectangle);
    }
    this.list.mark(this.selection);
  }

  /** One that both the old picture and the new graph have; a selected one if possible. */
  private nodeInSight(): Key | undefined {
    const keys = [...this.selection.nodes, ...(this.shown?.stage.byKey.keys() ?? [])];
    return keys.find((key) => {
      const rectangle = this.shown?.stage.byKey.has(key) && this.picture?.rectangleOf(key);
      return rectangle && this.camera.sees(rectangle);
    });
  }

  private switchText(): void {
    this.prefersText = !this.prefersText;
    this.draw(undefined);
  }

  private toggleFold(folded: Set<Key>, key: Key): void {
    if (!folded.delete(key)) folded.add(key);
    this.pictures.clear();
    this.draw(key);
  }

  private foldAll(): void {
    const { blocks, loops } = this.folds;
    const isFolding = blocks.size + loops.size === 0;
    blocks.clear();
    loops.clear();
    for (const block of (isFolding && this.shown?.stage.flow.blocks) || []) blocks.add(block.head.key);
    this.pictures.clear();
    this.draw(this.nodeInSight());
  }

  private click(target: Element): void {
    const { loop, block, key } = target.closest<SVGElement>("[data-loop], [data-block], [data-key]")?.dataset ?? {};
    if (loop) this.toggleFold(this.folds.loops, Number(loop));
    else if (block) this.toggleFold(this.folds.blocks, Number(block));
    else if (key) this.choose(Number(key));
  }

  private choose(key: Key | undefined): void {
    if (key !== undefined && this.shown) this.select(this.shown.model.selectNodes([key]));
  }

  private nodesInOrder(): NodeRecord[] {
    return this.shown?.stage.flow.blocks.flatMap((block) => block.nodes) ?? [];
  }

  private handleKey(event: KeyboardEvent): void {
    const stage = this.shown?.stage;
    if (!stage || event.ctrlKey || event.metaKey || event.altKey) return;
    const order = this.nodesInOrder();
    const index = order.findIndex((node) => this.selection.nodes.has(node.key));
    const node = order[index];
    const block = node && stage.flow.blockOf.get(node.key);
    const around = block ? loopsAround(block).map((loop) => loop.header.head.key) : [];
    const loop = around.findLast((key) => this.folds.loops.has(key)) ?? around[0];
    const move = (x: number, y: number, key: Key | undefined): void =>
      event.shiftKey ? this.camera.panOnScreen(x * PAN_PIXELS, y * PAN_PIXELS) : this.choose(key);
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => move(0, 1, order[index + 1]?.key),
      ArrowUp: () => move(0, -1, order[index - 1]?.key),
      ArrowLeft: () =>
        move(
          -1,
          0,
          node?.inputs.find((key) => stage.flow.blockOf.has(key)),
        ),
      ArrowRight: () => move(1, 0, node && stage.users.get(node.key)?.[0]?.key),
      "+": () => this.camera.zoom(ZOOM_STEP),
      "=": () => this.camera.zoom(ZOOM_STEP),
      "-": () => this.camera.zoom(1 / ZOOM_STEP),
      "0": () => this.camera.fit(),
      b: () => block && this.toggleFold(this.folds.blocks, block.head.key),
      l: () => loop !== undefined && this.toggleFold(this.folds.loops, loop),
    };
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]?.();
  }
}
