// All the views of one function, which share a selection and a pass. `gyre explain` and the playground both show this.

import type { Explanation } from "../../host/explain/explanation.js";
import { AllocationView } from "./allocation/allocation-view.js";
import { codeRows } from "./code-rows.js";
import { html } from "./dom.js";
import { GraphView } from "./graph/graph-view.js";
import { Inspector } from "./inspector.js";
import { Model, NOTHING, type Select } from "./model.js";
import { nodeRows } from "./node-rows.js";
import { pane } from "./pane.js";
import { PassStrip } from "./pass-strip.js";
import { RowList } from "./row-list.js";
import { sourceRows } from "./source-rows.js";
import type { Stage } from "./stage.js";
import { Tabs } from "./tabs.js";

export class Viewer {
  readonly element: HTMLElement;
  private readonly select: Select = (selection) => {
    this.selection = selection;
    this.mark();
  };
  private readonly passes = new PassStrip((stage) => this.open(stage));
  private readonly source = new RowList("Source");
  private readonly graph = new GraphView(this.select);
  private readonly code = new RowList("Machine code");
  private readonly schedule = new RowList("Schedule");
  private readonly output = new Tabs({ "Machine code": this.code, Schedule: this.schedule });
  private readonly allocation = new AllocationView(this.select);
  private readonly inspector = new Inspector(this.select);
  private shown: { model: Model; stage: Stage } | undefined;
  private selection = NOTHING;

  constructor() {
    this.element = html(
      "main",
      "viewer",
      {},
      this.passes.element,
      pane("source", "Source", [], this.source.element),
      this.graph.element,
      pane("code", "Output", [this.output.element], this.code.element, this.schedule.element),
      this.allocation.element,
      this.inspector.element,
    );
    addEventListener("keydown", (event) => this.handleKey(event));
  }

  /** The element must be in the document. It stays at the pass that it showed, if that still runs. */
  show(explanation: Explanation): void {
    const model = new Model(explanation);
    const stage = model.stages.find(({ name }) => name === this.shown?.stage.name) ?? model.schedule;
    this.shown = { model, stage };
    this.selection = NOTHING;
    this.passes.show(model);
    this.source.show(sourceRows(model, this.select));
    this.code.show(codeRows(model, this.select));
    this.schedule.show(nodeRows(model, model.schedule, this.select));
    this.allocation.show(model);
    this.open(stage);
  }

  /** Forgets the search and what was scrolled to, which mean nothing in another function. */
  rewind(): void {
    this.source.element.scrollTo(0, 0);
    for (const view of [this.graph, this.output, this.allocation]) view.rewind();
  }

  private open(stage: Stage | undefined): void {
    if (!stage || !this.shown) return;
    const { model } = this.shown;
    this.shown = { model, stage };
    this.passes.mark(model.stages.indexOf(stage));
    this.graph.show(model, stage);
    this.mark();
  }

  private mark(): void {
    if (!this.shown) return;
    for (const view of [this.source, this.graph, this.output, this.allocation]) view.mark(this.selection);
    this.inspector.show(this.shown.model, this.shown.stage, this.selection);
  }

  private handleKey(event: KeyboardEvent): void {
    const isTyping = (event.target as Element).matches("input, textarea, select, dialog, dialog *");
    if (!this.shown || isTyping || event.metaKey || (event.ctrlKey && !event.altKey)) return;
    const { model, stage } = this.shown;
    if (event.key === "[") this.open(stage.previous);
    else if (event.key === "]") this.open(model.stages[model.stages.indexOf(stage) + 1]);
    else if (event.key === "/") this.graph.focusSearch();
    else if (event.key === "Escape") this.select(NOTHING);
    else return;
    event.preventDefault();
  }
}
